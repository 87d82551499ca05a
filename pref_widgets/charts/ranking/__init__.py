"""Specs for preference models."""

from pref_widgets.charts.ranking.intervals import (
    SCALES,
    coefficient_rows,
    coefficients,
    intervals,
    leaderboard,
    leaderboard_rows,
)
from pref_widgets.charts.ranking.models import calibration, grid_search, rank_moves
from pref_widgets.charts.ranking.wins import (
    DRAW,
    chance_bars,
    chance_rows,
    head_to_head,
    head_to_head_rows,
    what_if,
    win_grid,
    with_draw,
)

__all__ = [
    "DRAW",
    "SCALES",
    "calibration",
    "chance_bars",
    "chance_rows",
    "coefficient_rows",
    "coefficients",
    "grid_search",
    "head_to_head",
    "head_to_head_rows",
    "intervals",
    "leaderboard",
    "leaderboard_rows",
    "rank_moves",
    "what_if",
    "win_grid",
    "with_draw",
]
