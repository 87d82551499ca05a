"""Games listed from both sides."""

import numpy as np
import pandas as pd
import pytest

from pref_widgets import TaskBuilder
from pref_widgets.evaluation import hold_out, overlap
from pref_widgets.task import PairwiseComparisonTask
from tests.preferences import game_task, simulated_games


def mirrored(n_games=300, n_entities=10, **options):
    table = simulated_games(n_games, n_entities, **options)[0].assign(game=range(n_games))
    turned = table.assign(a=table.b, b=table.a, y=1 - table.y, x_a=table.x_b, x_b=table.x_a)
    return pd.concat([table, turned], ignore_index=True)


@pytest.mark.parametrize("draws", [0, 0.3])
@pytest.mark.parametrize("kept", [1, 0.97])
@pytest.mark.parametrize(
    ("n_games", "n_entities"), [(1000, 5), (300, 20), (300, 2000), (20_000, 50)]
)
def test_twins_are_found_in_any_order_and_with_rows_missing(n_games, n_entities, kept, draws):
    table = mirrored(n_games, n_entities, draws=draws).sample(frac=kept, random_state=0)
    task = game_task(table)
    assert task.check.mirrored
    assert list(task.clusters) == ["game"]
    first, second = table[task.first_listings], table[~task.first_listings]
    first = first.set_index(task.twins[task.first_listings]).loc[task.twins[~task.first_listings]]
    assert (
        first[["a", "b", "y"]].to_numpy().tolist()
        == np.c_[second.b, second.a, 1 - second.y].tolist()
    )
    assert len(second) >= table.game.duplicated().sum()


def test_two_entities_in_adjacent_rows():
    table = mirrored(80, 2).sort_values("game", kind="stable")
    assert game_task(table).twins.tolist() == table.game.tolist()


@pytest.mark.parametrize("options", [{"time": "game"}, {"features": True}])
def test_dates_and_features_tell_a_rows_own_twin(options):
    table = mirrored().sample(frac=0.98, random_state=0)
    assert game_task(table, **options).twins.tolist() == pd.factorize(table.game)[0].tolist()


@pytest.mark.parametrize("spread", [0, 1, 3, 10, 1000])
@pytest.mark.parametrize(("n_entities", "rounds"), [(3, 30), (5, 1), (8, 1), (20, 1), (20, 5)])
def test_double_round_robins_have_none(n_entities, rounds, spread):
    rng, strengths = np.random.default_rng(0), np.linspace(-spread, spread, n_entities)
    low, high = np.triu_indices(n_entities, 1)
    a, b = np.tile(np.r_[low, high], rounds), np.tile(np.r_[high, low], rounds)
    for _ in range(5):
        won = rng.logistic(size=len(a)) < strengths[a] - strengths[b]
        assert game_task(pd.DataFrame({"a": a, "b": b, "y": won})).twins is None


def test_fixtures_still_to_play_do_not_agree_with_each_other():
    a, b = np.nonzero(1 - np.eye(20))
    goals = np.random.default_rng(0).poisson(1.5, (2, len(a))) * np.where((a + b) % 9, np.nan, 1)
    table = pd.DataFrame({"a": a, "b": b, "p": goals[0], "q": goals[1]})
    assert PairwiseComparisonTask.from_scores(table, ["a", "b"], ["p", "q"]).twins is None


def test_twins_in_a_tally():
    tally = mirrored(2000).groupby(["a", "b", "y"]).size().reset_index(name="n")
    task = game_task(tally, weights="n")
    assert (tally.groupby(task.twins).n.agg(["size", "nunique"]) == [2, 1]).all(axis=None)
    plain = simulated_games(2000, 10)[0].groupby(["a", "b", "y"]).size().reset_index(name="n")
    assert game_task(plain, weights="n").twins is None


def test_groups_that_hold_the_twins_are_enough():
    table = mirrored().eval("judge = game % 7")
    assert list(game_task(table, groups="judge").clusters) == ["judge"]
    assert list(game_task(table, groups="a").clusters) == ["a", "game"]


@pytest.mark.parametrize("groups", [None, "game", "a"])
def test_a_hold_out_keeps_twins_together(groups):
    table = mirrored(500, 400)
    task = game_task(table, groups=groups)
    train, test = hold_out(task)
    assert set(train.primary_table.game).isdisjoint(test.primary_table.game)
    assert len(test) == pytest.approx(200, abs=20)
    assert overlap(train, test) == "none"
    assert overlap(task.take(task.first_listings), task.take(~task.first_listings)) == "all"


@pytest.mark.parametrize("rows", [300, 590, 600])
def test_one_row_per_game_keeps_games_that_have_no_twin(rows):
    table = mirrored(300, 100)[:rows]
    log = pd.DataFrame({"model_a": table.a.map("T{}".format), "model_b": table.b.map("T{}".format)})
    log["winner"] = np.where(table.y, "model_a", "model_b")
    assert len(TaskBuilder(log, one_row_per_game=True).task) == 300
