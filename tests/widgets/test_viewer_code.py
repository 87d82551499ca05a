"""Every view and option: the copied code, the download, the screen and the snapshot agree."""

import io
import itertools

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pref_widgets import RankingViewer, TaskBuilder
from pref_widgets.evaluation import hold_out
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.widgets.core import to_csv
from tests.preferences import games
from tests.widgets.pages import live, live_rows, result_of, saved, tabs
from tests.widgets.support import HOSTILE_NAMES, call, screen
from tests.widgets.test_viewer import FEATURED, FITS, fitted

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")


def options(viewer, view):
    """What the browser may send on this view. A view that is missing here fails the walk."""
    names = viewer.model.entities_.map(str).tolist()
    listings = zip(["rank", "entity", "comparisons"] * 2, ["", "", "", *names[1:4]], strict=False)
    scales = itertools.cycle(["strength", "elo", "probability", "elo"])
    return {
        "leaderboard": [
            *({"sort": by, "search": text.upper(), "scale": next(scales)} for by, text in listings),
            {"sort": "entity", "search": "nobody at all"},
            {"search": "", "top": 2},
        ],
        "head_to_head": [{"selected": None}, {"selected": names[-1]}],
        "what_if": [{}, {"offer": names[:2]}, {"offer": names[2::-1]}, "features"],
        "compare": [{"selected": None}, {"selected": names[0], "opponent": names[2]}],
        "next_pairs": [{}],
        "coefficients": [{}],
        "part_worths": [{}],
        "segments": [{}],
        "evaluation": [{}],
        "tuning": [{}],
    }[view]


def every_feature_changed(viewer):
    if not (grids := live(viewer, "values")):
        return {}
    page = grids[0]

    def value(one):
        changed = one["options"][-1] if one["options"] else 1.25
        return {"entries": [[page["columns"][0], changed]]} if one["each"] else changed

    return {"feature_values": {"entries": [[one["name"], value(one)] for one in page["inputs"]]}}


def numbers(texts):
    plain = pd.Series(texts, dtype=object).str.replace("−", "-").str.replace(",", "")
    scale = np.where(plain.str.endswith("%"), 100, 1)
    return pd.to_numeric(plain.str.rstrip("%"), errors="coerce").to_numpy(float) / scale


def assert_on_screen(viewer, table):
    """`table` has the numbers that the browser got, and those that the snapshot spells out."""
    snapshot = saved(viewer)
    shown = snapshot.tables[0]
    rows = None if viewer.view in ("evaluation", "next_pairs") else live_rows(viewer)
    match viewer.view:
        case "leaderboard":
            names, values = table["entity"].map(str).tolist(), table[viewer.scale]
            np.testing.assert_allclose(rows.set_index("name")["at"][names], values, atol=1e-8)
            drawn = [row["name"] for row in snapshot.charts[0]["data"]["values"]]
            assert drawn == names[: viewer.top]
            spelt, values = shown.iloc[:, 2], values[: viewer.top]
            half_digit = {"strength": 5e-3, "elo": 0.5, "probability": 5e-4}[viewer.scale]
        case "head_to_head":
            assert rows["entity"].tolist() == table["entity"].map(str).tolist()
            np.testing.assert_allclose(rows["observed"].astype(float), table["observed"])
            spelt, values, half_digit = shown["Predicted"], table["predicted"], 5e-4
        case "what_if":
            assert rows["name"].tolist() == table["entity"].map(str).tolist()
            np.testing.assert_allclose(rows["chance"], table["probability"])
            spelt, values, half_digit = shown.iloc[:, 1], table["probability"], 5e-4
        case "part_worths" | "segments":
            (drawn,) = (
                one for one in live(viewer, "chart") if "key" in one["spec"]["data"]["values"][0]
            )
            at = sorted(row["at"] for row in drawn["spec"]["data"]["values"])
            np.testing.assert_allclose(at, sorted(table["estimate"]), atol=1e-8)
            (shown,) = (one for one in snapshot.tables if "Level" in one)
            spelt, values, half_digit = shown.iloc[:, 2], table["estimate"][: len(shown)], 5e-3
        case "coefficients":
            assert shown.iloc[:, 1:].to_numpy().tolist() == live(viewer, "intervals")[0]["cells"]
            spelt, values = shown["Estimate"], table["estimate"].where(table["lower"].notna())
            half_digit = 5e-3 * values.abs().max()
        case "evaluation":
            assert shown.to_numpy().tolist() == live(viewer, "table")[0]["cells"]
            assert shown["Model"][:-1].tolist() == table["model"].map(str).tolist()
            spelt, values, half_digit = shown["Log loss"][:-1], table["log_loss"], 5e-5
        case "compare":
            np.testing.assert_allclose(rows["at"], table["estimate"])
            spelt, values = shown.iloc[:, 1], table["estimate"]
            half_digit = 0.5 if viewer.scale == "elo" else 5e-3
        case "next_pairs":
            assert shown["First"].tolist() == table["first"].map(str).tolist()
            spelt, values, half_digit = shown["Gain"], table["gain"], 5e-3 * table["gain"].max()
        case "tuning":
            drawn = rows["score"]
            np.testing.assert_allclose(sorted(drawn), sorted(table["mean_test_score"]))
            spelt, values, half_digit = shown["Mean score"], table["mean_test_score"], 5e-5
    np.testing.assert_allclose(numbers(spelt), values.astype(float), atol=half_digit * 1.001)


