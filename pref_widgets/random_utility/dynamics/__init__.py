"""Strengths that move through time: their design, their prior, and the reports on them."""

from pref_widgets.random_utility.dynamics.fitting import Dynamics as Dynamics
from pref_widgets.random_utility.dynamics.fitting import fit_dynamics as fit_dynamics
from pref_widgets.random_utility.dynamics.history import history_table as history_table
from pref_widgets.random_utility.dynamics.results import DynamicResults as DynamicResults
from pref_widgets.random_utility.dynamics.results import forecast_utilities as forecast_utilities
