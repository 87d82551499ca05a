import numpy as np
import pandas as pd
import pytest

from pref_widgets.evaluation import hold_out
from pref_widgets.task import ChoiceTask, PairwiseComparisonTask, TaskError, without_bad_rows

GAMES = pd.DataFrame(
    {
        "a": list("xyzxyw"),
        "b": list("yzxzxx"),
        "winner": ["x", None, "z", "z", "y", "w"],
        "rain": [1, 2, np.nan, 4, 5, 6],
        "season": ["1999/00", "2000/01", "2001/02", "2010/11", "2009/10", "2011/12"],
    },
    index=[7] * 6,
)


def test_each_kind_of_bad_row_goes_and_the_task_still_knows_its_table():
    sizes = pd.DataFrame({"name": list("xyzw"), "size": [1, 2, 3, np.nan]})
    task = without_bad_rows(
        PairwiseComparisonTask,
        GAMES,
        ["a", "b"],
        "winner",
        secondary_table=sizes,
        secondary_to_primary_link={"name": ["a", "b"]},
        features_to_use=["rain", "size"],
    )
    assert task.left_out == [
        "1 row where 'rain' has a missing or infinite value",
        "1 row of the secondary table where 'size' has a missing or infinite value",
        "1 row where the secondary table has no row for name='w'",
        "1 row where 'winner' has no value",
    ]
    assert task.table_rows.tolist() == [0, 3, 4]
    assert task.primary_table["rain"].tolist() == task.features.decision["rain"].tolist()
    assert hold_out(task, 0.3, time=GAMES["season"])[1].table_rows.tolist() == [3]


def test_a_long_table_loses_whole_decisions():
    trips = pd.DataFrame({"id": [1, 2, 3] * 2, "mode": list("aaabbb"), "took": [1, 0, 1, 0, 1, 0]})
    trips["cost"] = [1, 2, 3, np.nan, 5, 7]
    task = without_bad_rows(ChoiceTask.from_long, trips, "id", "mode", "took", ["cost"])
    assert task.features.alternative["cost"].tolist() == [2, 5, 3, 7]
    assert task.primary_table["id"].tolist() == [2, 2, 3, 3]
    assert task.table_rows.tolist() == [1, 2]


@pytest.mark.parametrize(("weights", "words"), [("a", "must hold numbers"), ("q", "no column")])
def test_an_error_in_no_row_or_in_every_row_is_raised(weights, words):
    with pytest.raises(TaskError, match=words):
        without_bad_rows(PairwiseComparisonTask, GAMES, ["a", "b"], "winner", weights=weights)
