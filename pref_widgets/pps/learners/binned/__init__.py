"""The default: a probability forecast from nested bins, scored with a proper loss."""

from pref_widgets.pps.learners.binned.block import plan, score_block
from pref_widgets.pps.learners.binned.chance import luck_p_values
from pref_widgets.pps.learners.binned.dependence import dependence_p_value
from pref_widgets.pps.learners.binned.pair import BinnedPair

__all__ = ["BinnedPair", "dependence_p_value", "luck_p_values", "plan", "score_block"]
