"""Selecting, linking and encoding features."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pref_widgets.random_utility import BradleyTerry, ConditionalLogit
from pref_widgets.task import ChoiceTask, DataWarning, PairwiseComparisonTask, TaskError
from tests.preferences import choice_task, choices, game_task, simulated_games, simulated_long

OFFERS, CHOSEN = ["ABC", "AB", "CBA", "BC", "AC", "ABC"], "ABCBAA"
X = pd.DataFrame({"name": list("ABC"), "x": [1, 2, 4]})


def linked(secondary=X, link="offer", label=str, **options):
    return choices(
        [map(label, offer) for offer in OFFERS],
        map(label, CHOSEN),
        secondary_table=secondary.assign(name=secondary.name.map(label)),
        secondary_to_primary_link={"name": link},
        **options,
    )


@pytest.mark.filterwarnings("ignore:Not identified")
@pytest.mark.parametrize("features", ["all", "x", ["x"]])
@pytest.mark.parametrize(("link", "label"), [("offer", str), (["offer"], str), ("offer", ord)])
def test_data_c(link, label, features):
    task = linked(X[::-1], link, label, features_to_use=features)
    chances = BradleyTerry(alpha=1).fit_task(task).predict_proba_task(task, label("A"))
    assert chances[label("A")][0] == pytest.approx(0.4930, abs=5e-5)


@pytest.mark.filterwarnings("ignore:Not identified")
def test_prediction_uses_the_tasks_own_secondary_table():
    model = BradleyTerry(alpha=1).fit_task(linked())
    odds = np.exp(
        model.params_.learned_strength + model.coefficients().estimate["x"] * np.array([9, 2, 4])
    )
    changed = model.predict_proba_task(linked(X.assign(x=[9, 2, 4])), "A")["A"][0]
    assert changed == pytest.approx(odds[0] / odds.sum())


def test_a_missing_or_repeated_secondary_row_is_named():
    with pytest.raises(TaskError, match="no row for name='C'") as caught:
        linked(X[:2])
    assert caught.value.role == "link"
    with pytest.raises(TaskError, match="more than one row for name='B'"):
        linked(X.iloc[[0, 1, 1, 2]])


def test_links_in_any_order_and_with_further_keys():
    table = pd.DataFrame({"h": ["A", "B"], "v": ["B", "A"], "year": [1, 2], "y": [1, 0]})
    pay = pd.DataFrame({"season": [1, 1, 2, 2], "club": list("ABAB"), "pay": [10, 20, 30, 40]})
    task = PairwiseComparisonTask(
        table, ["h", "v"], "y", "h", pay, {"season": "year", "club": ["v", "h"]}
    )
    assert task.features.names == ["pay"]
    assert task.features.alternative["pay"].tolist() == [10, 20, 40, 30]
    by_year = PairwiseComparisonTask(
        table, ["h", "v"], "y", "h", pay[::2], {"season": "year"}, None, "pay"
    )
    assert by_year.features.decision["pay"].tolist() == [10, 30]


def test_all_leaves_out_roles_and_names_what_it_cannot_use():
    table = simulated_games(30)[0].assign(
        w=1,
        g=2,
        when=pd.Timestamp("2020"),
        note=[f"row {n}" for n in range(30)],
        gap=np.nan,
        tags=[[1]] * 30,
    )
    with pytest.warns(DataWarning, match=r"'when'.*'note'.*'gap'.*'tags'"):
        task = game_task(table, features_to_use="all", weights="w", groups="g")
    assert task.features.names == ["x_a", "x_b"]


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["x_a", "x_bb"], "'x_bb'.*mean 'x_b'"),
        (["y"], "is the outcome"),
        (["gap"], "'gap'.*missing.*row 1"),
        (["comma"], "'1,5'.*stored as text"),
        (["stray"], r"'n\.a\.' in row 2"),
    ],
)
def test_bad_features(features, message):
    table = simulated_games(3)[0].assign(
        gap=[1, None, 2], comma=["1,5", "2", "3,5"], stray=["1", "2", "n.a."]
    )
    with pytest.raises(TaskError, match=message) as caught:
        game_task(table, features_to_use=features)
    assert caught.value.role == "features"


def test_categories_are_encoded_as_in_training():
    table = simulated_long()
    table["grade"] = np.array(["low", "mid", "top"])[np.digitize(table.quality, [-1, 1])]
    by_hand = table.assign(mid=table.grade == "mid", top=table.grade == "top")
    model = ConditionalLogit().fit_task(choice_task(table, ["grade"]))
    oracle = ConditionalLogit().fit_task(choice_task(by_hand, ["mid", "top"]))
    assert list(model.coefficients().index) == ["grade=mid", "grade=top"]
    part = by_hand.query("grade != 'low'")
    assert_allclose(
        model.predict_proba_rows(choice_task(part, ["grade"], None)),
        oracle.predict_proba_rows(choice_task(part, ["mid", "top"], None)),
    )
    with pytest.warns(DataWarning, match="'new', unseen"):
        model.predict_task(choice_task(table.replace("low", "new"), ["grade"]))
    with pytest.raises(TaskError, match="'grade', which this task lacks"):
        model.predict_task(choice_task(table))


def test_a_decision_features_origin_does_not_matter():
    table = simulated_games(effect=1)[0]
    fits = [
        BradleyTerry().fit_task(
            game_task(table.assign(x_a=table.x_a + origin), features_to_use="x_a")
        )
        for origin in (0, 1.7e9)
    ]
    assert_allclose(*(fit.coefficients().loc["x_a"] for fit in fits), rtol=1e-4)
    assert_allclose(*(fit.leaderboard().strength for fit in fits), atol=1e-5)


@pytest.mark.parametrize("order", [1, -1])
def test_keys_with_a_column_for_each_side_go_together_in_any_order(order):
    table = pd.DataFrame({"a": ["A"], "b": ["B"], "year_a": [1], "year_b": [2]})
    secondary = pd.DataFrame({"name": list("AABB"), "year": [1, 2, 1, 2], "x": [10, 20, 30, 40]})
    link = {"name": ["a", "b"][::order], "year": ["year_a", "year_b"][::order]}
    task = PairwiseComparisonTask(table, ["a", "b"], "a", None, secondary, link, None, ["x"])
    assert task.features.alternative["x"].tolist() == [10, 40]


def test_the_main_table_gives_features_only_when_asked():
    assert not PairwiseComparisonTask(simulated_games()[0], ["a", "b"], "y", "a").features
    long = simulated_long()
    sizes = pd.DataFrame({"name": list("ABCD"), "size": [1, 2, 4, 8], "maker_id": [7, 7, 8, 9]})
    link = {"secondary_table": sizes, "secondary_to_primary_link": {"name": "alt"}}
    with pytest.warns(DataWarning, match="'maker_id' is an id"):
        assert ChoiceTask.from_long(long, "id", "alt", "chosen", **link).features.names == ["size"]
    assert not ChoiceTask.from_long(long, "id", "alt", "chosen", None, **link).features


def test_all_leaves_out_ids_and_whatever_gives_the_outcome_away():
    table, rng = simulated_games(effect=1)[0], np.random.default_rng(0)
    base = rng.poisson(20, len(table))
    table = table.assign(
        gap=4 * table.y + rng.normal(size=len(table)) * 0.8,
        hg=base + table.y,
        ag=base + 1 - table.y,
        verdict=table.y.map({1: "H", 0: "A"}),
        home_shots=base,
        number=range(len(table)),
        matchId=rng.permutation(len(table)) * 7,
    )
    with pytest.warns(DataWarning, match="gives the outcome away"):
        assert game_task(table, features_to_use="all").features.names == ["x_a", "x_b"]
    with pytest.warns(DataWarning, match="'utility' gives the outcome away"):
        task = ChoiceTask.from_long(
            simulated_long().drop(columns="liked"), "id", "alt", "chosen", "all"
        )
    assert task.features.names == ["person", "income", "price", "quality"]


def test_an_ordered_categoricals_baseline_is_its_first_level():
    table = simulated_long()
    table["size"] = pd.cut(
        table.quality, [-99, -50, -1, 1, 9], labels=["none", "small", "medium", "large"]
    )
    model = ConditionalLogit().fit_task(choice_task(table, ["size"]))
    assert list(model.coefficients().index) == ["size=medium", "size=large"]


def test_all_leaves_out_a_second_name_for_a_side():
    rng = np.random.default_rng(0)
    first = rng.integers(10, size=200)
    table = pd.DataFrame({"a": first, "b": (first + rng.integers(1, 10, size=200)) % 10})
    table = table.assign(code=first + 90, short=table.b.map("t{}".format), budget=first * 1000)
    with pytest.warns(DataWarning, match="'code' is an id of one side.*'short' is an id"):
        task = PairwiseComparisonTask(table, ["a", "b"], "a", features_to_use="all")
    assert task.features.names == ["budget"]
