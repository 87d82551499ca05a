"""Specs for the Predictive Power Score: many pairs at once, and one pair."""

from pref_widgets.charts.pps.cells import CORRELATIONS, MEASURES, score_cells, spelt
from pref_widgets.charts.pps.order import ORDERS, column_order
from pref_widgets.charts.pps.pair import pps_pair
from pref_widgets.charts.pps.scores import (
    CHANCE,
    bars,
    cell_grid,
    heatmap,
    overview,
    pps_bars,
    pps_heatmap,
    ranked_bars,
    reach_of,
)

__all__ = [
    "CHANCE",
    "CORRELATIONS",
    "MEASURES",
    "ORDERS",
    "bars",
    "cell_grid",
    "column_order",
    "heatmap",
    "overview",
    "pps_bars",
    "pps_heatmap",
    "pps_pair",
    "ranked_bars",
    "reach_of",
    "score_cells",
    "spelt",
]
