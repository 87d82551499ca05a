import asyncio
import io
import re
import threading

import altair as alt
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from pref_widgets import RankingViewer, evaluation
from pref_widgets.base import ClassificationReducer
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    MixedLogit,
    NestedLogit,
    PlackettLuce,
)
from pref_widgets.widgets import job
from tests.preferences import (
    choice_task,
    game_task,
    games,
    ranking_task,
    simulated_games,
    simulated_long,
)
from tests.widgets.pages import live, live_rows, live_text, saved, saved_html, tabs
from tests.widgets.support import HOSTILE_NAMES, call, run_code, screen, state_json

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")

GAMES = simulated_games(effect=1, draws=0.2)[0]
PLAIN, FEATURED = game_task(GAMES), game_task(GAMES, features=True)
LONG = simulated_long(120).assign(colour=lambda rows: np.where(rows["quality"] > 0, "red", "blue"))
LINKED = ["leaderboard", "compare", "head_to_head", "what_if"]
ALL = [*LINKED, "coefficients", "evaluation"]
OFFERS = [*ALL[:3], "part_worths", *ALL[3:]]
OF_GAMES = [*LINKED, "coefficients", "next_pairs", "evaluation"]
FITS = {
    "plain": (BradleyTerry(), PLAIN, [*LINKED, "next_pairs", "evaluation"]),
    "draws": (BradleyTerry(ties="davidson"), FEATURED, OF_GAMES),
    "search": (
        GridSearchCV(BradleyTerry(), {"alpha": [None, 1.0]}, cv=2),
        FEATURED,
        [*OF_GAMES, "tuning"],
    ),
    "nested": (
        NestedLogit({"n": ["A", "B"]}),
        choice_task(LONG, ["price", "colour", "income"]),
        OFFERS,
    ),
    "mixed": (
        MixedLogit({"price": "normal"}, draws=32),
        choice_task(LONG, groups="person"),
        OFFERS,
    ),
    "subsets": (ConditionalLogit(intercepts=False), choice_task(LONG, chosen="liked"), OFFERS),
    "rankings": (PlackettLuce(), ranking_task(LONG), OFFERS),
    "reducer": (ClassificationReducer(LogisticRegression()), PLAIN, [*LINKED[2:], "evaluation"]),
    "no chances": (ClassificationReducer(LinearSVC()), FEATURED, ["evaluation"]),
}


def fitted(name):
    model, task, _ = FITS[name]
    return model if hasattr(model, "task_") else model.fit_task(task)


@pytest.mark.parametrize("name", FITS)
def test_each_model_gets_the_views_that_apply(name):
    model = fitted(name)
    viewer = RankingViewer(model)
    assert tabs(viewer) == FITS[name][2]
    viewer.selected = model.entities_[0]
    for viewer.view in FITS[name][2]:
        assert (viewer.error, screen(viewer).page["view"]) == ("", viewer.view)
        assert not screen(viewer).page["hasChart"] or isinstance(viewer.chart, alt.LayerChart)
        assert len(pd.read_csv(io.StringIO(call(viewer, "csv")["result"]))) > 0
        state_json(viewer)
    assert (viewer.leaderboard is None) == ("leaderboard" not in FITS[name][2])
    assert viewer.model_name in saved_html(viewer)
    run_code(viewer.code, model=model)


def test_the_leaderboard_and_the_chart_follow_the_controls():
    model = fitted("plain")
    viewer = RankingViewer(model, scale="elo")
    assert_frame_equal(viewer.leaderboard, model.leaderboard(scale="elo"))
    np.testing.assert_allclose(live_rows(viewer)["at"], viewer.leaderboard["strength"], atol=1e-4)
    assert viewer.code == 'model.leaderboard(scale="elo").rename(columns={"strength": "elo"})'
    viewer.set_state({"selected": "3", "sort": "entity", "top": 2})
    assert viewer.selected == 3
    assert [row["name"] for row in viewer.chart.data["values"]] == ["0", "1"]
    viewer.search = "4"
    assert [row["name"] for row in viewer.chart.data["values"]] == ["4"]
    with pytest.raises(ValueError, match="no entity 9"):
        viewer.selected = 9


@pytest.mark.parametrize("name", ["draws", "search", "nested", "reducer"])
def test_with_no_name_the_code_includes_the_fit(name):
    model, task = fitted(name), FITS[name][1]
    found = run_code(RankingViewer(model, task, name=None, task_name="season").code, season=task)
    np.testing.assert_allclose(found["model"].predict_scores(task), model.predict_scores(task))


