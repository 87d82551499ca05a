"""The routes for large data give what the plain ones do."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.sparse.linalg import spsolve

from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility import BradleyTerry, Thurstone
from pref_widgets.random_utility.likelihoods import Curvature, Gram, Laplacian, reductions
from pref_widgets.random_utility.solver import solver_for
from tests.preferences import game_task, ranking_task, simulated_long, strengths


class Counting(Laplacian):
    products = 0

    def dot(self, columns):
        self.products += 1
        return super().dot(columns)


@pytest.mark.parametrize(("reach", "shortcuts", "most"), [(3, 0, 40), (1, 0, 40), (3, 300, 300)])
def test_a_ladder_takes_few_steps_of_conjugate_gradients(reach, shortcuts, most):
    rng, n = np.random.default_rng(0), 20_000
    names, first = rng.permutation(n), np.arange(n - reach).repeat(5)
    ends = np.array([first, first + 1 + np.arange(len(first)) % reach])
    ends = np.hstack([ends, rng.choice(n, (2, shortcuts), replace=False)])
    games = Counting(n, *names[ends], np.ones(ends.shape[1]))
    matrix = Curvature(games, np.empty((n, 0)), np.empty((0, 0)), ridge=1e-9)
    right = np.linspace(-1, 1, n)[np.argsort(names)]
    exact = spsolve((games.sparse() + 1e-9 * sparse.eye_array(n)).tocsc(), right)
    assert_allclose(solver_for(matrix, 1e-8)(right), exact, atol=1e-4 * exact.max())
    assert games.products < most


def test_a_prior_on_steps_is_its_own_preconditioner():
    rng, n = np.random.default_rng(0), 2000
    games = Counting(n, rng.integers(n // 2, size=n), rng.integers(n // 2, n, n), np.ones(n))
    steps = Gram(sparse.csr_array(sparse.eye_array(n) - sparse.eye_array(n, k=1)), np.full(n, 1e4))
    matrix, right = Curvature(games, np.empty((n, 0)), np.empty((0, 0))).plus(steps), rng.random(n)
    solution = solver_for(matrix, 1e-8)(right)
    assert games.products < 30
    assert_allclose(matrix.dot(solution[:, None])[:, 0], right, atol=1e-5)


def test_the_default_does_not_flatten_a_long_ladder():
    first = np.arange(5000).repeat(12)
    table = pd.DataFrame({"a": first, "b": first + 1, "y": [1, 1, 0] * 20_000})
    assert_allclose(-np.diff(strengths(BradleyTerry().fit_task(game_task(table)))), np.log(2), 1e-3)


@pytest.mark.parametrize("features", [[], ["price"]])
@pytest.mark.parametrize("model", [BradleyTerry, Thurstone])
def test_pairs_in_blocks_give_the_same_fit(model, features, monkeypatch):
    task = ranking_task(simulated_long(60, 6).eval("w = id % 3 + 1"), features, weights="w")

    def results():
        fitted = model().fit_task(task)
        methods = ("Luce", "independent transitive")
        scores = [fitted.predict_scores(task, method) for method in methods]
        return np.concatenate([*scores, fitted.leaderboard().std_error, [fitted.log_likelihood_]])

    at_once = results()
    monkeypatch.setattr(reductions, "_PAIRS_HELD_AT_ONCE", 0)
    monkeypatch.setattr(reductions, "_PAIRS_HELD_PER_ROW", 0)
    monkeypatch.setattr(PosetVector.pair_blocks, "__defaults__", (100,))
    assert_allclose(results(), at_once, atol=1e-6)
