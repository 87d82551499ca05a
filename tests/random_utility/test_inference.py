"""Estimates and errors against choix, statsmodels and simulation."""

import choix
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.discrete.conditional_models import ConditionalLogit as OracleLogit

from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    MixedLogit,
    NestedLogit,
    PlackettLuce,
    Thurstone,
)
from pref_widgets.random_utility.inference import covariance
from pref_widgets.random_utility.solver import linear
from pref_widgets.task import ChoiceTask, RankingTask
from tests.preferences import (
    choice_task,
    game_task,
    games,
    ranking_task,
    simulated_games,
    simulated_long,
    strengths,
)


def winners_first(table):
    return [(a, b) if y else (b, a) for a, b, y in table[["a", "b", "y"]].itertuples(index=False)]


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_choix(seed):
    table, alpha = simulated_games(60, 3 + seed, seed)[0], 10.0 ** (seed - 3)
    expected = choix.opt_pairwise(3 + seed, winners_first(table), alpha=alpha, tol=1e-10)
    assert_allclose(strengths(BradleyTerry(alpha).fit_task(game_task(table))), expected, atol=1e-5)
    rankings = [
        np.random.default_rng([seed, n]).permutation(7)[: 2 + n % 5].tolist() for n in range(60)
    ]
    model = PlackettLuce().fit_task(RankingTask(pd.DataFrame({"order": rankings}), "order"))
    assert_allclose(strengths(model), choix.ilsr_rankings(7, rankings), atol=1e-5)


@pytest.mark.parametrize(("model", "link"), [(BradleyTerry, "logit"), (Thurstone, "probit")])
def test_expectation_propagation(model, link):
    table = simulated_games(60, 4)[0]
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    board = model(0.5, "EP").fit_task(game_task(table)).leaderboard().sort_values("entity")
    assert_array_equal(np.random.get_state()[1], state)  # noqa: NPY002
    mean, spread = choix.ep_pairwise(4, winners_first(table), 1.0, link)
    assert_allclose(board.strength, mean, atol=1e-3)
    assert_allclose(board.std_error, np.sqrt(spread.diagonal() - spread.mean()), atol=1e-3)
    default = model(method="EP").fit_task(game_task(table))
    assert_allclose(strengths(default), strengths(model().fit_task(game_task(table))), atol=0.2)
    with pytest.raises(ValueError, match="no features"):
        model(method="EP").fit_task(game_task(table, True))
    with pytest.raises(ValueError, match="no draws"):
        model(method="EP").fit_task(game_task(table.assign(y=0.5)))


