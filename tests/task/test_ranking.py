import numpy as np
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


BALLOTS = {
    ("fig",): 60,
    ("plum", "pear", "fig"): 20,
    ("pear", "plum", "fig"): 10,
    ("fig", "plum", "pear"): 10,
}
TALLY = pd.DataFrame({"order": list(map(list, BALLOTS)), "n": BALLOTS.values()})


def leader(task):
    return PlackettLuce().fit_task(task).leaderboard().entity.iloc[0]


@pytest.mark.parametrize("form", ["lists", "places", " > ", ",", "; ", "|", "printed", "tally"])
def test_the_unlisted_come_last_on_ballots_that_stop_early(form):
    lists = TALLY.order.repeat(TALLY.n).reset_index(drop=True)
    if form == "places":
        task = RankingTask(pd.DataFrame([dict(enumerate(it)) for it in lists]), [0, 1, 2])
    elif form == "tally":
        task = RankingTask(TALLY, "order", weights="n")
    else:
        column = {"lists": lists, "printed": lists.map(str)}.get(form, lists.map(form.join))
        task = RankingTask(column.to_frame(), "order")
    assert places(task)[0] == {"fig": 0, "pear": 1, "plum": 1}
    assert task.decision_weights.sum() == 100
    assert leader(task) == "fig"
    assert "comes last" in task.notes[0]


def test_the_unlisted_can_be_absent():
    assert places(RankingTask(TALLY, "order", unranked_last=False))[0] == {"fig": 0}


def simulated_orders(top_k, seed=0):
    """The best three of eight; or three of eight at random, in order."""
    rng = np.random.default_rng(seed)
    utility = np.linspace(1.5, -1.5, 8) + rng.gumbel(size=(300, 8))
    shown = np.argsort(-utility if top_k else rng.random((300, 8)), axis=1)[:, :3]
    order = np.argsort(-np.take_along_axis(utility, shown, 1), axis=1)
    return np.take_along_axis(shown, order, 1).tolist()


@pytest.mark.parametrize("seed", range(5))
def test_lists_of_one_length_are_races_unless_the_strong_are_listed_more(seed):
    assert from_lists(*simulated_orders(False, seed)).truth.segments.width == 3
    with pytest.raises(TaskError, match="unranked_last=True") as caught:
        from_lists(*simulated_orders(True, seed))
    assert caught.value.role == "unranked_last"
    for top_k, width in ((True, 8), (False, 3)):
        wide = pd.DataFrame(
            [dict(zip(it, (1, 2, 3), strict=True)) for it in simulated_orders(top_k, seed)]
        )
        assert RankingTask.from_wide(wide, list(wide)).truth.segments.width == width


def test_a_few_rankings_of_a_large_field_could_be_either():
    races = pd.DataFrame([{driver + race: driver + 1 for driver in range(25)} for race in range(9)])
    with pytest.raises(TaskError, match="unranked_last=False for races"):
        RankingTask.from_wide(races, list(races))


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("1,{2,3},4", "4,3,2,1", [1, 2, 3, 4]),
        ("[1, [2, 3], 4]", "[4 3 2 1]", [1, 2, 3, 4]),
        ("a > b = c > d", "d>c>b>a", "abcd"),
        ("a; {b, c}; d;", "d;c;b;a", "abcd"),
        ("['a, A', ['b', \"c's\"], 'd']", "['d' \"c's\" 'b' 'a, A']", ["a, A", "b", "c's", "d"]),
        (
            "O'Neil, J > b ~ D'Arcy > d (e)",
            "d (e) > D'Arcy > b > O'Neil, J",
            ["O'Neil, J", "b", "D'Arcy", "d (e)"],
        ),
    ],
)
def test_ties_in_text(text, other, expected):
    levels = [(0, 1, 1, 2), (3, 2, 1, 0)]
    assert places(from_lists(text, other)) == [
        dict(zip(expected, it, strict=True)) for it in levels
    ]


