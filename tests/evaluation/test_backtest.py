import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.special import expit

from benchmarks.drifting import World, dated_task
from pref_widgets.evaluation import backtest, compare
from pref_widgets.random_utility import BradleyTerry, DynamicBradleyTerry, PlackettLuce
from pref_widgets.task import PairwiseComparisonTask, RankingTask, TaskError

pytestmark = pytest.mark.filterwarnings("error")

GAMES = World(1500, 10, drift=0.6, home=0.3, draws=0.2).played()[0]
MODELS = {"moving": DynamicBradleyTerry(), "fixed": BradleyTerry(position_effect=True)}


@pytest.fixture(scope="module")
def table():
    return backtest(MODELS, dated_task(GAMES), 4)


def test_each_period_is_forecast_from_a_fit_to_those_before(table):
    assert table["model"].tolist() == ["moving"] * 4 + ["fixed"] * 4 + ["Elo"] * 4
    assert (table["end"] - table["start"]).dt.days.between(150, 183).all()
    task, row = dated_task(GAMES), table.iloc[1]
    model = DynamicBradleyTerry().fit_task(task.take(GAMES["date"] < row["start"]))
    test = task.take(GAMES["date"].between(row["start"], row["end"]))
    scores = compare({"moving": model}, test).iloc[0]
    assert_allclose([row["log_loss"], row["accuracy"]], scores[["log_loss", "accuracy"]])
    assert row["decisions"] == len(test)
    moving = table[:4]
    assert_allclose(moving["overall"], np.average(moving["log_loss"], weights=moving["decisions"]))
    assert table["overall"][0] < table["overall"][4]
    assert not hasattr(MODELS["moving"], "task_")


def test_no_later_game_reaches_an_earlier_forecast(table):
    games, later = GAMES.copy(), GAMES["date"] >= table["start"][2]
    games.loc[later, "won"] = 1 - games["won"]
    games.loc[later & (games["a0"] == "player 0"), "a0"] = "a newcomer"
    changed = backtest(MODELS, dated_task(games), 4)
    early, columns = table["period"] <= 2, list(table.columns.drop("overall"))
    assert_frame_equal(changed.loc[early, columns], table.loc[early, columns], check_exact=True)
    assert (changed["log_loss"] != table["log_loss"])[~early].all()


def test_elo_is_the_plain_one_that_did_best_until_then(table):
    past, runs = GAMES["date"] < table["start"][3], []
    for k in 10, 20, 40:
        rating, home, loss = dict.fromkeys(GAMES["a0"], 0.0), 0.0, 0.0
        for a, b, won in GAMES.loc[past, ["a0", "b0", "won"]].to_numpy():
            chance = expit(rating[a] - rating[b] + home)
            loss -= won * np.log(chance) + (1 - won) * np.log(1 - chance)
            rating[a] += k * np.log(10) / 400 * (won - chance)
            rating[b] -= k * np.log(10) / 400 * (won - chance)
            home += 0.005 * (won - chance)
        test = GAMES[~past]
        runs.append((loss, expit(test["a0"].map(rating) - test["b0"].map(rating) + home)))
    chances, won = min(runs)[1], test["won"]
    expected = -np.mean(won * np.log(chances) + (1 - won) * np.log(1 - chances))
    assert table["log_loss"].iloc[-1] == pytest.approx(expected)


def test_teams_rankings_and_seasons():
    doubles = dated_task(World(1500, 12, team_size=2).played()[0])
    found = backtest([DynamicBradleyTerry()], doubles, 2, length="400D")
    assert (found["overall"] < 0.6).all()
    noise = np.random.default_rng(0).gumbel(size=(90, 4))
    orders = np.argsort(np.arange(4) - noise).tolist()
    races = pd.DataFrame({"order": orders, "season": ["2019-20", "2020-21", "2021-22"] * 30})
    found = backtest(PlackettLuce(), RankingTask(races, "order", time="season"))
    assert found["start"].tolist() == ["2020-21", "2021-22"] * 2
    assert (found["accuracy"] > 0.5).all()


def test_what_cannot_be_backtested_is_refused():
    task = dated_task(GAMES)
    with pytest.raises(TaskError, match="needs times"):
        backtest(MODELS, PairwiseComparisonTask(GAMES, ["a0", "b0"], "won", "a0"))
    with pytest.raises(TaskError, match="only one"):
        backtest(MODELS, dated_task(GAMES.assign(date=1)))
    with pytest.raises(TypeError, match="takes models"):
        backtest(BradleyTerry, task)
    for options in {"periods": 0}, {"length": 30}, {"length": "9999D"}:
        with pytest.raises(ValueError, match=r"periods|length"):
            backtest(MODELS, task, **options)
