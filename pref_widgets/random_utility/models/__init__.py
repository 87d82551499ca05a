"""One small file for each model: its parameters, and its `Family`."""

from pref_widgets.random_utility.models.bradley_terry import BradleyTerry
from pref_widgets.random_utility.models.conditional_logit import ConditionalLogit
from pref_widgets.random_utility.models.mixed_logit import MixedLogit
from pref_widgets.random_utility.models.nested_logit import NestedLogit
from pref_widgets.random_utility.models.plackett_luce import PlackettLuce
from pref_widgets.random_utility.models.thurstone import Thurstone

__all__ = [
    "BradleyTerry",
    "ConditionalLogit",
    "MixedLogit",
    "NestedLogit",
    "PlackettLuce",
    "Thurstone",
]
