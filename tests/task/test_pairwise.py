import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask, TaskError
from tests.preferences import game_task, games, simulated_games, strengths

SIDES = {"a": ["A", "A", "A", "B"], "b": ["B", "B", "B", "A"]}


def task_with(target, flagged=None, sides=SIDES, **options):
    table = pd.DataFrame({**sides, "y": target})
    return PairwiseComparisonTask(table, ["a", "b"], "y", flagged, **options)


def strength_of(name, task):
    return strengths(BradleyTerry().fit_task(task))[name]


@pytest.mark.parametrize(
    ("target", "flagged"),
    [
        ([1, 1, 0, 0], "a"),
        ([0.0, 0.0, 1.0, 1.0], "b"),
        ([True, True, False, False], "a"),
        (pd.array([True, True, False, False], "boolean"), "a"),
        (["yes", "Yes", "no", "0"], "a"),
        (["A", "A", "B", "A"], None),
        (["A", "A", "B", "A"], "a"),
        (pd.Categorical(["A", "A", "B", "A"], ["Z", "B", "A"]), None),
        (["a", "a", "b", "b"], None),
    ],
)
def test_every_way_to_write_three_wins_in_four(target, flagged):
    assert strength_of("A", task_with(target, flagged)) == pytest.approx(0.549, abs=1e-3)


def test_correspondence_on_the_second_column():
    assert strength_of("B", task_with([1, 1, 0, 0], "b")) == pytest.approx(0.549, abs=1e-3)


def test_correspondence_decides_between_ids_and_flags():
    sides = {"a": [0, 0, 0, 1], "b": [1, 1, 1, 0]}
    assert strength_of(0, task_with([0, 0, 1, 0], None, sides)) == pytest.approx(0.549, abs=1e-3)
    assert strength_of(0, task_with([0, 0, 1, 0], "a", sides)) == pytest.approx(0, abs=1e-3)


def test_winner_and_loser_columns():
    table = pd.DataFrame({"lost": list("BBBA"), "won": list("AAAB"), "year": [1, 2, 3, 4]})
    task = PairwiseComparisonTask(table, ["lost", "won"], "won", features_to_use="year")
    with pytest.warns(UserWarning, match=r"Held at 0.*'year'"):
        assert strength_of("A", task) == pytest.approx(0.549, abs=1e-3)
    with pytest.warns(UserWarning):
        assert (
            "position" not in BradleyTerry(position_effect=True).fit_task(task).coefficients().index
        )


@pytest.mark.parametrize(
    ("target", "flagged"),
    [([1, 1, 0.5, 0], "a"), ([1, 1, "Draw", 0], "a"), (["A", "a", "TIE (bothbad)", "A"], None)],
)
def test_a_tie_is_half_a_win(target, flagged):
    assert strength_of("A", task_with(target, flagged)) == pytest.approx(0.973, abs=1e-3)


def test_tie_labels_fractions_and_a_team_called_draw():
    assert task_with([1, 2, 0, 1], "a", tie_labels=[2]).truth.first_share.tolist() == [1, 0.5, 0, 1]
    assert task_with([0.25, 1, 0, 0.5], "b").truth.first_share.tolist() == [0.75, 0, 1, 0.5]
    task = task_with(["Draw", "Draw"], sides={"a": ["A", "A"], "b": ["Draw", "B"]})
    assert task.truth.first_share.tolist() == [0, 0.5]


def test_scores():
    table = pd.DataFrame({**SIDES, "for": [2, 1, 0, None], "against": [0, 1, 3, None]})
    task = PairwiseComparisonTask.from_scores(table, ["a", "b"], ["for", "against"])
    assert task.truth.levels.tolist() == [0, 1, 0, 0, 1, 0, -1, -1]
    with pytest.raises(TaskError, match=r"'for'.*'2-0'.*row 0"):
        PairwiseComparisonTask.from_scores(
            table.assign(**{"for": ["2-0", 1, 1, 1]}), ["a", "b"], ["for", "against"]
        )


