"""Tidy frames in, plain Altair charts out. No widget is needed."""

from pref_widgets.charts.pps_pair import pps_pair
from pref_widgets.charts.pps_scores import pps_bars, pps_heatmap

__all__ = ["pps_bars", "pps_heatmap", "pps_pair"]
