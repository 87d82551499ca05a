"""Models in which each alternative has a utility, and the highest wins up to chance."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports

if TYPE_CHECKING:
    from pref_widgets.random_utility.bradley_terry import BradleyTerry
    from pref_widgets.random_utility.conditional_logit import ConditionalLogit
    from pref_widgets.random_utility.mixed_logit import MixedLogit
    from pref_widgets.random_utility.model import UtilityModel
    from pref_widgets.random_utility.nested_logit import NestedLogit
    from pref_widgets.random_utility.plackett_luce import PlackettLuce
    from pref_widgets.random_utility.thurstone import Thurstone

__all__ = [
    "BradleyTerry",
    "ConditionalLogit",
    "MixedLogit",
    "NestedLogit",
    "PlackettLuce",
    "Thurstone",
    "UtilityModel",
]

# Loaded on first use, so that importing a widget does not import scikit-learn.
__getattr__, __dir__ = lazy_exports(
    globals(),
    BradleyTerry="bradley_terry",
    ConditionalLogit="conditional_logit",
    MixedLogit="mixed_logit",
    UtilityModel="model",
    NestedLogit="nested_logit",
    PlackettLuce="plackett_luce",
    Thurstone="thurstone",
)
