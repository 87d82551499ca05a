"""Tidy frames in, plain Altair charts out. No widget is needed."""

from pref_widgets.charts import pps, ranking
from pref_widgets.charts.spec import returning_altair

backtest = returning_altair(ranking.backtest)
calibration = returning_altair(ranking.calibration)
coefficients = returning_altair(ranking.coefficients)
grid_search = returning_altair(ranking.grid_search)
head_to_head = returning_altair(ranking.head_to_head)
history = returning_altair(ranking.history)
leaderboard = returning_altair(ranking.leaderboard)
part_worths = returning_altair(ranking.part_worths)
pps_bars = returning_altair(pps.pps_bars)
pps_heatmap = returning_altair(pps.pps_heatmap)
pps_pair = returning_altair(pps.pps_pair)
pps_two_way = returning_altair(pps.pps_two_way)
rank_moves = returning_altair(ranking.rank_moves)
share_curve = returning_altair(ranking.share_curve)
slice_differences = returning_altair(ranking.slice_differences)
what_if = returning_altair(ranking.what_if)

__all__ = [
    "backtest",
    "calibration",
    "coefficients",
    "grid_search",
    "head_to_head",
    "history",
    "leaderboard",
    "part_worths",
    "pps_bars",
    "pps_heatmap",
    "pps_pair",
    "pps_two_way",
    "rank_moves",
    "share_curve",
    "slice_differences",
    "what_if",
]