@pytest.mark.parametrize("features", [False, True])
@pytest.mark.parametrize("errors", ["classical", "robust", "clustered"])
@pytest.mark.parametrize(("model", "oracle"), [(BradleyTerry, sm.Logit), (Thurstone, sm.Probit)])
def test_pairs_agree_with_statsmodels(model, oracle, errors, features):
    table = simulated_games(500, 5, effect=0.5)[0].assign(g=np.arange(500) // 10)
    design = np.c_[
        (np.eye(5)[table.a] - np.eye(5)[table.b])[:, 1:], np.ones(500), table.x_a - table.x_b
    ]
    options = {
        "classical": {},
        "robust": {"cov_type": "HC0"},
        "clustered": {
            "cov_type": "cluster",
            "cov_kwds": {"groups": table.g, "use_correction": False},
        },
    }
    expected = oracle(table.y, design[:, : 5 + features]).fit(disp=0, **options[errors])
    fitted = model(position_effect=True).fit_task(game_task(table, features, groups="g"))
    asked = None if errors == "clustered" else errors
    board = fitted.leaderboard(reference=0, errors=asked).sort_values("entity")[1:]
    terms = fitted.coefficients(asked)
    assert_allclose([*board.strength, *terms.estimate], expected.params, atol=1e-5)
    correction = np.sqrt(50 / 49) if errors == "clustered" else 1
    assert_allclose([*board.std_error, *terms.std_error], expected.bse * correction, atol=1e-5)
    assert fitted.log_likelihood_ == pytest.approx(expected.llf)


def test_choices_agree_with_statsmodels():
    table = simulated_long(150)
    marks = pd.get_dummies(table.alt, dtype=float)
    columns = [
        marks.iloc[:, 1:],
        marks.iloc[:, 1:].mul(table.income + 40, axis=0),
        table.price,
        marks.mul(table.quality, axis=0),
    ]
    design = np.column_stack(columns)
    expected = OracleLogit(table.chosen.astype(int), design, groups=table.id).fit(
        method="newton", disp=0
    )
    task = choice_task(table.eval("income = income + 40"), ["income", "price", "quality"])
    model = ConditionalLogit(per_alternative="quality").fit_task(task)
    board, terms = model.leaderboard(reference="A").sort_values("entity")[1:], model.coefficients()
    assert list(terms.index) == [
        "income:B",
        "income:C",
        "income:D",
        "price",
        *(f"quality:{x}" for x in "ABCD"),
    ]
    assert_allclose([*board.strength, *terms.estimate], expected.params, rtol=1e-4)
    assert_allclose([*board.std_error, *terms.std_error], expected.bse, rtol=1e-3)


def test_a_decision_that_became_several_pairs_is_one_cluster():
    table = simulated_long()
    default = BradleyTerry().fit_task(ranking_task(table))
    grouped = BradleyTerry().fit_task(ranking_task(table, groups="id"))
    assert_allclose(default.coefficients().std_error, grouped.coefficients().std_error, rtol=0.002)
    assert (
        default.coefficients().std_error > 1.05 * default.coefficients("classical").std_error
    ).all()


def test_on_pairs_the_three_logits_agree():
    task = game_task(simulated_games(effect=1, draws=0.1)[0], True, features_to_use=["x_a"])
    first, *others = (
        model().fit_task(task) for model in (BradleyTerry, ConditionalLogit, PlackettLuce)
    )
    for other in others:
        pd.testing.assert_frame_equal(other.leaderboard(), first.leaderboard(), atol=1e-6)
        pd.testing.assert_frame_equal(
            other.coefficients("robust"), first.coefficients("robust"), atol=1e-6
        )


def test_rank_ranges():
    even = BradleyTerry().fit_task(games([("A", "B", 1), ("A", "B", 0)] * 5)).leaderboard()
    assert even[["rank", "rank_best", "rank_worst"]].values.tolist() == [[1, 1, 2], [1, 1, 2]]
    clear = BradleyTerry().fit_task(games([("A", "B", 1)] * 40 + [("A", "B", 0)] * 5)).leaderboard()
    assert clear[["rank_best", "rank_worst", "comparisons"]].values.tolist() == [
        [1, 1, 45],
        [2, 2, 45],
    ]


def test_scales_and_win_matrix():
    model = BradleyTerry().fit_task(games([("A", "B", 1)] * 10 + [("A", "B", 0)]))
    elo = model.leaderboard(scale="Elo")
    assert_allclose(elo.strength, [1200, 800], atol=1e-2)
    assert_allclose(elo.upper - elo.strength, 1.959964 * elo.std_error, rtol=1e-6)
    assert_allclose(
        model.leaderboard(reference="B", scale="probability").strength, [10 / 11, 0.5], atol=1e-5
    )
    assert_allclose(model.win_matrix(), [[0.5, 10 / 11], [1 / 11, 0.5]], atol=1e-5)


@pytest.mark.parametrize("shape", [(2000, 6), (20_000, 50)], ids=["multinomial", "poisson"])
def test_bootstrap_matches_the_formula_and_is_seeded(shape):
    model = BradleyTerry().fit_task(game_task(simulated_games(*shape)[0]))
    board, formula = model.leaderboard(bootstrap=400), model.leaderboard()
    assert_allclose(board.std_error, formula.std_error, rtol=0.15)
    assert board.std_error.mean() == pytest.approx(formula.std_error.mean(), rel=0.04)
    assert_allclose(board.lower, formula.lower, atol=formula.std_error.max() * 0.6)
    assert board.equals(model.leaderboard(bootstrap=400))
    assert not board.equals(model.leaderboard(bootstrap=400, random_state=1))


def test_bootstrap_resamples_groups():
    table = simulated_games(300)[0].reset_index()
    once = BradleyTerry().fit_task(game_task(table)).leaderboard()
    copies = BradleyTerry().fit_task(game_task(pd.concat([table] * 4), groups="index"))
    assert_allclose(copies.leaderboard(bootstrap=300).std_error, once.std_error, rtol=0.2)


@pytest.mark.parametrize("errors", ["classical", "robust"])
@pytest.mark.parametrize("model", [BradleyTerry, PlackettLuce])
def test_the_paths_for_many_entities_agree_with_the_dense_ones(monkeypatch, model, errors):
    task = game_task(simulated_games(6000, 150, effect=1)[0], True)
    dense = model().fit_task(task)
    expected = [dense.leaderboard(errors=errors, reference=origin) for origin in (None, 3)]
    monkeypatch.setattr(linear, "MOST_ENTITIES_FOR_CHOLESKY", 0)
    monkeypatch.setattr(covariance, "MOST_ENTITIES_FOR_EXACT_ERRORS", 0)
    sparse = model().fit_task(task)
    assert_allclose(sparse.coefficients(errors), dense.coefficients(errors), rtol=1e-5, atol=1e-9)
    for origin, board in zip((None, 3), expected, strict=True):
        sampled = sparse.leaderboard(errors=errors, reference=origin)
        assert_allclose(sampled.strength, board.strength, atol=1e-6)
        assert_allclose(sampled.std_error, board.std_error, rtol=0.07)


def assert_recovers(model, truth):
    terms = model.coefficients().loc[list(truth)]
    assert (np.abs(terms.estimate - list(truth.values())) < 3 * terms.std_error).all(), terms
    assert (terms.std_error < 0.1).all()


def test_choice_models_recover_known_parameters():
    table, truth = simulated_long(3000), {"price": -1, "quality": 0.5}
    assert_recovers(ConditionalLogit().fit_task(choice_task(table)), truth)
    assert_recovers(PlackettLuce().fit_task(ranking_task(table)), truth)
    varied = choice_task(simulated_long(3000, spread=1), groups="person")
    assert_recovers(
        MixedLogit({"quality": "normal"}, 128).fit_task(varied), {**truth, "sd:quality": 1}
    )


def test_lognormal_and_nested_models_recover_known_parameters():
    rng, table = np.random.default_rng(0), simulated_long(4000, ragged=False)
    utility = -np.exp(0.2 + 0.6 * rng.normal(size=800))[table.person] * table.price
    utility += rng.gumbel(size=len(table))
    panel = table.assign(
        chosen=utility == utility.groupby(table.id).transform("max"), price=table.price * 10
    )
    model = MixedLogit({"price": "negative lognormal"}, 128).fit_task(
        choice_task(panel, ["price"], groups="person")
    )
    assert_recovers(model, {"price": 0.2 - np.log(10), "sd:price": 0.6})

    odds = np.exp(-table.price.to_numpy().reshape(-1, 4) / [0.5, 0.5, 1, 1])
    odds[:, :2] /= odds[:, :2].sum(axis=1, keepdims=True) ** 0.5
    picks = rng.multinomial(1, odds / odds.sum(axis=1, keepdims=True)).ravel()
    model = NestedLogit({"near": ["A", "B"]}).fit_task(
        choice_task(table.assign(chosen=picks), ["price"])
    )
    assert_recovers(model, {"price": -1, "nest:near": 0.5})


def test_game_models_recover_known_parameters():
    rng, (table, true) = np.random.default_rng(1), simulated_games(5000)
    gap = true[table.a] - true[table.b] + 0.5 * (table.x_a - table.x_b).to_numpy()
    normal = table.assign(y=gap > rng.normal(size=5000))
    assert_recovers(Thurstone().fit_task(game_task(normal, True)), {"x": 0.5})
    outcome = (np.c_[-gap / 2, np.full(5000, -0.4), gap / 2] + rng.gumbel(size=(5000, 3))).argmax(1)
    task = game_task(table.assign(y=outcome / 2), True)
    model = BradleyTerry(ties="davidson").fit_task(task)
    assert_recovers(model, {"x": 0.5, "tie": -0.4})
    draws = model.predict_draw_proba(task)
    assert draws.mean() == pytest.approx(np.mean(outcome == 1), abs=1e-6)
    assert_allclose(sum(model.predict_proba_task(task, column=["a", "b"]).values()) + draws, 1)


def test_willingness_to_pay_and_scenarios():
    table = simulated_long(1000)
    task = choice_task(table)
    model = ConditionalLogit(intercepts=False).fit_task(task)
    oracle = OracleLogit(
        table.chosen.astype(int), table[["price", "quality"]], groups=table.id
    ).fit(method="newton", disp=0)
    price, quality = oracle.params
    slopes = np.array([quality / price**2, -1 / price])
    expected = [-quality / price, np.sqrt(slopes @ oracle.cov_params() @ slopes)]
    assert_allclose(model.willingness_to_pay("price").loc["quality"].iloc[:2], expected, rtol=1e-4)
    dearer = table.assign(price=table.price + (table.alt == "A"))
    shares = model.predict_shares(task.with_feature("price", lambda price: price + 1, "A"))
    assert_allclose(shares, model.predict_shares(choice_task(dearer)))
    assert shares["A"] < model.predict_shares(task)["A"]


def test_fitted_shares_equal_observed_ones():
    table = simulated_long()
    task = ChoiceTask.from_long(table, "id", "alt", "chosen")
    observed = table.groupby("alt").chosen.sum() / len(task)
    assert_allclose(ConditionalLogit().fit_task(task).predict_shares(task), observed, atol=1e-6)