def test_text_with_the_worst_first_is_refused():
    with pytest.raises(TaskError, match="best first"):
        from_lists("a < b", "b < a")


def test_a_blank_ballot_is_left_out_of_a_fit():
    task = from_lists("a > b", None, "b > a", " ")
    assert len(task) == 4
    assert PlackettLuce().fit_task(task).task_.table_rows.tolist() == [0, 2]


def test_zero_is_no_rank_beside_ranks_from_one():
    ranks = pd.DataFrame([(1, 2, 3, 0, 0), (2, 1, 0, 3, 0), (0, 1, 0, 3, 2)], columns=list("abcde"))
    read = lambda table, **options: places(RankingTask.from_wide(table, list(table), **options))  # noqa: E731
    assert read(ranks) == read(ranks.where(ranks > 0))
    assert read(ranks, zero_is_unranked=False)[0]["e"] == 0
    assert read(pd.DataFrame([(0, 1, 2), (2, 0, 1)]))[1] == {0: 2, 1: 0, 2: 1}
    assert read(pd.DataFrame([(0, 0, 1, 1), (1, 1, 0, 0), (2, 1, 1, 0)]))[0][0] == 0
    with pytest.raises(TaskError, match="zero_is_unranked"):
        read(pd.DataFrame([(0, 1, 2)] * 9 + [(0, 0, 1)]))


MARKS = pd.DataFrame(
    np.random.default_rng(0).normal([2, 3, 4], 1, (40, 3)).round().clip(1, 5), columns=list("abc")
)


@pytest.mark.parametrize(
    ("name", "best"), [("score", "c"), ("JudgeRating", "c"), ("lap_time", "a"), ("score_rank", "a")]
)
def test_a_name_tells_marks_from_ranks(name, best):
    long = MARKS.reset_index().melt("index", value_name=name)
    assert leader(RankingTask.from_long(long, "index", "variable", name)) == best


@pytest.mark.parametrize("marks", [MARKS, MARKS / 5, MARKS > 3, MARKS * 20])
def test_marks_with_no_telling_name_need_a_direction(marks):
    with pytest.raises(TaskError, match="ascending=False") as caught:
        RankingTask.from_wide(marks, list("abc"))
    assert caught.value.role == "ascending"


@pytest.mark.parametrize("method", ["min", "max", "dense", "average", "first"])
def test_ranks_need_no_direction(method):
    ranks = MARKS.rank(axis=1, ascending=False, method=method)
    assert leader(RankingTask.from_wide(ranks, list("abc"))) == "c"


def test_a_missing_mark_is_no_defeat_but_missing_points_are():
    marks = MARKS.assign(c=MARKS.c.where(MARKS.index % 4 == 0))
    assert leader(RankingTask.from_wide(marks, list("abc"), ascending=False)) == "c"
    points = pd.DataFrame([(12, 10, None), (None, 12, 10)])
    assert places(RankingTask.from_wide(points, [0, 1, 2], ascending=False))[0] == {
        0: 0,
        1: 1,
        2: 2,
    }


NAMES = "".join(
    f"# ALTERNATIVE NAME {n}: {it}\n"
    for n, it in enumerate(["fig", "plum, red", "pear", "sloe"], 1)
)


@pytest.mark.parametrize(
    "text",
    [
        f"# TITLE: Fruit\n{NAMES}6: 1\n3: 2,{{1,3}}\n",
        "4\n1,fig \n2,plum, red\n3,pear\n4,sloe\n9,9,2\n6,1\n3,2,{1,3}",
    ],
)
def test_preflib(tmp_path, text):
    (tmp_path / "fruit.toi").write_text(text)
    task = RankingTask(tmp_path / "fruit.toi")
    assert task.weights.tolist() == [6, 3]
    assert places(task)[1] == {"plum, red": 0, "fig": 1, "pear": 1, "sloe": 2}


