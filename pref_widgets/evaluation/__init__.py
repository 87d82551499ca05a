"""How well models predict a task, and what they say about it, as tidy frames."""

from pref_widgets.evaluation.backtesting import backtest
from pref_widgets.evaluation.features import feature_power
from pref_widgets.evaluation.fitted import fitted_task
from pref_widgets.evaluation.holdout import hold_out
from pref_widgets.evaluation.judging import judge_labels as judge_labels
from pref_widgets.evaluation.judging import judges, without_judges
from pref_widgets.evaluation.meetings import Record, head_to_head, record
from pref_widgets.evaluation.next_games import next_pairs
from pref_widgets.evaluation.overlaps import overlap
from pref_widgets.evaluation.scores import blind_guess as blind_guess
from pref_widgets.evaluation.scores import calibration, compare, rank_moves
from pref_widgets.evaluation.scores import count_draws as count_draws
from pref_widgets.evaluation.scores import strongest_first as strongest_first
from pref_widgets.evaluation.screening import screened_check as screened_check
from pref_widgets.evaluation.style import ranks_side_by_side as ranks_side_by_side
from pref_widgets.evaluation.style import style_control, with_style
from pref_widgets.evaluation.style import style_fits as style_fits
from pref_widgets.evaluation.terms import explained_coefficients

__all__ = [
    "Record",
    "backtest",
    "calibration",
    "compare",
    "explained_coefficients",
    "feature_power",
    "fitted_task",
    "head_to_head",
    "hold_out",
    "judges",
    "next_pairs",
    "overlap",
    "rank_moves",
    "record",
    "style_control",
    "with_style",
    "without_judges",
]
