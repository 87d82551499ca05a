"""Strengths that move: against a plain Gaussian process, the static model, and known truths."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from benchmarks import forecasts
from benchmarks.drifting import World, covered, dated_task
from pref_widgets.random_utility import BradleyTerry, DynamicBradleyTerry
from pref_widgets.task import DataWarning, PairwiseComparisonTask, RankingTask, TaskError

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:.*(Unseen|never meet):pref_widgets.task.DataWarning"
)

GAMES, TRUTH = World(2000, 12, home=0.4, draws=0.25).played()


def fit(games, **options):
    return DynamicBradleyTerry(**options).fit_task(dated_task(games))


def task_of(games, **options):
    return PairwiseComparisonTask(games, ["a0", "b0"], "won", "a0", **{"time": "date"} | options)


def strengths(model, **options):
    return model.leaderboard(**options).set_index("entity").sort_index()


@pytest.fixture(scope="module")
def model():
    return fit(GAMES)


def test_paths_and_bands_are_those_of_a_plain_gaussian_process():
    games = World(900, 8, years=3, drift=0.5).played(1)[0]
    games["date"] = (games["date"].dt.year - 2010) * 4 + games["date"].dt.quarter
    model = fit(games, drift=0.25, position_effect=False)
    times, n = model.times_.to_numpy(), len(model.entities_)
    start = model.results_.paths.motion.start
    walk = start + 0.25**2 * (np.minimum.outer(times, times) - times[0])
    prior = np.linalg.inv(np.kron(np.eye(n), walk))
    design, rows = np.zeros((len(games), len(prior))), np.arange(len(games))
    for side, sign in ("a0", 1), ("b0", -1):
        entities = model.entities_.get_indexer(games[side])
        design[rows, entities * len(times) + times.searchsorted(games["date"])] = sign
    mode = np.zeros(len(prior))
    for _ in range(8):
        chances = expit(design @ mode)
        covariance = np.linalg.inv(prior + design.T * chances * (1 - chances) @ design)
        mode += covariance @ (design.T @ (games["won"] - chances) - prior @ mode)
    centring = np.kron(np.eye(n) - 1 / n, np.eye(len(times)))
    errors = np.sqrt(np.diag(centring @ covariance @ centring))

    bands = model.history(times=times)
    assert np.abs((bands["strength"] - mode) / errors).max() < 0.5
    assert np.corrcoef(bands["strength"], mode)[0, 1] > 0.999
    assert_allclose((bands["upper"] - bands["strength"]) / 1.96, errors, rtol=0.1)


@pytest.mark.parametrize(
    ("world", "repeats"),
    [
        (World(2000, 20, spread=0.5, drift=0.2, home=0.4, draws=0.3), 6),
        (World(4000, 400), 1),
        (World(2500, 30, team_size=2), 4),
        (World(3000, 30, crossing=0.02), 4),
    ],
    ids=["draws", "thin", "doubles", "two leagues"],
)
def test_bands_cover_and_the_drift_is_found(world, repeats):
    fits = [(fit(games), truth) for games, truth in map(world.played, range(repeats))]
    assert 0.92 <= np.mean([covered(*one).mean() for one in fits]) <= 0.97
    assert np.mean([model.drift_ for model, _ in fits]) == pytest.approx(world.drift, rel=0.2)


@pytest.mark.parametrize("ties", ["half", "davidson"])
@pytest.mark.parametrize("drift", [0, None])
def test_with_no_drift_it_agrees_with_the_static_model(ties, drift):
    task = dated_task(World(6000, 12, drift=0, home=0.3, draws=0.2).played(2)[0])
    static = BradleyTerry(ties=ties, position_effect=True).fit_task(task)
    moving = DynamicBradleyTerry(ties, drift=drift).fit_task(task)
    ours, theirs = strengths(moving), strengths(static)
    assert ((ours["strength"] - theirs["strength"]).abs() < 0.3 * theirs["std_error"]).all()
    assert moving.drift_ == 0
    assert np.abs(moving.predict_proba_rows(task) - static.predict_proba_rows(task)).mean() < 0.01
    if drift == 0:
        assert_allclose(ours["std_error"], theirs["std_error"], rtol=0.1)
        columns = ["estimate", "std_error"]
        assert_allclose(moving.coefficients()[columns], static.coefficients()[columns], rtol=0.05)


def test_the_leaderboard_at_any_time_is_a_slice_of_the_history(model):
    columns = ["strength", "lower", "upper"]
    for at in None, "2013-03-05", pd.Timestamp("2024-01-01"):
        times = [model.times_[-1] if at is None else at]
        bands = model.history(times=times, scale="elo").set_index("entity")
        assert_allclose(strengths(model, at=at, scale="elo")[columns], bands[columns])
    own = model.history("player 3")
    played = GAMES["date"][GAMES[["a0", "b0"]].eq("player 3").any(axis=1)]
    assert list(own) == ["entity", "time", *columns]
    assert own["time"].tolist() == sorted({*played, GAMES["date"].max()})
    then = strengths(model, at=2013).loc["player 3"]
    assert then["comparisons"] == (played < "2014").sum()
    assert then["last_played"] == played[played < "2014"].max()
    lead = model.difference("player 3", "player 4", at=2013)["estimate"]
    assert lead == pytest.approx(
        then["strength"] - strengths(model, at=2013)["strength"]["player 4"]
    )
    variances = np.diag(model.covariance())[: len(model.entities_)]
    assert_allclose(variances**0.5, strengths(model)["std_error"])


def test_the_absent_are_marked_and_grow_uncertain_and_those_to_come_are_left_out():
    plays = {name: GAMES[["a0", "b0"]].eq(name).any(axis=1) for name in ("player 0", "player 1")}
    late = GAMES["date"] > "2015"
    model = fit(GAMES[~(plays["player 0"] & late) & ~(plays["player 1"] & ~late)])
    bands = model.history("player 0", times=[2015, 2017, 2019, 2030])
    assert (np.diff(bands["upper"] - bands["lower"]) > 0).all()
    assert model.absent_entities() == ["player 0"]
    assert model.leaderboard(at=2030).query("absent")["entity"].tolist() == ["player 0"]
    present = model.leaderboard(absent=False)
    assert present["entity"].tolist() == model.leaderboard().query("~absent")["entity"].tolist()
    assert present["rank"].tolist() == list(range(1, 12))
    assert present["rank_worst"].max() == 11
    with pytest.raises(ValueError, match="'player 1' has yet to play"):
        model.leaderboard(at=2012, reference="player 1")
    early = model.leaderboard(at=2012)
    assert "player 1" not in early["entity"].tolist()
    assert not early["absent"].any()
    assert early["rank"].tolist() == list(range(1, 12))
    assert early["rank_worst"].max() == 11


def test_forecasts_fade_towards_even_odds(model):
    best, *_, worst = model.leaderboard()["entity"]
    dates = pd.to_datetime(["2020-02-01", "2025-01-01", "2060-01-01"])
    fixtures = pd.DataFrame({"a0": best, "b0": worst, "won": 1, "date": dates})
    chances = model.predict_proba_rows(task_of(fixtures))[::2]
    assert (np.diff(logit(chances)) < -0.5).all()
    assert chances[-1] > 0.5
    assert model.what_if([best, worst])[best] == pytest.approx(chances[0], abs=0.002)
    close = model.what_if(model.leaderboard()["entity"][4:6].tolist(), level=0.95)
    assert (close["upper"] - close["lower"]).between(0.2, 0.6).all()


def test_newcomers_start_where_earlier_ones_did_or_where_they_are_told_to():
    rng = np.random.default_rng(0)
    joins = np.append(np.zeros(20), rng.uniform(2, 9, 60))
    truth = rng.normal(0, 0.4, 80) - 1.5 * (joins > 0)
    (a, b), date = rng.integers(80, size=(2, 12_000)), rng.uniform(0, 10, 12_000)
    games = pd.DataFrame({"a0": a, "b0": b, "date": date})
    games["won"] = rng.random(len(a)) < expit(truth[a] - truth[b])
    games = games[(a != b) & (date > joins[a]) & (date > joins[b])]
    learnt, given = fit(games), fit(games, newcomer_start=-3)
    assert learnt.newcomer_start_ == pytest.approx(-1.5, abs=0.3)
    debut = task_of(pd.DataFrame({"a0": 999, "b0": range(20), "won": 0, "date": 10.0}))
    with pytest.warns(DataWarning, match="taken as newcomers: 999"):
        chances = [one.predict_proba_rows(debut)[::2].mean() for one in (learnt, given)]
    assert chances[0] == pytest.approx(0.2, abs=0.05)
    assert given.newcomer_start_ == -3
    assert chances[1] < chances[0] - 0.03


def test_the_home_effect_is_that_of_today_and_features_have_theirs():
    rng = np.random.default_rng(0)
    games = World(20_000, 10, drift=0).played()[0]
    games["neutral"], games["a_rest"], games["b_rest"] = rng.random((3, len(games))) < 0.3
    lead = np.linspace(1.2, 0.2, len(games)) * ~games["neutral"]
    lead += 0.5 * (1 * games["a_rest"] - games["b_rest"])
    games["won"] = rng.random(len(games)) < expit(lead)
    rest = {"rest": ["a_rest", "b_rest"]}
    task = task_of(games, features_to_use=["neutral"], paired_features=rest)
    model = DynamicBradleyTerry().fit_task(task)
    misses = games["won"] - model.predict_proba_rows(task)[::2]
    assert misses.groupby([games.index // 7000, games["neutral"]]).mean().abs().max() < 0.025
    found = model.coefficients()["estimate"]
    assert_allclose(found[["position", "neutral", "rest"]], [0.25, -0.25, 0.5], atol=0.13)


def test_order_units_twins_and_copies_change_nothing(model):
    expected = strengths(model)[["strength", "std_error"]]
    mirrored = GAMES.assign(a0=GAMES["b0"], b0=GAMES["a0"], won=1 - GAMES["won"])
    seconds = GAMES.assign(date=(GAMES["date"] - GAMES["date"][0]).dt.total_seconds() + 1e9)
    for games in GAMES.sample(frac=1, random_state=0), seconds:
        assert_allclose(strengths(fit(games))[list(expected)], expected, atol=0.01)
    once, twice = (fit(it, position_effect=False) for it in (GAMES, pd.concat([GAMES, mirrored])))
    assert_allclose(strengths(twice)[list(expected)], strengths(once)[list(expected)], atol=0.02)
    assert_frame_equal(pickle.loads(pickle.dumps(model)).history(), model.history())
    given = clone(model).set_params(drift=model.drift_, half_life=model.half_life_)
    assert_allclose(
        strengths(given.fit_task(model.task_))[list(expected)], expected, atol=0.03, rtol=0.02
    )


def test_copies_within_a_group_add_no_certainty():
    games = GAMES.assign(match=range(len(GAMES)))
    once = fit(games, drift=0.3)
    copied = task_of(pd.concat([games] * 3), groups="match")
    thrice = DynamicBradleyTerry(drift=0.3).fit_task(copied)
    assert_allclose(strengths(thrice)["std_error"], strengths(once)["std_error"], rtol=0.15)


def test_a_term_on_which_groups_disagree_has_the_static_models_clustered_error():
    rng = np.random.default_rng(0)
    games = GAMES.assign(judge=rng.integers(60, size=len(GAMES)))
    games["a_length"], games["b_length"] = rng.normal(size=(2, len(games)))
    leads = rng.normal(0.3, 0.8, 60)[games["judge"]] * (games["a_length"] - games["b_length"])
    games["won"] = rng.random(len(games)) < expit(leads)
    task = task_of(games, groups="judge", paired_features={"length": ["a_length", "b_length"]})
    moving, fixed = (
        it(position_effect=False).fit_task(task).coefficients()["std_error"]
        for it in (DynamicBradleyTerry, BradleyTerry)
    )
    assert_allclose(moving, fixed, rtol=0.1)


def test_races_by_season():
    rng = np.random.default_rng(0)
    seasons = np.repeat(["2019-20", "2020-21", "2021-22"], 40)
    form = np.outer(np.repeat([1, 0, -1], 40), [2, 1, 0, -1, -2])
    orders = np.array(list("abcde"))[np.argsort(-form - rng.gumbel(size=form.shape))]
    races = pd.DataFrame({"order": orders.tolist(), "season": seasons})
    model = DynamicBradleyTerry().fit_task(RankingTask(races, "order", time="season"))
    assert model.leaderboard()["entity"].tolist() == list("edcba")
    assert model.leaderboard(at="2019-20")["entity"].tolist() == list("abcde")
    assert model.history("a")["time"].tolist() == sorted(set(seasons))
    assert model.what_if(list("ace")).idxmax() == "e"


@pytest.mark.parametrize("rows", [1, 2, 7])
@pytest.mark.parametrize("one_day", [False, True])
def test_a_few_games_give_finite_answers(rows, one_day):
    games = GAMES[:rows].assign(a0="x", b0="y", date=0 if one_day else range(rows))
    model = fit(games)
    assert np.isfinite(model.history()[["lower", "upper"]]).all(axis=None)
    assert np.isfinite(model.leaderboard()["std_error"]).all()
    assert "Dynamic" in str(model.summary())


def test_bad_input_is_named(model):
    with pytest.raises(TaskError, match=r"needs times.*time="):
        DynamicBradleyTerry().fit_task(task_of(GAMES, time=None))
    with pytest.raises(NotFittedError):
        DynamicBradleyTerry().history()
    for name, value in ("drift", -1), ("half_life", 0), ("newcomer_start", "low"):
        with pytest.raises(ValueError, match=name):
            fit(GAMES, **{name: value})
    with pytest.raises(ValueError, match="before the first decision"):
        model.leaderboard(at="1999-01-01")
    with pytest.raises(TaskError, match="Expected a date"):
        model.leaderboard(at="soon")
    with pytest.raises(ValueError, match="no entity 'player 33'"):
        model.history(["player 33"])
    sliced = task_of(GAMES.assign(cup=GAMES.index % 2), slices="cup")
    with pytest.raises(ValueError, match="does not fit strengths by slice"):
        DynamicBradleyTerry().fit_task(sliced).leaderboard(slice=1)
    with pytest.raises(ValueError, match="take no bootstrap"):
        model.leaderboard(bootstrap=10)
    with pytest.raises(TaskError, match="times are dates, but these are numbers"):
        model.predict_task(task_of(GAMES.assign(date=1)))
    with pytest.raises(ValueError, match="fit DynamicBradleyTerry"):
        BradleyTerry(position_effect=True).fit_task(model.task_).leaderboard(at=2015)


@pytest.mark.parametrize(
    ("sport", "since", "most"),
    [
        ("bundesliga", "1963", 0.002),
        pytest.param("internationals", "2010", -0.007, marks=pytest.mark.reference),
    ],
)
def test_forecasts_keep_up_with_the_best_elo(sport, since, most):
    games = forecasts.SPORTS[sport]().query("date > @since").reset_index(drop=True)
    ours, elo = (
        forecasts.log_loss(games, it(games)) for it in (forecasts.ours, forecasts.every_elo)
    )
    assert ours - elo < most
