"""The Predictive Power Score: how well one column predicts another, from 0 to 1."""

from pref_widgets.pps.api import matrix, predictors, score
from pref_widgets.pps.cases import CASE_REASONS
from pref_widgets.pps.columns import ColumnInfo
from pref_widgets.pps.explanation import Explanation, compare, explain
from pref_widgets.pps.findings import Finding, find
from pref_widgets.pps.pair import Fit
from pref_widgets.pps.scorer import Scorer

__all__ = [
    "CASE_REASONS",
    "ColumnInfo",
    "Explanation",
    "Finding",
    "Fit",
    "Scorer",
    "compare",
    "explain",
    "find",
    "matrix",
    "predictors",
    "score",
]
