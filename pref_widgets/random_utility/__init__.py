"""Models in which each alternative has a utility, and the highest wins up to chance."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports

if TYPE_CHECKING:
    from pref_widgets.random_utility.model import UtilityModel
    from pref_widgets.random_utility.models import (
        BradleyTerry,
        ConditionalLogit,
        DynamicBradleyTerry,
        LatentClassLogit,
        MaxDiff,
        MixedLogit,
        NestedLogit,
        PlackettLuce,
        Thurstone,
    )
    from pref_widgets.random_utility.proposals import has_few_games as has_few_games
    from pref_widgets.random_utility.proposals import needs_position as needs_position

__all__ = [
    "BradleyTerry",
    "ConditionalLogit",
    "DynamicBradleyTerry",
    "LatentClassLogit",
    "MaxDiff",
    "MixedLogit",
    "NestedLogit",
    "PlackettLuce",
    "Thurstone",
    "UtilityModel",
]

# Loaded on first use, so that importing a widget does not import scikit-learn.
__getattr__, __dir__ = lazy_exports(
    globals(),
    **dict.fromkeys(__all__, "models") | {"UtilityModel": "model"},
    has_few_games="proposals",
    needs_position="proposals",
)
