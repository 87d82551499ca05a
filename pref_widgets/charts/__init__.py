"""Tidy frames in, plain Altair charts out. No widget is needed."""

from pref_widgets.charts.pps_pair import pps_pair
from pref_widgets.charts.pps_scores import pps_bars, pps_heatmap
from pref_widgets.charts.ranking_intervals import coefficients, leaderboard
from pref_widgets.charts.ranking_models import calibration, grid_search, rank_moves
from pref_widgets.charts.ranking_wins import head_to_head, what_if

__all__ = [
    "calibration",
    "coefficients",
    "grid_search",
    "head_to_head",
    "leaderboard",
    "pps_bars",
    "pps_heatmap",
    "pps_pair",
    "rank_moves",
    "what_if",
]