def test_head_to_head_says_which_entities_and_which_data_it_shows():
    task = games([(f"e{at}", f"e{at + 1}", share) for at in range(14) for share in (1, 1, 0)])
    viewer = RankingViewer(BradleyTerry().fit_task(task), task, view="head_to_head")
    assert "the share in the fitted data" in live_text(viewer)
    for selected, added in [("e11", ""), ("e14", ", and e14")]:
        viewer.selected = selected
        for shown in (live_text(viewer), saved_html(viewer)):
            assert f"These are the strongest of 15{added}." in shown


def test_unbeaten_entities_and_separate_groups_are_marked():
    task = games([("a", "b", 1), ("b", "c", 1), ("c", "b", 1), ("x", "y", 0.5)])
    viewer = RankingViewer(BradleyTerry().fit_task(task))
    marks = live_rows(viewer).set_index("name")["marks"]
    assert (marks["a"], marks["b"], marks["x"]) == ("unbeaten\ngroup 1", "group 1", "group 2")
    assert "never meet" in live_text(viewer)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_failed_fit_and_an_unidentified_term_are_named():
    viewer = RankingViewer(BradleyTerry(max_iter=1).fit_task(FEATURED))
    assert live(viewer, "notice")[0]["tone"] == "error"
    for shown in (live(viewer, "notice")[0]["text"], saved_html(viewer), repr(viewer)):
        assert "did not converge" in shown
    task = choice_task(LONG.assign(double=2 * LONG["price"]), ["price", "double", "quality"])
    viewer = RankingViewer(ConditionalLogit().fit_task(task), view="coefficients")
    assert live_rows(viewer).set_index("name")["at"].isna().to_dict() == {
        "price": True,
        "double": True,
        "quality": False,
    }
    assert "Not identified" in live_text(viewer)


def test_what_if_takes_values_as_the_browser_sends_them():
    model = fitted("nested")
    viewer = RankingViewer(model, view="what_if")
    values = [
        ["price", {"entries": [["A", 2.5]]}],
        ["colour", {"entries": [["B", "red"]]}],
        ["income", 1],
    ]
    viewer.set_state({"offer": ["B", "A"], "feature_values": {"entries": values}})
    expected = model.what_if(["B", "A"], {"price": {"A": 2.5}, "colour": {"B": "red"}, "income": 1})
    np.testing.assert_allclose(live_rows(viewer)["chance"], expected)
    inputs = {one["name"]: one for one in live(viewer, "values")[0]["inputs"]}
    assert (inputs["price"]["values"][1], inputs["colour"]["options"]) == (2.5, ["blue", "red"])


@pytest.mark.parametrize(("last", "sides"), [(0, True), (1, False)])
def test_what_if_names_no_sides_where_one_column_holds_every_winner(last, sides):
    task = games([("x", "y", 1), ("y", "x", 1), ("x", "y", last)])
    viewer = RankingViewer(BradleyTerry().fit_task(task), view="what_if")
    assert (" is a." in live_text(viewer)) == bool(live(viewer, "link")) == sides


def test_what_if_shows_a_draw():
    chances = live_rows(RankingViewer(fitted("draws"), view="what_if"))
    assert chances["name"][1] == "(draw)"
    assert chances["chance"].sum() == pytest.approx(1)


def test_models_fitted_with_different_features_are_compared_on_the_same_games():
    models = {"plain": fitted("plain"), 2: fitted("draws"), "tree": fitted("reducer")}
    viewer = RankingViewer(models, view="evaluation")
    tests = {model: cells[-1] for model, *cells in live(viewer, "table")[0]["cells"]}
    assert (tests["2"], tests["plain"]) == ("best", "< 0.001")
    assert "Not held out" in live_text(viewer)
    assert live(viewer, "section")[-1]["title"] == "Ranks under each model"
    viewer.model_name, viewer.view = "2", "leaderboard"
    assert viewer.code == "models[2].leaderboard()"
    assert viewer.model is models[2]


def test_entities_that_the_fit_never_saw():
    model = BradleyTerry().fit_task(games([("a", "b", 1), ("b", "a", 1), ("a", "b", 1)]))
    viewer = RankingViewer(model, games([("a", "new", 0), ("new", "a", 0.5)]), selected="b")
    assert (screen(viewer).record["surprises"], screen(viewer).record["title"]) == (
        None,
        "Record in the test data",
    )
    viewer.set_state({"view": "head_to_head", "selected": "new"})
    assert screen(viewer).record["figures"] == [["won", "1"], ["drawn", "1"], ["lost", "0"]]
    viewer.view = "evaluation"
    assert "Held out" in live_text(viewer)
    assert "1 entity that the fit never saw counts as average." in live_text(viewer)