@pytest.mark.parametrize(
    ("target", "flagged", "message", "role"),
    [
        ([1, -1, 0, 1], "a", r"'y'.* -1 in row 1", "target"),
        ([1, 2, 0, 2], "a", r" 2 in rows 1, 3", "target"),
        (["A", "Ay", "B", "A"], None, r"'Ay' in row 1.*mean 'A'", "target"),
        ([1, 1, 0, 0], None, "set target_column_correspondence", "correspondence"),
        ([1, 1, 0, 0], "c", "one of", "correspondence"),
    ],
)
def test_bad_targets(target, flagged, message, role):
    with pytest.raises(TaskError, match=message) as caught:
        task_with(target, flagged)
    assert caught.value.role == role


def test_a_winner_from_another_game_is_refused():
    with pytest.raises(TaskError, match="'C' in row 0") as caught:
        task_with(["C", "C"], sides={"a": ["A", "A"], "b": ["B", "C"]})
    assert (caught.value.column, caught.value.rows) == ("y", [0])


def test_missing_targets_are_for_prediction_only():
    model = BradleyTerry().fit_task(task_with([1, 1, 0, 0], "a"))
    gaps, none = (
        task_with([1, None, 0, 0], "a"),
        PairwiseComparisonTask(pd.DataFrame(SIDES), ["a", "b"]),
    )
    for task, message in ((gaps, r"'y'.*missing.*rows 1"), (none, "no target")):
        assert list(model.predict_task(task).top_input_data) == ["A"] * 4
        with pytest.raises(TaskError, match=message):
            BradleyTerry().fit_task(task)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("A", "B", 1), ("A", "A", 1)], "repeats 'A'.*row 1"),
        ([("A", "B", 1), (None, "A", 1)], "'a'.*no value in row 1"),
        ([(["A"], "B", 1)], "one label per cell"),
        ([], "no rows"),
    ],
)
def test_bad_sides(rows, message):
    with pytest.raises(TaskError, match=message):
        games(rows)


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf, "heavy"])
def test_bad_weights(weight):
    with pytest.raises(TaskError, match=r"'w'.*row 2") as caught:
        task_with([1, 1, 0, 0], "a", {**SIDES, "w": [1, 1, weight, 1]}, weights="w")
    assert caught.value.role == "weights"


@pytest.mark.parametrize(
    "labels",
    [
        [7, 2**60 + 1],
        ["01", "1"],
        [1, "1 x"],
        [1.5, 2.5],
        [("a", 1), ("b", 2)],
        [False, True],
        ["x_a", "y"],
    ],
)
def test_labels_come_back_unchanged(labels):
    weak, strong = labels
    task = games([(strong, weak, 1), (strong, weak, 1), (strong, weak, 0)])
    model = BradleyTerry().fit_task(task)
    for returned in (model.rank_entities(), model.params_.entity, model.leaderboard().entity[::-1]):
        assert [(type(x), x) for x in returned.tolist()] == [(type(x), x) for x in labels]
    assert model.predict_choice_task(task).tolist() == [strong] * 3
    assert list(model.predict_proba_task(task, strong)) == [strong]


@pytest.mark.parametrize("n_games", [200, 70_000])
@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table.astype({"a": "category", "b": "Int64"}),
        lambda table: table.assign(a=table.a - 3, b=table.b - 3),
        lambda table: table.assign(a=table.a * 10**12, b=table.b * 10**12),
        lambda table: table.astype({"a": "string[pyarrow]", "b": "string[python]"}),
        lambda table: table.assign(
            a=pd.Series([f"n{x}" for x in table.a], dtype=object), b=table.b.map("n{}".format)
        ),
        lambda table: table.assign(
            **{
                side: pd.Series(
                    np.array([f"n{x % 6}" for x in range(6000)], object)[
                        table[side] + table.index % 1000 * 6
                    ],
                    dtype=object,
                )
                for side in "ab"
            }
        ),
        lambda table: table.set_axis([0] * len(table)),
        pl.from_pandas,
        pa.Table.from_pandas,
    ],
)
def test_every_kind_of_column_and_frame_gives_the_same_codes(convert, n_games):
    table = simulated_games(n_games)[0]
    assert_array_equal(game_task(convert(table)).truth.codes, table[["a", "b"]].to_numpy().ravel())


