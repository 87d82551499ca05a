"""Specs for preference models."""

from pref_widgets.charts.ranking.intervals import AXES as AXES
from pref_widgets.charts.ranking.intervals import SCALES as SCALES
from pref_widgets.charts.ranking.intervals import coefficient_rows as coefficient_rows
from pref_widgets.charts.ranking.intervals import coefficients as coefficients
from pref_widgets.charts.ranking.intervals import intervals as intervals
from pref_widgets.charts.ranking.intervals import leaderboard as leaderboard
from pref_widgets.charts.ranking.intervals import leaderboard_rows as leaderboard_rows
from pref_widgets.charts.ranking.market import chance_rows as chance_rows
from pref_widgets.charts.ranking.market import part_worths as part_worths
from pref_widgets.charts.ranking.market import share_curve as share_curve
from pref_widgets.charts.ranking.market import what_if as what_if
from pref_widgets.charts.ranking.models import calibration as calibration
from pref_widgets.charts.ranking.models import grid_search as grid_search
from pref_widgets.charts.ranking.models import rank_moves as rank_moves
from pref_widgets.charts.ranking.slices import slice_differences as slice_differences
from pref_widgets.charts.ranking.timelines import backtest as backtest
from pref_widgets.charts.ranking.timelines import history as history
from pref_widgets.charts.ranking.timelines import time_labels as time_labels
from pref_widgets.charts.ranking.wins import DRAW as DRAW
from pref_widgets.charts.ranking.wins import head_to_head as head_to_head
from pref_widgets.charts.ranking.wins import head_to_head_rows as head_to_head_rows
from pref_widgets.charts.ranking.wins import win_grid as win_grid
from pref_widgets.charts.ranking.wins import with_draw as with_draw
