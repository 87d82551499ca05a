"""The default: a probability forecast from nested bins, scored with a proper loss."""

from pref_widgets.pps.learners.binned.bins import quantile_bins
from pref_widgets.pps.learners.binned.block import plan, score_block
from pref_widgets.pps.learners.binned.chance import luck_p_values
from pref_widgets.pps.learners.binned.dependence import dependence_p_value
from pref_widgets.pps.learners.binned.outcomes import Outcome
from pref_widgets.pps.learners.binned.pair import BinnedPair
from pref_widgets.pps.learners.binned.singles import Single, SingleForecast, Singles

__all__ = [
    "BinnedPair",
    "Outcome",
    "Single",
    "SingleForecast",
    "Singles",
    "dependence_p_value",
    "luck_p_values",
    "plan",
    "quantile_bins",
    "score_block",
]
