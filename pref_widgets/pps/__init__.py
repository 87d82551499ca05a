"""The Predictive Power Score: how well one column predicts another, from 0 to 1."""

from pref_widgets.pps.api import matrix, predictors, score
from pref_widgets.pps.cases import CASE_REASONS
from pref_widgets.pps.columns import ColumnInfo, with_columns
from pref_widgets.pps.comparison import compare, differences
from pref_widgets.pps.explanation import Explanation, explain
from pref_widgets.pps.findings import Finding, find
from pref_widgets.pps.pair import Fit
from pref_widgets.pps.results import numbered as numbered
from pref_widgets.pps.scorer import Scorer
from pref_widgets.pps.sentences import short_score

__all__ = [
    "CASE_REASONS",
    "ColumnInfo",
    "Explanation",
    "Finding",
    "Fit",
    "Scorer",
    "compare",
    "differences",
    "explain",
    "find",
    "matrix",
    "predictors",
    "score",
    "short_score",
    "with_columns",
]
