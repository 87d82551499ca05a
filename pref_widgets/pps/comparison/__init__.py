"""Two tables: whether scores hold in the second, and which columns have changed."""

from pref_widgets.pps.comparison.columns import drift
from pref_widgets.pps.comparison.scores import compare, differences, with_target

__all__ = ["compare", "differences", "drift", "with_target"]
