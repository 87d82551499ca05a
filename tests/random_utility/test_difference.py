"""Differences and tiers."""

import numpy as np
import pandas as pd
import pytest

from pref_widgets.random_utility import BradleyTerry, Thurstone
from tests.preferences import arena_log, arena_task, games

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")


@pytest.mark.parametrize("model", [BradleyTerry(), Thurstone()])
@pytest.mark.parametrize("groups", [None, "prompt"])
def test_a_difference_follows_from_the_public_covariance(model, groups):
    model.fit_task(arena_task(arena_log(800, prompt_noise=0.7)[0], groups=groups))
    found, covariance = model.difference(2, 5), model.covariance()
    strengths = model.leaderboard().set_index("entity")["strength"]
    variance = covariance.loc[2, 2] + covariance.loc[5, 5] - 2 * covariance.loc[2, 5]
    assert found["estimate"] == pytest.approx(strengths[2] - strengths[5])
    assert found["std_error"] == pytest.approx(np.sqrt(variance))
    assert found["win_probability"] == pytest.approx(model.what_if([2, 5])[2])
    assert model.difference(2, 5, 1 - found["p_value"])[["lower", "upper"]].abs().min() < 1e-6
    elo = model.leaderboard(scale="elo").set_index("entity")["strength"]
    assert model.difference(2, 5, scale="elo")["estimate"] == pytest.approx(elo[2] - elo[5])


def test_that_many_more_comparisons_settle_it():
    def fitted(count):
        table = pd.DataFrame({"left": "a", "right": "b", "won": [1, 0], "n": [11, 9]})
        rows = table.assign(n=(table["n"] * count / 20).round())
        return BradleyTerry(position_effect=False).fit_task(arena_task(rows, weights="n"))

    needed = 100 + fitted(100).difference("a", "b")["more_comparisons"]
    assert fitted(0.85 * needed).difference("a", "b")["p_value"] > 0.05
    settled = fitted(1.15 * needed).difference("a", "b")
    assert settled["p_value"] < 0.05 and settled["more_comparisons"] == 0


def test_what_cannot_be_compared_is_refused():
    model = BradleyTerry().fit_task(games([("a", "b", 0.6), ("x", "y", 0.5)] * 3))
    for pair, message in [("ax", "No chain"), ("aa", "twice"), ("aq", "no entity 'q'")]:
        with pytest.raises(ValueError, match=message):
            model.difference(*pair)
    assert model.difference("x", "y")["more_comparisons"] == np.inf


def board(strengths, count, seed=0):
    rng, size = np.random.default_rng(seed), len(strengths)
    left = rng.integers(size, size=count)
    right = (left + rng.integers(1, size, size=count)) % size
    won = 1 * (rng.logistic(size=count) < strengths[left] - strengths[right])
    log = pd.DataFrame({"left": left, "right": right, "won": won})
    return BradleyTerry().fit_task(arena_task(log)).leaderboard()


@pytest.mark.parametrize("each", [4, 100])
def test_tiers_find_the_true_levels(each):
    table = board(np.repeat([2.0, 0, -2], each), 1000 * each)
    assert (table["tier"] == table["entity"] // each + 1).all()


def test_equal_entities_are_one_tier_however_many_pairs_there_are():
    assert sum(board(np.zeros(30), 3000, seed)["tier"].max() > 1 for seed in range(20)) <= 2
