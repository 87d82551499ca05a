"""Families in which tastes differ from person to person."""

from pref_widgets.random_utility.mixtures.classes import ClassFamily as ClassFamily
from pref_widgets.random_utility.mixtures.classes import EmptyClassError as EmptyClassError
from pref_widgets.random_utility.mixtures.continuous import MixedFamily as MixedFamily
from pref_widgets.random_utility.mixtures.model import MixtureModel as MixtureModel
