"""The Predictive Power Score: how well one column predicts another, from 0 to 1."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports
from pref_widgets.pps.api import matrix, predictors, score
from pref_widgets.pps.cases import CASE_REASONS
from pref_widgets.pps.columns import ColumnInfo, with_columns
from pref_widgets.pps.comparison import compare, differences, drift
from pref_widgets.pps.comparison import with_target as with_target
from pref_widgets.pps.explanation import Explanation, explain
from pref_widgets.pps.findings import Finding, find
from pref_widgets.pps.pair import Fit
from pref_widgets.pps.results import numbered as numbered
from pref_widgets.pps.scorer import Scorer
from pref_widgets.pps.selection import JointScorer, TwoWay, interactions, select
from pref_widgets.pps.sentences import short_number as short_number
from pref_widgets.pps.sentences import short_score

if TYPE_CHECKING:
    from pref_widgets.pps.selection import PPSSelector

# It imports scikit-learn, which takes longer than scoring most tables.
__getattr__, __dir__ = lazy_exports(globals(), PPSSelector="selection")

__all__ = [
    "CASE_REASONS",
    "ColumnInfo",
    "Explanation",
    "Finding",
    "Fit",
    "JointScorer",
    "PPSSelector",
    "Scorer",
    "TwoWay",
    "compare",
    "differences",
    "drift",
    "explain",
    "find",
    "interactions",
    "matrix",
    "predictors",
    "score",
    "select",
    "short_score",
    "with_columns",
]
