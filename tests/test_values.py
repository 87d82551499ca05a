"""The PPS, tasks and hold-outs read kinds, numbers and dates alike."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from pref_widgets import evaluation, pps
from pref_widgets.task import DataWarning, TaskError
from tests.preferences import game_task, simulated_games

GAMES = simulated_games(24)[0]
STEPS = np.arange(24) % 12 + 1


@pytest.mark.parametrize("box", [int, float, Decimal, np.float32])
def test_numbers_stored_as_objects_are_numbers_everywhere(box):
    table = GAMES.assign(v=pd.Series([box(int(step)) for step in STEPS], dtype=object))
    assert pps.score(table, "x_a", "v")["case"] == "regression"
    assert game_task(table, features_to_use="v").features.decision["v"].tolist() == STEPS.tolist()


def test_dates_stored_as_objects_are_dates_everywhere():
    table = GAMES.assign(v=[datetime.date(2020, 1, step) for step in STEPS])
    assert pps.score(table, "x_a", "v")["case"] == "target_is_datetime"
    with pytest.raises(TaskError, match="holds dates"):
        game_task(table, features_to_use="v")


@pytest.mark.parametrize("spelling", ["{:02}/01/2020", "{}.1.2020", "{:02}/01/20"])
def test_dates_that_fit_both_orders_are_reported(spelling):
    table = GAMES.assign(v=[spelling.format(step) for step in STEPS[:-1]] + ["01/02/2020"])
    with pytest.warns(DataWarning, match="'v' fit both orders"):
        pps.score(table, "v", "x_a", types={"v": "numeric"})
    task = game_task(table)
    with pytest.raises(TaskError, match="day or the month first"):
        evaluation.hold_out(task, time=table.v)
    assert 23 in evaluation.hold_out(task, time=table.v, day_first=True)[1].table_rows
    assert 23 in evaluation.hold_out(task, time=table.v, day_first=False)[0].table_rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spelling", ["2020-01-{:02}", "2020/01/{:02}", "{} Jan 2020"])
def test_dates_with_one_order_pass_in_silence(spelling):
    table = GAMES.assign(v=[spelling.format(step) for step in STEPS], step=STEPS)
    assert pps.score(table, "v", "step", types={"v": "numeric"})["ppscore"] > 0.2
    assert evaluation.hold_out(game_task(table), 0.08, time=table.v)[1].table_rows.tolist() == [
        11,
        23,
    ]
