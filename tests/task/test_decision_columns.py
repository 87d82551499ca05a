"""Weights, groups, times and slices, and the splits that follow them."""

import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import TimeSeriesSplit

from pref_widgets.evaluation import compare, hold_out, overlap
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.model_selection.folds import split_into_folds
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import (
    ChoiceTask,
    PairwiseComparisonTask,
    RankingTask,
    TaskError,
    without_bad_rows,
)
from tests.preferences import game_task, games, simulated_games

ROWS = pd.DataFrame(
    {
        "w": [1, 3],
        "s": [10, 50],
        "judge": ["y", "x"],
        "item": [5, 5],
        "day": ["2020-02-01", "2020-01-01"],
        "kind": ["q", "p"],
    }
)
WIDE = ROWS.assign(a="A", b="B", c="C", d="D", p=[1, 2], q=[2, 1], order=[["A", "B"]] * 2)
LONG = (
    ROWS.loc[[0, 1, 0, 1]]
    .assign(alt=list("AABB"), y=[1, 0, 0, 1], rank=[1, 2, 2, 1])
    .eval("worst = 1 - y")
)
CONSTRUCTORS = [
    (PairwiseComparisonTask, WIDE, ["a", "b"], "a"),
    (PairwiseComparisonTask.from_scores, WIDE, ["a", "b"], ["p", "q"]),
    (PairwiseComparisonTask.from_teams, WIDE, [["a", "b"], ["c", "d"]]),
    (ChoiceTask, WIDE, "order", "a"),
    (ChoiceTask.from_long, LONG, "w", "alt", "y"),
    (ChoiceTask.from_wide, WIDE, "a", {"x": {"A": "p", "B": "q"}}),
    (RankingTask, WIDE, "order"),
    (RankingTask.from_long, LONG, "w", "alt", "rank"),
    (RankingTask.from_wide, WIDE, ["p", "q"]),
    (RankingTask.from_best_worst, LONG, "w", "alt", "y", "worst"),
]


@pytest.mark.parametrize("call", CONSTRUCTORS, ids=lambda call: call[0].__qualname__)
def test_every_constructor_reads_them_and_take_carries_them(call):
    task = call[0](
        *call[1:],
        weights="w",
        sampling_weights="s",
        groups=["judge", "item"],
        time="day",
        slices="kind",
    ).take([1, 0])
    assert (task.counts.tolist(), task.sampling_weights.tolist()) == ([3, 1], [1.25, 0.25])
    assert task.weights.tolist() == [3.75, 0.25]
    assert [list(task.grouping(name)) for name in task.clusters] == [["x", "y"], [5, 5]]
    assert task.time.tolist() == [datetime.datetime(2020, 1, 1), datetime.datetime(2020, 2, 1)]
    assert list(task.slices) == ["p", "q"]


@pytest.mark.parametrize("scale", [1e-12, 0.37, 1e300])
def test_fractions_are_sampling_weights_whose_scale_changes_nothing(scale):
    table = simulated_games(4)[0].assign(w=np.array([1, 2, 5, 0]) * scale)
    task = game_task(table, **{"weights" if scale < 1 else "sampling_weights": "w"})
    assert_allclose([task.weights, task.sampling_weights], [[3 / 8, 6 / 8, 15 / 8, 0]] * 2)


def timed(times, **options):
    table = pd.DataFrame({"a": "A", "b": "B", "t": times})
    return PairwiseComparisonTask(table, ["a", "b"], "a", time="t", **options)


DAYS = pd.to_datetime(["2020-01-31", "2019-12-25", "2020-02-01"])


@pytest.mark.parametrize(
    "times",
    [
        DAYS,
        DAYS.date,
        DAYS.to_period("D"),
        DAYS.tz_localize("UTC").tz_convert("Asia/Tokyo"),
        pd.Categorical(DAYS),
        DAYS.strftime("%d/%m/%Y"),
        DAYS.strftime("%m/%d/%y"),
        DAYS.strftime("%d %b %Y"),
        ["31/01/2020", "25/12/19", "1/2/20"],
        [20200131, 20191225, 20200201],
        DAYS.strftime("%Y%m%d"),
    ],
)
def test_dates(times):
    task = timed(times)
    assert task.time.tolist() == DAYS.tolist()
    assert task.time_of("2020-01-31") == task.time[0]


@pytest.mark.parametrize(
    ("times", "numbers"),
    [
        (["2000-01", "1999-00", "2009/2010"], [2000, 1999, 2009]),
        (["Week 10", "Week 2", "week 11"], [10, 2, 11]),
        (
            pd.Categorical(["summer", "spring", "autumn"], ["spring", "summer", "autumn"], True),
            [1, 0, 2],
        ),
        (["10", "9", "11.5"], [10, 9, 11.5]),
    ],
)
def test_seasons_and_numbers(times, numbers):
    task = timed(times)
    assert task.time.tolist() == [task.time_of(it) for it in times] == numbers
    with pytest.raises(TaskError, match="Expected a"):
        task.time_of("2020-01-31")


def test_months_are_not_seasons():
    assert timed(["2009-10", "2009-11"]).time.dtype.kind == "M"