def test_a_missing_name_is_found_in_a_long_column():
    names = np.array(["A", "B", None], dtype=object)[[0, 1] * 20_000 + [2]]
    with pytest.raises(TaskError, match="no value in row 40000"):
        game_task(pd.DataFrame({"a": pd.Series(names, dtype=object), "b": "C", "y": 1}))


def test_the_task_is_not_changed_by_later_edits_of_the_table():
    table = simulated_games()[0].assign(w=1.0, g=np.arange(400))
    task = game_task(table, features_to_use="x_a", weights="w", groups="g")
    before = BradleyTerry().fit_task(task).summary()
    table.loc[:, :] = 0
    assert str(BradleyTerry().fit_task(task).summary()) == str(before)


def test_take_keeps_whole_decisions():
    table = simulated_games(20)[0].assign(w=np.arange(20.0), g=np.arange(20) // 2)
    task = game_task(table, True, weights="w", groups="g")
    assert task.primary_table is table
    taken = task.take(slice(2, None)).take([5, 0])
    assert taken.primary_table.equals(table.iloc[[7, 2]])
    assert (taken.weights.tolist(), taken.groups.tolist()) == ([7, 2], [3, 1])
    assert_array_equal(taken.truth.labels, table.loc[[7, 2], ["a", "b"]].to_numpy().ravel())
    assert_array_equal(
        taken.features.alternative["x"], table.loc[[7, 2], ["x_a", "x_b"]].to_numpy().ravel()
    )


def test_sides_of_different_types():
    days = pd.to_datetime(["2020-01-01", "2020-01-02"]).as_unit("ns")
    task = task_with([1, 0], "a", {"a": days, "b": ["x", "y"]})
    assert task.truth.labels.tolist() == [days[0], "x", days[1], "y"]


def shares_of(labels, sides=("model_a", "model_b"), name="result", **options):
    table = pd.DataFrame({sides[0]: "ash", sides[1]: "elm", name: labels})
    return (
        PairwiseComparisonTask(table, list(sides), name, **options)
        .answered()
        .truth.first_share.tolist()
    )


@pytest.mark.parametrize(
    ("labels", "sides"),
    [
        (["A", "tie", "B"], ("model_a", "model_b")),
        (["B", "Tie", "A"], ("model_b", "model_a")),
        (["A>>B", "A=B", "[[B>A]]"], ("model_a", "model_b")),
        (["H", "D", "A", None], ("HomeTeam", "AwayTeam")),
        (["A", "D", "H"], ("AwayTeam", "HomeTeam")),
        (["1", "X", "2"], ("home", "away")),
        (["1-0", "1/2-1/2", "0-1"], ("white", "black")),
        ([1, 0, 2], ("generator_1", "generator_2")),
        ([1.0, 1.5, 2.0], ("generator_1", "generator_2")),
    ],
)
def test_common_outcome_labels(labels, sides):
    assert shares_of(labels, sides) == [1, 0.5, 0]


def test_labels_that_could_mean_several_things_must_be_declared():
    for labels in (["W", "L"], ["H", "A"], ["good", "bad"], [1, -1]):
        with pytest.raises(TaskError, match=r"outcomes=|correspondence"):
            shares_of(labels)
        assert shares_of(
            [*labels, "void"], outcomes={labels[0]: 1, labels[1]: 0, "void": None}
        ) == [1, 0]
    assert shares_of(["W", "L"], target_column_correspondence="model_b") == [0, 1]
    with pytest.raises(TaskError, match=r"holds 'x' in row 1. Add that to outcomes"):
        shares_of(["W", "x"], outcomes={"W": 1})


def test_a_label_is_not_read_as_a_side_where_an_entity_has_that_name():
    table = pd.DataFrame({"a": ["B", "A"], "b": ["A", "B"], "y": ["Team A", "Team A"]})
    with pytest.raises(TaskError, match="'Team A'"):
        PairwiseComparisonTask(table, ["a", "b"], "y")


def test_unplayed_games_are_predicted_but_not_fitted():
    table = pd.DataFrame(
        {"a": list("ABAB"), "b": list("BABA"), "p": [2, 1, 0, None], "q": [1, 1, 3, None]}
    )
    task = PairwiseComparisonTask.from_scores(table, ["a", "b"], ["p", "q"])
    model = BradleyTerry().fit_task(task)
    assert (len(model.task_), len(model.predict_task(task))) == (3, 4)
    assert "no outcome for 1 of the 4 games" in model.notes_[-1]
    slip = PairwiseComparisonTask.from_scores(table.fillna({"p": 1}), ["a", "b"], ["p", "q"])
    with pytest.raises(TaskError, match="'q' has a missing value"):
        BradleyTerry().fit_task(slip)


def test_a_log_of_nothing_but_ties():
    table = pd.DataFrame({"a": list("ABC"), "b": list("BCA"), "y": "tie"})
    board = BradleyTerry().fit_task(PairwiseComparisonTask(table, ["a", "b"], "y")).leaderboard()
    assert board.strength.tolist() == pytest.approx([0, 0, 0], abs=1e-9)


def test_spellings_of_one_name_are_one_entity():
    home = ["Lyon", "Lyon ", "LYON", "Lyon", "K\u00f6ln", "Ko\u0308ln"]
    table = pd.DataFrame({"a": home, "b": "St  Pauli", "y": [*home[:5], "st pauli"]})
    task = PairwiseComparisonTask(table, ["a", "b"], "y")
    assert task.entities.tolist() == ["K\u00f6ln", "Lyon", "St  Pauli"]
    assert task.truth.first_share.tolist() == [1, 1, 1, 1, 1, 0]
    assert "'LYON', 'Lyon', 'Lyon ' as 'Lyon'" in task.notes[0]
    model = BradleyTerry(alpha=1).fit_task(task)
    alone = PairwiseComparisonTask(table[2:3], ["a", "b"])
    assert model.predict_proba_rows(alone).tolist() == model.predict_proba_rows(task)[4:6].tolist()


@pytest.mark.parametrize("ids", [["dQw4", "DqW4", "x9Zk"], ["a", "A", "b"]])
def test_ids_in_which_case_matters_stay_apart(ids):
    table = pd.DataFrame({"a": ids[:2], "b": ids[2]})
    with pytest.warns(UserWarning, match="differ only in letter case"):
        assert len(PairwiseComparisonTask(table, ["a", "b"], "a").entities) == 3


@pytest.mark.parametrize(
    ("labels", "sides", "shares"),
    [
        (["1-0", "*", "1/2-1/2"], ("white", "black"), [1, 0.5]),
        (["1-0", "0-1"], ("black", "white"), [0, 1]),
        (["H", "Postponed", "A", ""], ("home", "away"), [1, 0]),
        (["elm", "no result", "ash"], ("home", "away"), [0, 1]),
        (["W", "L", "D"], ("team", "opponent"), [1, 0, 0.5]),
    ],
)
def test_labels_of_chess_and_of_fixture_lists(labels, sides, shares):
    assert shares_of(labels, sides) == shares


def test_a_score_is_not_read_against_the_order_of_the_table():
    table = pd.DataFrame({"home": ["ash"], "away": ["elm"], "result": ["2-1"]})
    with pytest.raises(TaskError, match="outcomes="):
        PairwiseComparisonTask(table, ["away", "home"], "result")


@pytest.mark.parametrize(
    ("seconds", "message"),
    [([" ", 3, 1], "'b'.*no value in row 0"), (["2", "3", "1"], "both as numbers and as text")],
)
def test_blanks_and_ids_of_two_types_make_no_entities(seconds, message):
    with pytest.raises(TaskError, match=message):
        PairwiseComparisonTask(pd.DataFrame({"a": [1, 2, 3], "b": seconds}), ["a", "b"], "a")


def test_a_misspelt_argument_is_named():
    with pytest.raises(TypeError, match=r"no argument 'group'.* Did you mean 'groups'"):
        PairwiseComparisonTask.from_matrix([[0, 1], [1, 0]], group="judge")
