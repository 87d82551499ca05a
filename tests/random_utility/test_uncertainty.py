"""Errors that suit the data, rank ranges, the centre, and the public covariance."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from pref_widgets.random_utility import BradleyTerry, ConditionalLogit, MixedLogit, PlackettLuce
from pref_widgets.random_utility.inference import covariance, ranks, uncertainty
from pref_widgets.task import DataWarning, PairwiseComparisonTask, RankingTask
from tests.preferences import choice_task, game_task, simulated_games, simulated_long

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")


def fit(table, features=False, **options):
    return BradleyTerry().fit_task(game_task(table, features, **options))


def board(model, **options):
    return model.leaderboard(**options).set_index("entity").sort_index()


def plain_games(count, entities=10, seed=0, **options):
    return simulated_games(count, entities, seed, **options)[0][["a", "b", "y"]]


def with_games(table, a, b, y):
    return pd.concat([table, pd.DataFrame({"a": a, "b": b, "y": y})], ignore_index=True)


def test_the_covariance_has_the_errors_of_every_report():
    task = choice_task(simulated_long(), ["price", "income"], groups="person")
    model = ConditionalLogit().fit_task(task)
    matrix, terms = model.covariance(), model.coefficients()
    assert list(matrix) == list(matrix.index) == [*"ABCD", *terms.index]
    assert_allclose(np.sqrt(np.diag(matrix)), [*board(model).std_error, *terms.std_error])
    against_a = matrix.loc["A", "A"] + np.diag(matrix)[:4] - 2 * matrix.loc["A"].iloc[:4]
    assert_allclose(np.sqrt(against_a), board(model, reference="A").std_error, atol=1e-7)
    draws = model.draw_params(20_000)
    assert_allclose(draws.mean(), [*board(model).strength, *terms.estimate], atol=0.01)
    assert_allclose(draws.corr(), matrix / np.outer(*[np.sqrt(np.diag(matrix))] * 2), atol=0.03)
    assert_allclose(draws.std(), np.sqrt(np.diag(matrix)), rtol=0.05)
    assert draws.equals(pickle.loads(pickle.dumps(model)).draw_params(20_000))
    assert not draws.equals(model.draw_params(20_000, random_state=1))
    with pytest.raises(ValueError, match="number of draws"):
        model.draw_params(0)


def test_parameters_that_are_missing_unidentified_or_transformed():
    table = simulated_long().eval("twice = 2 * quality")
    task = choice_task(table, ["price", "quality", "twice"])
    model = ConditionalLogit(intercepts=False).fit_task(task)
    assert np.isnan(np.diag(model.covariance())).tolist() == [False, True, True]
    assert model.draw_params(3).isna().all().tolist() == [False, True, True]
    mixed = MixedLogit({"quality": "normal"}, 32).fit_task(choice_task(table, groups="person"))
    assert (mixed.draw_params(200)["sd:quality"] >= 0).all()
    named = plain_games(200, 3).replace({"a": {0: "position"}, "b": {0: "position"}})
    named = named.astype({"a": str, "b": str})
    labels = BradleyTerry(position_effect=True).fit_task(game_task(named)).covariance().index
    assert list(labels) == ["1", "2", "position", "position (term)"]


def test_with_few_groups_intervals_p_values_and_draws_follow_students_t():
    task = game_task(plain_games(900).assign(judge=np.arange(900) % 3), groups="judge")
    model = BradleyTerry(position_effect=True).fit_task(task)
    table, term = board(model), model.coefficients().iloc[0]
    assert_allclose(table.upper - table.strength, stats.t.ppf(0.975, 2) * table.std_error)
    assert term.p_value == pytest.approx(2 * stats.t.sf(abs(term.estimate) / term.std_error, 2))
    draws = model.draw_params(20_000).iloc[:, :10]
    assert_allclose(((draws > table.lower) & (draws < table.upper)).mean(), 0.95, atol=0.01)


def test_reports_say_which_errors_the_data_call_for():
    table = plain_games(600).assign(w=np.linspace(0.5, 2, 600), judge=np.arange(600) % 12)
    table["prompt"], drawn = np.arange(600) // 20, table.assign(y=table.y.where(table.w < 1.5, 0.5))
    both_sides = pd.concat([table, table.assign(a=table.b, b=table.a, y=1 - table.y)])
    found = {
        "classical": fit(table),
        "robust to draws": fit(drawn),
        "robust to fractional outcomes": fit(table.assign(y=0.2 + 0.6 * table.y)),
        "robust to draws and sampling weights": fit(drawn, weights="w"),
        "clustered by judge (12 groups) and by prompt (30 groups)": fit(
            table, groups=["judge", "prompt"]
        ),
        "clustered by game (its two listings are one)": fit(both_sides),
    }
    for phrase, model in found.items():
        assert model.describe_errors() == model.summary().statistics["Errors"] == phrase
        assert model.leaderboard().equals(model.leaderboard(errors=phrase.split()[0]))
    assert BradleyTerry(ties="davidson").fit_task(game_task(drawn)).error_kind() == "classical"


@pytest.mark.parametrize("options", [{}, {"bootstrap": 20}], ids=["formula", "bootstrap"])
def test_the_scale_of_sampling_weights_changes_nothing(options):
    table = plain_games(2000).assign(w=np.random.default_rng(0).lognormal(0, 0.5, 2000))
    small, large = (
        board(fit(table.assign(w=table.w * scale), sampling_weights="w"), **options)
        for scale in (1e-4, 1e4)
    )
    pd.testing.assert_frame_equal(small, large, rtol=1e-5)
    assert 1 < small.std_error.mean() / board(fit(table)).std_error.mean() < 1.3


@pytest.mark.parametrize("groups", [None, "judge"])
def test_a_count_is_that_many_rows(groups):
    table = plain_games(60, 6, draws=0.3).assign(n=np.arange(60) % 3 + 1, judge=np.arange(60) // 4)
    rows = table.loc[table.index.repeat(table.n)]
    expected = board(fit(rows, groups=groups))
    pd.testing.assert_frame_equal(
        board(fit(table, weights="n", groups=groups)), expected, rtol=1e-5
    )


def test_twins_and_nested_groupings_count_once():
    table = plain_games(2000).assign(judge=np.arange(2000) // 10, city=np.arange(2000) // 100)
    both_sides = pd.concat([table, table.assign(a=table.b, b=table.a, y=1 - table.y)])
    assert_allclose(board(fit(both_sides[1:])).std_error, board(fit(table)).std_error, rtol=0.05)
    assert board(fit(table, groups=["judge", "city"])).equals(board(fit(table, groups="city")))


def test_crossed_groupings_add_up_as_cameron_gelbach_and_miller_say():
    rng, table = np.random.default_rng(0), plain_games(6000, 4)
    table = table.assign(judge=rng.integers(60, size=6000), prompt=rng.integers(40, size=6000))
    bias = rng.normal(size=60)[table.judge] + rng.normal(size=40)[table.prompt]
    table = table.assign(y=1.0 * (bias > rng.logistic(size=6000))).eval("both = 40*judge + prompt")

    def variance(groups):
        model = BradleyTerry(position_effect=True).fit_task(game_task(table, groups=groups))
        return model.coefficients().std_error.item() ** 2

    expected = variance("judge") + variance("prompt") - variance("both")
    assert variance(["judge", "prompt"]) == pytest.approx(expected)


def test_what_one_group_alone_saw_is_not_certain():
    rng = np.random.default_rng(0)
    orders = (np.linspace(1, -1, 10) - rng.gumbel(size=(300, 10))).argsort(1).tolist()
    orders[0].insert(5, 10)
    task = RankingTask(pd.DataFrame({"order": orders}), "order")
    by_pairs, exact = (board(model().fit_task(task)) for model in (BradleyTerry, PlackettLuce))
    assert 1 <= by_pairs.std_error[10] / exact.std_error[10] < 1.6
    table = simulated_long(600).eval("rare = (person == 0) * quality")
    model = ConditionalLogit().fit_task(choice_task(table, ["price", "rare"], groups="person"))
    ratio = model.coefficients().std_error / model.coefficients("classical").std_error
    assert 0.9 < ratio["rare"] < 1.5


def test_a_perfect_fit_is_not_certain():
    errors = board(fit(plain_games(6, 3).assign(y=0.5))).std_error
    assert (errors > 0.2).all()


def test_a_newcomer_blurs_neither_the_centre_nor_the_ranks_of_others():
    table = plain_games(20_000)
    before = board(fit(table))
    assert before.strength.sum() == pytest.approx(0, abs=1e-9)
    for result in (1.0, 0.5):
        after = board(fit(with_games(table, [10], [5], result)))
        assert_allclose(after[:10].iloc[:, :4], before.iloc[:, :4], atol=0.005)
        assert after.std_error[10] > 0.5
        assert (after.rank_worst - after.rank_best)[:10].max() <= 1


def test_rank_ranges_come_from_differences():
    """Two camps that met twice: each is in a sure order, though every interval is wide."""
    camp = plain_games(3000, 3)
    table = pd.concat([camp, camp.assign(a=camp.a + 3, b=camp.b + 3)])
    found = board(fit(with_games(table, [1, 1], [4, 4], [0.0, 1.0])))
    assert found.lower.max() < found.upper.min()
    assert found.rank_best.tolist() == [3, 2, 1] * 2
    assert found.rank_worst.tolist() == [6, 5, 4] * 2


def test_rank_ranges_hold_where_all_are_nearly_equal():
    rng, strengths = np.random.default_rng(0), -1e-6 * np.arange(30)
    alike, root, held = np.zeros(30, dtype=int), np.eye(30), []
    for _ in range(400):
        best, worst = ranks.rank_ranges(strengths + rng.normal(size=30), root, alike, 0.95, np.inf)
        held.append((best <= np.arange(1, 31)) & (np.arange(1, 31) <= worst))
    assert np.mean(held, axis=0).min() >= 0.93


def test_rank_ranges_from_a_sample_of_rivals_are_near_the_full_ones(monkeypatch):
    model = fit(plain_games(100_000, 400))
    full = board(model)
    monkeypatch.setattr(ranks, "_MOST_PAIRS", 0)
    sampled = board(model)
    assert not sampled.equals(full)
    assert_allclose(
        sampled[["rank_best", "rank_worst"]], full[["rank_best", "rank_worst"]], atol=12
    )


def test_groups_that_never_met_get_no_claim():
    camp = plain_games(600, 3)
    model = fit(pd.concat([camp, camp.assign(a=camp.a + 3, b=camp.b + 3)]))
    table = model.leaderboard()
    assert table[["component", "rank"]].values.tolist() == [
        [c, r] for c in (0, 1) for r in (1, 2, 3)
    ]
    assert table.rank_best.max() <= 3 < table.rank_worst.min()
    with pytest.raises(ValueError, match="links 5 with 0"):
        model.what_if([5, 0])
    assert model.what_if([5, 3]).iloc[0] > 0.6
    with pytest.warns(DataWarning, match="only within each group"):
        assert_array_equal(model.rank_entities(ascending=False), table.entity)


def test_the_bootstrap_of_an_unbeaten_record_is_no_narrower():
    model = fit(with_games(plain_games(2000), 10, [4, 5, 6], 1.0))
    with pytest.warns(DataWarning, match="keep the formula's interval: 10"):
        resampled = board(model, bootstrap=100)
    formula = board(model)
    assert resampled.loc[10].iloc[:4].equals(formula.loc[10].iloc[:4])
    assert 0 < np.abs(resampled.std_error / formula.std_error - 1)[:10].mean() < 0.1


def test_simulated_errors_on_a_ladder(monkeypatch):
    rng, first = np.random.default_rng(0), np.arange(499).repeat(10)
    second = np.minimum(first + rng.integers(1, 4, len(first)), 499)
    table = pd.DataFrame({"a": first, "b": second, "y": rng.integers(3, size=len(first)) / 2})
    exact, pairs = fit(table), (np.array([7, 250, 499]), np.array([8, 251, 0]))
    expected, differences = board(exact), exact.results_.differences(*pairs)
    monkeypatch.setattr(covariance, "MOST_ENTITIES_FOR_EXACT_ERRORS", 0)
    simulated = fit(table)
    assert_allclose(board(simulated).std_error, expected.std_error, rtol=0.04)
    assert_allclose(simulated.results_.differences(*pairs), differences, rtol=1e-4)


def test_the_short_cut_for_many_games_is_the_same_sandwich(monkeypatch):
    table = plain_games(3000, draws=0.3)
    for games in (table, table.assign(y=0.1 + 0.7 * table.y)):
        quick = board(fit(games))
        with monkeypatch.context() as patch:
            patch.setattr(uncertainty, "of_ample_games", lambda fit: None)
            pd.testing.assert_frame_equal(board(fit(games)), quick, rtol=1e-6)


@pytest.mark.reference
def test_on_crowd_votes_the_errors_are_the_bootstraps(shared):
    votes = pd.read_csv(shared / "data" / "llmfao.csv.gz").query("judge == 'crowd'")
    for groups in (None, "worker", "prompt"):
        task = PairwiseComparisonTask(votes, ["left", "right"], "winner", groups=groups)
        model = BradleyTerry().fit_task(task)
        formula, resampled = (
            model.leaderboard(scale="elo", bootstrap=rounds).std_error for rounds in (0, 100)
        )
        assert formula.median() == pytest.approx(resampled.median(), rel=0.1)
        assert groups or formula.median() == pytest.approx(20.0, abs=0.3)
