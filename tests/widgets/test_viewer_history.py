"""The viewer and the builder, on strengths that move."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from benchmarks.drifting import World, dated_task
from pref_widgets import RankingViewer, TaskBuilder, charts
from pref_widgets.random_utility import BradleyTerry, DynamicBradleyTerry
from tests.widgets.pages import live, live_rows, live_text, result_of, saved, tabs
from tests.widgets.support import HOSTILE_NAMES

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")

GAMES = World(700, 9, drift=0.5).played()[0].replace({"player 1": HOSTILE_NAMES[0]})
GAMES = GAMES[(GAMES["date"] < "2014") | GAMES[["a0", "b0"]].ne("player 0").all(axis=1)]
TIMES = {
    "dates": GAMES["date"],
    "years": GAMES["date"].dt.year,
    "seasons": GAMES["date"].dt.year.map(lambda year: f"{year}-{year - 1999}"),
}


def moving(times="dates"):
    return DynamicBradleyTerry().fit_task(dated_task(GAMES.assign(date=TIMES[times])))


@pytest.mark.parametrize("times", TIMES)
def test_the_date_control_and_the_history_show_what_their_code_gives(times):
    model = moving(times)
    viewer = RankingViewer(model)
    marks = live_rows(viewer).set_index("name")["marks"]
    assert marks[marks != ""].to_dict() == {"player 0": "absent"}
    viewer.absent = False
    assert_frame_equal(result_of(viewer.code, model=model), model.leaderboard(absent=False))
    assert "player 0" not in live_rows(viewer)["name"].tolist()
    viewer.absent = True
    viewer.at, label = live(viewer, "timeline")[0]["stops"][2]
    table = result_of(viewer.code, model=model)
    assert_frame_equal(table, model.leaderboard(at=viewer.at))
    assert live_rows(viewer)["at"].tolist() == pytest.approx(table["strength"].tolist())
    assert f"As of {label}" in saved(viewer).text

    viewer.view = "history"
    assert "player 0" not in live_rows(viewer)["entity"].tolist()
    viewer.followed, viewer.scale = ["player 0", HOSTILE_NAMES[0]], "elo"
    table = result_of(viewer.code, model=model)
    assert table["entity"].unique().tolist() == viewer.followed
    for rows in live_rows(viewer), pd.DataFrame(saved(viewer).charts[0]["data"]["values"]):
        assert rows["upper"].tolist() == pytest.approx(table["upper"].tolist(), abs=1e-3)
    assert charts.history(table, scale="elo").to_dict()["layer"]


def test_a_bad_date_is_no_dead_end_and_is_not_carried_to_other_data():
    viewer = RankingViewer(moving(), at=pd.Timestamp("1990-01-01"))
    assert "before the first decision" in viewer.error
    viewer.at = pd.Timestamp("2012-05-01")
    assert (viewer.at, viewer.error) == ("2012-05-01", "")
    assert RankingViewer(moving(), like=viewer).at == "2012-05-01"
    assert RankingViewer(moving("years"), like=viewer).at is None


def test_evaluation_backtests_any_model_of_dated_games():
    model = BradleyTerry().fit_task(dated_task(GAMES))
    viewer = RankingViewer(model, view="evaluation")
    assert "history" not in tabs(viewer)
    variables = {"model": model}
    exec(viewer.code, variables)
    viewer._wait()
    assert charts.backtest(variables["backtest"]).to_dict()["layer"]
    overall = variables["backtest"]["overall"].unique()
    assert saved(viewer).tables[1]["Log loss"].tolist() == [f"{loss:.4f}" for loss in overall]
    viewer.backtest = False
    assert "backtest" not in viewer.code
    assert "new fit" not in live_text(viewer)


def test_the_builder_proposes_it_for_games_that_span_years():
    games = GAMES.rename(columns={"a0": "player_a", "b0": "player_b", "won": "player_a_won"})
    builder = TaskBuilder(games)
    assert builder.task.column_names["time"] == "date"
    assert builder.model.tags.over_time
    assert_frame_equal(
        result_of(f"{builder.code}\nmodel.history()", games=games), builder.model.history()
    )
    brief = games.assign(date=games["date"].min() + (games["date"] - games["date"].min()) / 20)
    assert not TaskBuilder(brief).model.tags.over_time


@pytest.mark.parametrize("times", ["years", "seasons"])
def test_with_no_dates_the_builder_takes_seasons(times):
    games = GAMES.rename(columns={"a0": "team1", "b0": "team2", "won": "team1_wins"})
    games["season"] = TIMES[times]
    assert TaskBuilder(games).time == "date"
    assert TaskBuilder(games.drop(columns="date")).model.tags.over_time
    weather = games.drop(columns="date").assign(season=games.index.map(lambda n: "ab"[n % 2]))
    assert TaskBuilder(weather).time is None
