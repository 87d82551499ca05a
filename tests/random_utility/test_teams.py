"""A side's strength is the sum of its players'."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    MaxDiff,
    NestedLogit,
    Thurstone,
)
from pref_widgets.task import DataWarning, PairwiseComparisonTask
from tests.preferences import coverage, strengths

SIDES = [["a1", "a2"], ["b1", "b2"]]


def doubles(rng, true, n_games):
    players = rng.random((n_games, len(true))).argsort(axis=1)[:, :4]
    won = rng.logistic(size=n_games) < true[players] @ [1, 1, -1, -1]
    return pd.DataFrame(players, columns=[*SIDES[0], *SIDES[1]]).assign(won=won * 1)


def as_task(table, **options):
    return PairwiseComparisonTask.from_teams(table, SIDES, "won", **options)


@pytest.mark.parametrize("model", [BradleyTerry, ConditionalLogit, MaxDiff])
def test_it_is_a_logistic_regression_on_who_played(model):
    table = doubles(np.random.default_rng(0), np.linspace(-1, 1, 8), 300)
    fitted = model(alpha=0.5).fit_task(as_task(table))
    design = np.einsum("gpe,p->ge", np.eye(8)[table.iloc[:, :4]], [1, 1, -1, -1])
    oracle = LogisticRegression(fit_intercept=False, tol=1e-10).fit(design, table.won)
    assert_allclose(strengths(fitted), oracle.coef_[0], atol=1e-4)
    chances = fitted.predict_proba_rows(as_task(table))[::2]
    assert_allclose(chances, oracle.predict_proba(design)[:, 1], atol=1e-4)
    board = fitted.leaderboard().set_index("entity").sort_index()
    assert board.comparisons.tolist() == abs(design).sum(axis=0).tolist()


def test_intervals_cover_the_truth():
    rng, covered = np.random.default_rng(0), []
    for _ in range(15):
        true = rng.normal(0, 0.8, 40)
        covered.append(coverage(BradleyTerry().fit_task(as_task(doubles(rng, true, 1500))), true))
    assert 0.93 <= np.mean(covered) <= 0.97


def test_partners_who_never_part_share_their_strength():
    table = doubles(np.random.default_rng(0), np.linspace(-1, 1, 8), 600)
    table.loc[:99, ["a1", "a2", "won"]] = [[8, 9, int(at % 5 > 0)] for at in range(100)]
    board = Thurstone(position_effect=False).fit_task(as_task(table)).leaderboard()
    board = board.set_index("entity").sort_index()
    assert board.strength[8] == pytest.approx(board.strength[9], abs=1e-6)
    assert 2 * board.std_error[0] < board.std_error[8] < 1


def test_the_worth_of_one_more_player_is_a_term():
    rng, true = np.random.default_rng(0), np.linspace(-1, 1, 12)
    table = doubles(rng, true, 3000)
    short = rng.random(3000) < 0.3
    gaps = true[table.a1] + true[table.a2] - true[table.b1] - np.where(short, -2, true[table.b2])
    table = table.assign(won=1 * (rng.logistic(size=3000) < gaps), b2=table.b2.mask(short))
    model = BradleyTerry().fit_task(as_task(table))
    assert model.coefficients().estimate["team size"] == pytest.approx(2, abs=0.2)
    assert_allclose(strengths(model), true, atol=0.25)
    assert model.what_if([(0, 11), (5,)]).iloc[0] == pytest.approx(expit(2 - true[5]), abs=0.03)


def test_clubs_that_never_meet_and_players_never_seen():
    rng = np.random.default_rng(0)
    one, other = (doubles(rng, np.zeros(6), 100) for _ in range(2))
    other.iloc[:, :4] += 6
    with pytest.warns(DataWarning, match="2 groups never meet"):
        model = BradleyTerry().fit_task(as_task(pd.concat([one, other])))
    assert model.leaderboard().component.value_counts().tolist() == [6, 6]
    with pytest.warns(DataWarning, match="Unseen in training.* 99"):
        chance = model.predict_proba_rows(as_task(one[:1].assign(a1=99, a2=0, b1=1, b2=2)))[0]
    assert chance == pytest.approx(expit(strengths(model)[:3] @ [1, -1, -1]))


def test_a_home_advantage_is_noticed_across_groups():
    table = doubles(np.random.default_rng(0), np.linspace(-1, 1, 8), 600)
    table.loc[::3, "won"] = 1
    with pytest.warns(DataWarning, match="position_effect=True"):
        BradleyTerry().fit_task(as_task(table.assign(day=table.index // 20), groups="day"))


def test_a_model_of_choices_refuses_them():
    task = as_task(doubles(np.random.default_rng(0), np.zeros(6), 50))
    with pytest.raises(ValueError, match="takes no teams"):
        NestedLogit({"low": [0, 1]}).fit_task(task)
