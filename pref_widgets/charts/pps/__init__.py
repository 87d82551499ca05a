"""Specs for the Predictive Power Score: many pairs at once, and one pair."""

from pref_widgets.charts.pps.cells import CORRELATIONS as CORRELATIONS
from pref_widgets.charts.pps.cells import MEASURES as MEASURES
from pref_widgets.charts.pps.cells import marked as marked
from pref_widgets.charts.pps.cells import score_cells as score_cells
from pref_widgets.charts.pps.cells import spelt as spelt
from pref_widgets.charts.pps.order import ORDERS as ORDERS
from pref_widgets.charts.pps.order import column_order as column_order
from pref_widgets.charts.pps.pair import pps_pair as pps_pair
from pref_widgets.charts.pps.scores import CHANCE as CHANCE
from pref_widgets.charts.pps.scores import bars as bars
from pref_widgets.charts.pps.scores import cell_grid as cell_grid
from pref_widgets.charts.pps.scores import heatmap as heatmap
from pref_widgets.charts.pps.scores import overview as overview
from pref_widgets.charts.pps.scores import pps_bars as pps_bars
from pref_widgets.charts.pps.scores import pps_heatmap as pps_heatmap
from pref_widgets.charts.pps.scores import ranked_bars as ranked_bars
from pref_widgets.charts.pps.scores import reach_of as reach_of
from pref_widgets.charts.pps.two_way import pps_two_way as pps_two_way
