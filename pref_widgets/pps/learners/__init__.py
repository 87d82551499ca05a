"""The two ways to score a pair: the default forecast from nested bins, and ppscore's tree."""

from pref_widgets.pps.learners import binned, tree
from pref_widgets.pps.learners.binned import (
    Outcome,
    Single,
    SingleForecast,
    Singles,
    dependence_p_value,
    luck_p_values,
    quantile_bins,
)
from pref_widgets.pps.learners.learner import Learner, PairModel, Performance

LEARNERS = {
    "binned": Learner(binned.plan, binned.score_block, binned.BinnedPair),
    "tree": Learner(tree.plan, tree.score_block, tree.TreePair),
}

__all__ = [
    "LEARNERS",
    "Outcome",
    "PairModel",
    "Performance",
    "Single",
    "SingleForecast",
    "Singles",
    "dependence_p_value",
    "luck_p_values",
    "quantile_bins",
]
