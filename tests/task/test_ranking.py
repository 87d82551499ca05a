import pandas as pd
import pytest

from pref_widgets.random_utility import PlackettLuce
from pref_widgets.task import RankingTask, TaskError


def places(task):
    truth = task.truth
    rows = pd.DataFrame({"id": truth.segments.owner, "name": truth.labels, "level": truth.levels})
    return [dict(zip(part.name, part.level, strict=True)) for _, part in rows.groupby("id")]


def from_lists(*rankings, **options):
    return RankingTask(pd.DataFrame({"order": list(rankings)}), "order", **options)


def test_every_layout_gives_the_same_places():
    expected = [{"B": 0, "A": 1, "C": 1, "D": 2}, {"D": 0, "A": 1, "B": 1, "C": 1}]
    assert places(from_lists(["B", ["A", "C"], "D"], ["D", ("A", "B", "C")])) == expected
    top_k = pd.DataFrame({"order": [["B", ["A", "C"]], ["D"]], "offer": [list("ABCD")] * 2})
    assert places(RankingTask(top_k, "order", alternatives="offer")) == expected
    wide = pd.DataFrame({"A": [5, None], "B": [2, None], "C": [5, None], "D": [9, 1]})
    assert places(RankingTask.from_wide(wide, list(wide))) == expected
    long = wide.reset_index().melt("index").eval("points = -value")
    assert places(RankingTask.from_long(long, "index", "variable", "value")) == expected
    assert (
        places(RankingTask.from_long(long, "index", "variable", "points", ascending=False))
        == expected
    )


def test_the_order_of_a_ranking_cannot_leak_into_predictions():
    model = PlackettLuce().fit_task(from_lists(list("AB"), list("BA")))
    predicted = model.predict_task(from_lists(list("AB"), list("BA")))
    assert [list(row) for row in predicted.rankings] == [["A", "B"], ["A", "B"]]


@pytest.mark.parametrize(
    ("ranking", "message"),
    [
        ({"A", "B"}, "no order, in row 1"),
        (list("ABA"), "repeats 'A'.*row 1"),
        ([], "row 1"),
        (["A", {"B": 1}], "lists of labels"),
    ],
)
def test_bad_rankings(ranking, message):
    with pytest.raises(TaskError, match=message):
        from_lists(list("AB"), ranking)