def test_users_text_stays_text():
    names = ["<img src=x>", *HOSTILE_NAMES]
    task = games((a, b, 0.4) for a in names for b in names if a < b)
    viewer = RankingViewer({"<b>": BradleyTerry().fit_task(task)})
    assert "<img" not in saved_html(viewer)
    assert "<b>" not in saved_html(viewer)
    table = pd.read_csv(io.StringIO(call(viewer, "csv")["result"]))
    assert set(table["entity"]) == {*names, "'=1+1"} - {"=1+1"}


def test_ten_thousand_entities_and_a_click_that_sends_only_the_record():
    viewer = RankingViewer(BradleyTerry().fit_task(game_task(simulated_games(60_000, 10_000)[0])))
    assert len(live_rows(viewer)) == len(viewer.leaderboard) > 9990
    assert len(state_json(viewer)) < 1_000_000
    changed = []
    viewer.observe(lambda change: changed.append(change["name"]))
    viewer.selected = viewer.leaderboard["entity"].iloc[-1]
    assert set(changed) == {"selected", "_record", "_saved"}
    assert len(saved_html(viewer)) < 25_000
    viewer.view = "head_to_head"
    assert live(viewer, "matrix")[0]["names"][11:] == [str(viewer.selected)]


def test_the_leaderboard_says_what_it_leaves_out():
    train, test = evaluation.hold_out(PLAIN, 0.25)
    model = BradleyTerry().fit_task(train)
    said = f"rests on {len(train)} games. It leaves out the {len(test)} games held out"
    viewer = RankingViewer(model, test)
    for shown in (live_text(viewer), saved(viewer).text, repr(viewer)):
        assert said in shown
    for seen in (None, train, PLAIN):
        assert "held out" not in live_text(RankingViewer(model, seen))


@pytest.mark.parametrize(
    ("model", "task", "errors"),
    [
        (BradleyTerry(ties="davidson"), PLAIN, "classical"),
        (BradleyTerry(), PLAIN, "robust to draws"),
        (BradleyTerry(), ranking_task(LONG), "robust"),
        (ConditionalLogit(), choice_task(LONG, groups="person"), "clustered"),
        (BradleyTerry(method="EP"), game_task(simulated_games()[0]), "posterior"),
    ],
)
def test_the_leaderboard_says_which_errors_it_uses(model, task, errors):
    viewer = RankingViewer(model.fit_task(task))
    assert re.search(rf"Errors\W+{errors}", str(model.summary()))
    assert errors in live_text(viewer)
    assert live_text(viewer) in saved(viewer).text


def test_a_lone_model_is_titled_by_what_it_is():
    titles = [RankingViewer(fitted(name)).model_name for name in ("plain", "draws", "search")]
    assert titles == ["BradleyTerry", "Davidson", "BradleyTerry"]


def test_cancel_leaves_no_page_of_other_settings(monkeypatch):
    go_on, compare = threading.Event(), evaluation.compare
    monkeypatch.setattr(evaluation, "compare", lambda *given: go_on.wait(30) and compare(*given))
    monkeypatch.setattr(job, "QUICK_SECONDS", 0)

    async def scenario():
        viewer = RankingViewer(fitted("plain"))
        assert len(viewer.leaderboard) > 0
        viewer.view = "evaluation"
        assert "still being computed" in saved(viewer).text
        call(viewer, "cancel")
        assert (screen(viewer).page, screen(viewer).cancelled) == (None, True)
        assert "was cancelled" in saved(viewer).text
        go_on.set()
        call(viewer, "resume")
        assert "log_loss" in call(viewer, "csv")["result"]
        assert (screen(viewer).page["view"], screen(viewer).cancelled) == ("evaluation", False)

    asyncio.run(scenario())


def test_bad_arguments():
    with pytest.raises(TypeError, match="fitted model, or a dictionary of them, not a DataFrame"):
        RankingViewer(GAMES)
    with pytest.raises(NotFittedError):
        RankingViewer(BradleyTerry())
    with pytest.raises(TypeError, match="Expected a task"):
        RankingViewer(fitted("plain"), GAMES)
    with pytest.raises(ValueError, match="at least one"):
        RankingViewer({})
