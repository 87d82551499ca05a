"""Tidy frames in, plain Altair charts out. No widget is needed."""

from pref_widgets.charts import pps_scores, ranking_intervals, ranking_models, ranking_wins
from pref_widgets.charts.pps_pair import pps_pair as _pps_pair
from pref_widgets.charts.spec import returning_altair

calibration = returning_altair(ranking_models.calibration)
coefficients = returning_altair(ranking_intervals.coefficients)
grid_search = returning_altair(ranking_models.grid_search)
head_to_head = returning_altair(ranking_wins.head_to_head)
leaderboard = returning_altair(ranking_intervals.leaderboard)
pps_bars = returning_altair(pps_scores.pps_bars)
pps_heatmap = returning_altair(pps_scores.pps_heatmap)
pps_pair = returning_altair(_pps_pair)
rank_moves = returning_altair(ranking_models.rank_moves)
what_if = returning_altair(ranking_wins.what_if)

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
