"""The views for people who evaluate models."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pref_widgets import RankingViewer, TaskBuilder, evaluation
from pref_widgets.random_utility import BradleyTerry, DynamicBradleyTerry, Thurstone
from pref_widgets.task import PairwiseComparisonTask
from pref_widgets.widgets.core import to_csv
from tests.preferences import arena_log, arena_task
from tests.widgets.pages import Document, live, live_rows, live_text, result_of, saved, tabs
from tests.widgets.support import call, screen

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")

LOG = arena_log(1500, 6, 3, departure=0.8)[0]
LOG = LOG.assign(won=LOG["won"].where(LOG["judge"] != 2, 1))
TASK = arena_task(LOG, slices="category")
STYLE = {"len": ["len_left", "len_right"]}
OWN = {"slices", "judges", "style"}


def fit(task):
    return BradleyTerry(position_effect=False).fit_task(task)


def follow(viewer, label):
    (link,) = [one for one in live(viewer, "link") if one["label"] == label]
    viewer.set_state(link["values"])


def assert_code_gives_the_table(viewer, **variables):
    assert viewer.error == ""
    assert to_csv(result_of(viewer.code, **variables)) == call(viewer, "csv")["result"]


def test_a_view_appears_only_where_the_task_has_its_data():
    assert set(tabs(RankingViewer(fit(TASK), TASK))) >= OWN
    assert set(tabs(RankingViewer(fit(TASK)))) & OWN == {"slices"}
    bare = arena_task(LOG.rename(columns={"len_left": "goals_left", "len_right": "goals_right"}))
    assert set(tabs(RankingViewer(fit(bare), bare))) & OWN == {"judges"}
    grouped = arena_task(LOG, groups="judge", paired_features=STYLE)
    assert set(tabs(RankingViewer(fit(grouped)))) & OWN == {"judges", "style"}


def test_the_slice_menu_drives_the_leaderboard_and_the_verdict():
    model = fit(TASK)
    viewer = RankingViewer(model)
    viewer.set_state({"slice": "1"})
    assert viewer.code == "model.leaderboard(slice=1)"
    assert_frame_equal(viewer.leaderboard, model.leaderboard(slice=1))
    assert live_rows(viewer)["tier"].tolist() == viewer.leaderboard["tier"].tolist()
    best, *_, worst = viewer.leaderboard["entity"]
    viewer.set_state({"view": "compare", "selected": str(worst), "opponent": str(best)})
    assert f"{worst} is worse than {best} in 1." in saved(viewer).text
    assert_code_gives_the_table(viewer, model=model)
    assert RankingViewer(fit(arena_task(LOG)), like=viewer).slice is None
    viewer.slice = "nowhere"
    assert "no slice 'nowhere'" in viewer.error


def test_tiers_and_flags_are_in_the_saved_charts():
    viewer = RankingViewer(fit(TASK), TASK)
    tiers = viewer.leaderboard["tier"]
    expected = [f"Tier {tier}" for tier in tiers.unique()]
    assert len(expected) > 1
    for view, tags in [("leaderboard", expected), ("judges", ["favours left"])]:
        viewer.view = view
        spec = call(viewer, "chart_spec")["result"]
        assert [row["tag"] for row in spec["data"]["values"] if row["tag"]] == tags
        assert "datum.tag" in spec["layer"][-1]["mark"]["text"]["expr"]


def test_strengths_that_move_are_compared_at_the_chosen_time_and_have_next_pairs():
    model = DynamicBradleyTerry().fit_task(arena_task(LOG.assign(day=LOG.index // 100), time="day"))
    viewer = RankingViewer(model, view="compare", at=3)
    assert "as of 3" in live_text(viewer) and "at=3" in viewer.code
    assert_code_gives_the_table(viewer, model=model)
    viewer.view = "next_pairs"
    assert_code_gives_the_table(viewer, model=model)


def test_a_blank_length_is_named():
    task = arena_task(LOG.assign(len_left=LOG["len_left"].where(LOG.index != 7)))
    viewer = RankingViewer(fit(task), task, view="style")
    assert "'len_left' is missing or negative in rows 7" in viewer.error


def test_an_open_difference_says_what_would_settle_it():
    viewer = RankingViewer(fit(arena_task(LOG[:60])), view="compare")
    assert "do not separate" in live_text(viewer) and "would settle it" in live_text(viewer)


def test_leaving_out_judges_and_style_control_refit_every_view(tmp_path):
    model = fit(TASK)
    viewer = RankingViewer(model, TASK, view="judges", task_name="task")
    assert "2 (favours left)" in saved(viewer).text
    follow(viewer, "Leave out the flagged")
    trusted = evaluation.without_judges(TASK, "judge", [2])
    assert_frame_equal(viewer.leaderboard, fit(trusted).leaderboard())
    viewer.set_state({"style_control": True})
    assert_frame_equal(viewer.leaderboard, fit(evaluation.with_style(trusted, STYLE)).leaderboard())
    for view in tabs(viewer):
        viewer.view = view
        assert_code_gives_the_table(viewer, model=model, task=TASK)
        assert ("without the judge 2" in live_text(viewer)) == (view != "judges")
    report = Document(viewer.save(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "style control for len" in report.text
    result_of(report.soup.main.pre.get_text(), model=model, task=TASK)
    follow(viewer, "Use all judges")
    follow(viewer, "Turn style control off")
    assert viewer.model is model


def test_a_change_that_cannot_be_fitted_can_be_undone():
    viewer = RankingViewer(fit(TASK), TASK)
    viewer.left_out_judges = [0, 1, 2]
    assert "no decision is left" in viewer.error
    follow(viewer, "Use all judges")
    assert viewer.error == "" and len(viewer.leaderboard) == 6


def test_changes_reach_several_models_and_a_held_out_task():
    train, test = evaluation.hold_out(arena_task(LOG))
    models = {"logit": fit(train), 2: Thurstone(position_effect=False).fit_task(train)}
    settings = {"view": "evaluation", "style_control": True, "left_out_judges": [2]}
    viewer = RankingViewer(models, test, fitted_to=train, **settings)
    assert "Held out" in live_text(viewer)
    assert_code_gives_the_table(viewer, models=models, test=test, train=train)


@pytest.mark.parametrize("split", [None, "random"])
def test_under_a_builder_the_code_starts_from_the_table(split):
    log = LOG.assign(winner=LOG["won"].map({1: "left", 0: "right"})).drop(columns=["won", "gap"])
    log[["left", "right"]] = "model " + log[["left", "right"]].astype(str)
    viewer = TaskBuilder(log, split=split).fit()
    assert set(tabs(viewer)) >= OWN
    viewer.set_state({"left_out_judges": ["2"], "style_control": True})
    assert_code_gives_the_table(viewer, log=log)


def test_a_players_record_sums_over_its_line_ups():
    games = pd.DataFrame([[*"abcd", 1], [*"acbd", 0], [*"adbc", 1]] * 4, columns=[*"wxyz", "won"])
    task = PairwiseComparisonTask.from_teams(games, [["w", "x"], ["y", "z"]], "won")
    model = fit(task)
    viewer = RankingViewer(model, selected="a")
    assert screen(viewer).record["figures"] == [["won", "8"], ["drawn", "0"], ["lost", "4"]]
    met = evaluation.head_to_head(model, task, ["a", "b"]).iloc[0]
    assert (met["meetings"], met["observed"]) == (8, 0.5)
    for view in tabs(viewer):
        viewer.view = view
        assert_code_gives_the_table(viewer, model=model)
