"""One small file for each model: its parameters, and its `Family`."""

from pref_widgets.random_utility.models.bradley_terry import BradleyTerry as BradleyTerry
from pref_widgets.random_utility.models.conditional_logit import (
    ConditionalLogit as ConditionalLogit,
)
from pref_widgets.random_utility.models.dynamic_bradley_terry import (
    DynamicBradleyTerry as DynamicBradleyTerry,
)
from pref_widgets.random_utility.models.latent_class_logit import (
    LatentClassLogit as LatentClassLogit,
)
from pref_widgets.random_utility.models.max_diff import MaxDiff as MaxDiff
from pref_widgets.random_utility.models.mixed_logit import MixedLogit as MixedLogit
from pref_widgets.random_utility.models.nested_logit import NestedLogit as NestedLogit
from pref_widgets.random_utility.models.plackett_luce import PlackettLuce as PlackettLuce
from pref_widgets.random_utility.models.thurstone import Thurstone as Thurstone