def comparable(csv):
    table = pd.read_csv(io.StringIO(csv))
    return table.drop(columns=table.filter(like="_time").columns)  # Two fits take different times.


def walk(viewer, **variables):
    visited = set()
    for model_name in screen(viewer).model_names:
        viewer.set_state({"model_name": model_name})
        for view in tabs(viewer):
            viewer.set_state({"view": view, "feature_values": {"entries": []}})
            for state in options(viewer, view):
                changes = every_feature_changed(viewer) if state == "features" else state
                viewer.set_state(changes)
                assert (viewer.error, screen(viewer).page["view"]) == ("", view)
                table = result_of(viewer.code, **variables)
                downloaded = call(viewer, "csv")["result"]
                assert_frame_equal(comparable(to_csv(table)), comparable(downloaded))
                assert_on_screen(viewer, table)
            visited.add(view)
    return visited


@pytest.mark.parametrize("name", FITS)
def test_one_model(name):
    model = fitted(name)
    assert walk(RankingViewer(model), model=model) == set(FITS[name][2])


def test_models_with_different_features_and_no_task():
    models = {"plain": fitted("plain"), 2: fitted("search"), "tree": fitted("reducer")}
    assert walk(RankingViewer(models), models=models) == set(FITS["search"][2])


@pytest.mark.parametrize("name", ["fits", None])
def test_a_held_out_task_and_code_that_includes_the_fit(name):
    train, test = hold_out(FEATURED)
    data = test if name is None else train
    fits = {ties: BradleyTerry(ties=ties).fit_task(data) for ties in ("half", "davidson")}
    viewer = RankingViewer(fits, test, name=name)
    walk(viewer, test=test, **({name: fits} if name else {}))


def test_names_that_are_not_plain_text():
    names = [*HOSTILE_NAMES, *(f"Team {number}" for number in range(8))]
    pairs = itertools.combinations(names, 2)
    task = games((a, b, [0, 0.5, 1, 1][at % 4]) for at, (a, b) in enumerate(pairs))
    table = BradleyTerry(ties="davidson").fit_task(task)
    viewer = RankingViewer(table, search='"HI', sort="entity")
    assert result_of(viewer.code, table=table)["entity"].tolist() == ['say "hi"']
    for viewer.view, viewer.selected in itertools.product(["head_to_head", "what_if"], names):
        viewer.offer = [viewer.selected, "Team 7"] if viewer.selected != "Team 7" else None
        assert to_csv(result_of(viewer.code, table=table)) == call(viewer, "csv")["result"]


@pytest.mark.parametrize("models", [["davidson"], ["bradley_terry", "logistic_regression"]])
def test_under_a_builder_the_code_needs_only_the_table(models):
    random = np.random.default_rng(0)
    sides = np.array([random.choice(list("ABCDE"), 2, replace=False) for _ in range(120)])
    season = pd.DataFrame(sides, columns=["home", "away"])
    season[["home_goals", "away_goals"]] = random.poisson(1.3, (120, 2))
    viewer = TaskBuilder(season, model_names=models, split="random").fit()
    walk(viewer, season=season)


def test_the_table_follows_the_search_and_the_sort_and_names_its_scale():
    task = games([("Ulm", "bern", 1), ("bern", "Basel", 1), ("Basel", "Ulm", 0.4)] * 3)
    model = BradleyTerry().fit_task(task)
    viewer = RankingViewer(model, scale="elo", search=" B", sort="entity")
    table = pd.read_csv(io.StringIO(call(viewer, "csv")["result"]))
    assert table["entity"].tolist() == ["Basel", "bern"]
    elo = model.leaderboard(scale="elo").set_index("entity")["strength"]
    np.testing.assert_allclose(table["elo"], elo[["Basel", "bern"]])


def test_the_table_of_what_if_has_the_draw():
    viewer = RankingViewer(fitted("draws"), view="what_if")
    table = pd.read_csv(io.StringIO(call(viewer, "csv")["result"]))
    assert table["entity"][1] == "(draw)"
    assert table["probability"].sum() == pytest.approx(1)