@pytest.mark.parametrize(
    ("line", "message"), [("3: 1,{2", "line 5 is not"), ("3: 1,7", "line 5 ranks alternative 7")]
)
def test_a_broken_preflib_line_is_named(tmp_path, line, message):
    (tmp_path / "fruit.soi").write_text(NAMES + line)
    with pytest.raises(TaskError, match=message):
        RankingTask(tmp_path / "fruit.soi")


def long_ballots(decision):
    lists = TALLY.order.repeat(TALLY.n)
    rows = [(at, it, rank) for at, order in enumerate(lists) for rank, it in enumerate(order, 1)]
    return pd.DataFrame(rows, columns=[decision, "fruit", "rank"]), from_lists(*lists)


@pytest.mark.parametrize(("decision", "last"), [("voter", None), ("id", True)])
def test_on_a_long_tables_ballots_what_has_no_row_comes_last(decision, last):
    table, as_lists = long_ballots(decision)
    task = RankingTask.from_long(
        table.assign(age=table[decision] % 7), decision, "fruit", "rank", "age", unranked_last=last
    )
    assert places(task) == places(as_lists)
    assert task.features.decision["age"].tolist() == [at % 7 for at in range(100)]


def test_a_long_table_that_could_hold_ballots_or_races_must_say_which():
    table, _ = long_ballots("id")
    with pytest.raises(TaskError, match="Set unranked_last"):
        RankingTask.from_long(table, "id", "fruit", "rank")
    races = RankingTask.from_long(long_ballots("race")[0], "race", "fruit", "rank")
    assert places(races)[0] == {"fig": 0}
    priced = table.assign(price=table.fruit.str.len())
    with pytest.raises(TaskError, match="'price' has no value for what a ranking leaves out"):
        RankingTask.from_long(priced, "id", "fruit", "rank", "price", unranked_last=True)


def test_beside_blank_ranks_what_has_no_row_did_not_start():
    table = pd.DataFrame({"id": [1, 1, 2, 2], "car": list("abbc"), "rank": [1, None, 2, 1]})
    task = RankingTask.from_long(table, "id", "car", "rank", unranked_last=True)
    assert places(task) == [{"a": 0, "b": 1}, {"b": 1, "c": 0}]


@pytest.mark.parametrize("mark", [" -> ", " >> ", "→", " ≻ ", " ", "-", "/", ""])
def test_other_marks_between_places(mark):
    orders = [list("abc"), list("bca"), list("cab")]
    assert places(from_lists(*map(mark.join, orders))) == places(from_lists(*orders))


def test_single_names_are_not_taken_apart():
    names = ["Mary Ann Lee", "Lee Ann Fox", "Jean-Luc-Paul", "Amy", "May"]
    assert from_lists(*names).entities.tolist() == sorted(names)


@pytest.mark.parametrize("filler", ["", " ", "NA", "-", "skipped", "Undervote"])
def test_a_word_for_an_empty_place_is_no_candidate(filler):
    table = pd.DataFrame([["fig", "plum", "pear"], ["pear", "fig", None], ["plum", "fig", None]])
    filled = RankingTask(table.fillna(filler), table.columns, unranked_last=True)
    assert places(filled) == places(RankingTask(table, [0, 1, 2], unranked_last=True))


@pytest.mark.parametrize("names", [["DE", "NA"], ["NA", "Asia"], ["Bo", "Nan"]])
def test_a_name_that_looks_like_a_filler_stays(names):
    assert RankingTask(pd.DataFrame([names]), [0, 1]).entities.tolist() == sorted(names)


@pytest.mark.parametrize("name", ["ranking_points", "position_score"])
def test_a_name_that_says_both_rank_and_mark_does_not_tell(name):
    table = pd.DataFrame({"event": [1, 1], "who": ["a", "b"], name: [250, 90]})
    with pytest.raises(TaskError, match="Set ascending"):
        RankingTask.from_long(table, "event", "who", name)
