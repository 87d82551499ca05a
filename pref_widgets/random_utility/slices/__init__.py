"""A strength for each entity in each slice, shrunk towards its overall one by a learnt amount."""

from pref_widgets.random_utility.slices.results import SliceFit as SliceFit
from pref_widgets.random_utility.slices.results import why_no_slices as why_no_slices
