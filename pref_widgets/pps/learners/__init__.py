"""The two ways to score a pair: the default forecast from nested bins, and ppscore's tree."""

from pref_widgets.pps.learners import binned, tree
from pref_widgets.pps.learners.binned import dependence_p_value, luck_p_values
from pref_widgets.pps.learners.learner import Learner, PairModel, Performance

LEARNERS = {
    "binned": Learner(binned.plan, binned.score_block, binned.BinnedPair),
    "tree": Learner(tree.plan, tree.score_block, tree.TreePair),
}

__all__ = ["LEARNERS", "PairModel", "Performance", "dependence_p_value", "luck_p_values"]