def test_bad_dates_are_named_and_can_be_left_out():
    times = ["31/01/2020", None, "TBD", "31/02/2020", "01/02/2020"]
    with pytest.raises(TaskError, match=r"'t'.* has no value in row 1") as caught:
        timed(times)
    assert (caught.value.role, caught.value.bad_rows.positions.tolist()) == ("time", [1])
    table = pd.DataFrame({"a": "A", "b": "B", "t": times})
    task = without_bad_rows(PairwiseComparisonTask, table, ["a", "b"], "a", time="t")
    assert (task.table_rows.tolist(), task.time.tolist()) == ([0, 4], DAYS[::2].tolist())
    assert "2 rows where 't' holds 'TBD', '31/02/2020'" in task.left_out


def test_dates_that_fit_both_orders_need_day_first():
    with pytest.raises(TaskError, match=r"'01/02/2020'.* Set day_first"):
        timed(["01/01/2020", "01/02/2020"])
    assert timed(["01/02/2020"], day_first=True).time[0] == DAYS[2]
    many = pd.date_range("2001", periods=3000, freq="MS").strftime("%d/%m/%Y").tolist()
    assert timed([many[0], "31/01/2020", *many]).time[1] == DAYS[0]


TABLE = (
    simulated_games(300)[0].reset_index().eval("judge = index % 10").eval("day = index * 7 % 30")
)


def folds(task, cv=None):
    """The rows that each fit of a grid search saw, and those that it was tested on."""
    seen = []

    class Spy(BradleyTerry):
        def predict_task(self, task, *args):
            seen.append((TABLE.loc[self.task_.table_rows], TABLE.loc[task.table_rows]))
            return super().predict_task(task, *args)

    GridSearchCV(Spy(), {"alpha": [1]}, "accuracy", cv=cv, return_train_score=False).fit_task(task)
    return seen


@pytest.mark.parametrize("groups", ["judge", ["judge", "a"], ["day", "judge"]])
def test_splits_keep_groups_whole(groups):
    task = game_task(TABLE, groups=groups)
    splits = [*folds(task), [part.primary_table for part in hold_out(task)]]
    assert len(splits) == 6
    assert all(set(train.judge).isdisjoint(test.judge) for train, test in splits)


def test_splits_go_forward_in_time():
    task = game_task(TABLE, time="day")
    splits = [*folds(task, 4), [part.primary_table for part in hold_out(task)]]
    assert [(train.day.max(), test.day.min(), len(test)) for train, test in splits] == [
        (day - 1, day, 60) for day in (6, 12, 18, 24, 24)
    ]


def test_folds_of_a_sorted_table_are_alike():
    task = games(TABLE.sort_values("y")[["a", "b", "y"]].itertuples(index=False))
    tested = [test.index for _, test in folds(task)]
    assert sorted(np.concatenate(tested)) == list(range(300))
    assert all(0.3 < task.truth.first_share[rows].mean() < 0.7 for rows in tested)


def test_a_tally_is_split_as_its_games_would_be():
    task = PairwiseComparisonTask.from_matrix([(0, 700, 900), (300, 0, 600), (100, 400, 0)])
    train, test = hold_out(task)
    assert (train.weights + test.weights).tolist() == task.weights.tolist()
    assert_allclose(test.weights / task.weights, 0.2, atol=0.08)
    model = BradleyTerry().fit_task(train)
    assert compare({"model": model}, test).accuracy.iloc[0] == pytest.approx(2200 / 3000, abs=0.05)
    assert (overlap(model.task_, test), overlap(model.task_, train.take([0]))) == ("none", "all")
    search = GridSearchCV(BradleyTerry(), {"alpha": [0.1, 1000]}).fit_task(task)
    assert (search.best_params_, len(search.task_)) == ({"alpha": 0.1}, 6)


def dated(values):
    table = pd.DataFrame({"a": "x", "b": "y", "when": values})
    return PairwiseComparisonTask(table, ["a", "b"], "a", time="when")


@pytest.mark.parametrize(
    ("values", "days"),
    [
        ([datetime.datetime(2020, 1, 5), "13/01/2020"], ["2020-01-05", "2020-01-13"]),
        (["24/08/63", "14/03/05"], ["1963-08-24", "2005-03-14"]),
        (["2019Q4", "2020Q1"], ["2019-10-01", "2020-01-01"]),
    ],
)
def test_dates_of_spreadsheets_and_of_the_last_century(values, days):
    assert dated(values).time.astype("datetime64[D]").astype(str).tolist() == days


@pytest.mark.parametrize(
    "values", [[20200105, 0, 20200301], [20200105, 20200230, 20200301], ["1 May 2020", "March"]]
)
def test_what_only_looks_like_a_date_is_named(values):
    with pytest.raises(TaskError, match="in row 1"):
        dated(values)


def test_a_time_series_split_follows_the_times_and_not_the_rows():
    task = dated(np.random.default_rng(0).integers(20, size=90))
    folds = split_into_folds(task, TimeSeriesSplit(3))[1]
    assert [task.time[fit].max() < task.time[test].min() for fit, test in folds] == [True] * 3


def test_a_hold_out_finds_each_rows_time_after_sorting_or_filtering():
    table = pd.DataFrame({"a": "x", "b": "y", "day": np.random.default_rng(0).permutation(50)})
    for part in (table.sort_values("day"), table[table.day >= 25]):
        task = PairwiseComparisonTask(part, ["a", "b"], "a")
        for time in ("day", table.day, part.day, part.day.tolist()):
            assert hold_out(task, time=time)[1].primary_table.day.min() == 50 - len(part) // 5
    with pytest.raises(TaskError, match="a value for each row"):
        hold_out(task, time=table.day.tolist())
