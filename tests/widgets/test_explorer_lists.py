"""The explorer's Keep and Interactions lists, and drift in its comparison."""

import asyncio
import threading

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pref_widgets import PPSExplorer, pps
from pref_widgets.widgets import job
from tests.widgets.pages import Document, saved, saved_html
from tests.widgets.support import call, mixed_table, run_code, screen, state_json
from tests.widgets.test_long_work import until


def planted(seed=0):
    random = np.random.default_rng(seed)
    df = pd.DataFrame(random.normal(size=(800, 4)), columns=["a", "<b>", "c", "noise"])
    return df.assign(copy=2 * df["c"], y=df["a"] * df["<b>"] + 1.5 * df["c"])


def kept(explorer):
    return [one["name"] for one in screen(explorer).lists["kept"]]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"pinned": ["noise"], "dropped": ["c"], "sample": 500, "random_seed": None},
        {"columns": ["a", "c", "y"], "learner": "tree", "split": "time", "types": {"y": "numeric"}},
    ],
    ids=["default", "choices", "settings"],
)
def test_the_lists_are_those_of_the_copied_code_and_its_pipeline_step(options):
    table = planted()
    explorer = PPSExplorer(table, "y", **options)
    assert screen(explorer).lists is None  # They come after the first paint.
    copied = run_code(explorer.code, table=table)
    assert_frame_equal(explorer.selection, copied["selection"])
    assert_frame_equal(explorer.interactions, copied["interactions"])
    step = copied["selector"].fit(table.drop(columns="y"), table["y"])
    assert set(step.get_feature_names_out()) == set(explorer.features) != set()
    assert kept(explorer) == explorer.features
    keep = saved(explorer).tables[1]
    assert keep["Feature"].str.removesuffix(" (pinned)").tolist() == explorer.features
    assert keep["Running score"].iloc[-1] == f"{copied['selection']['cumulative'].max():.2f}"


def test_the_rest_follow_a_pin_or_a_drop():
    explorer = PPSExplorer(planted(), "y")
    assert explorer.features[0] == "c"
    assert "copy (repeats c)" in saved(explorer).text
    explorer.set_state({"dropped": ["c"], "pinned": ["noise"]})
    assert kept(explorer)[:2] == ["noise", "copy"]
    assert ["c", "dropped"] in screen(explorer).lists["left_out"]
    explorer.pinned = ["c"]
    assert "both pinned and dropped" in explorer.error
    explorer.set_state({"dropped": None, "target": "c"})
    assert (explorer.features, explorer.error) == (["copy"], "")


@pytest.mark.parametrize("target", ["y", "side", "third"])
def test_an_interaction_opens_its_grid_on_screen_and_in_the_report(target):
    table = planted()
    product = table["a"] * table["<b>"]
    y = {"y": table["y"], "side": product > 0, "third": pd.qcut(product, 3, labels=list("pqr"))}
    explorer = PPSExplorer(table.drop(columns="y").assign(**{target: y[target]}), target)
    assert explorer.interactions[["x1", "x2"]].to_numpy().tolist() == [["a", "<b>"]]
    report = Document(call(explorer, "report_html")["result"])
    explorer.set_state({"interaction": screen(explorer).lists["interactions"][0]["pair"]})
    spec = screen(explorer).two_way["spec"]
    assert spec in report.charts
    assert spec in saved(explorer).charts
    assert sum(cell["n_rows"] for cell in spec["data"]["values"]) == 800
    assert "<b>" not in saved_html(explorer)
    explorer.target = "c"
    assert (explorer.interaction, screen(explorer).two_way) == (None, None)


def test_any_two_columns_have_a_grid_and_a_target_without_lists_says_why():
    table = mixed_table(200).assign(empty=np.nan, wait=lambda it: it["day"] - it["day"].min())
    explorer = PPSExplorer(table, "y")
    for explorer.interaction in [("id", "day"), ("empty", "wait"), ("side", "x"), ("x", "x")]:
        assert (explorer.error, screen(explorer).two_way["pair"]) == ("", [*explorer.interaction])
        state_json(explorer)
    explorer.target = "day"
    with pytest.raises(ValueError, match="'day' cannot be predicted"):
        _ = explorer.features
    assert "cannot be predicted" in saved(explorer).text
    assert_frame_equal(run_code(explorer.code, table=table)["scores"], explorer.scores)


def test_the_lists_show_progress_and_can_be_cancelled_and_resumed(monkeypatch):
    go, select = threading.Event(), pps.JointScorer.select

    def slow(joint, k, pinned, dropped, report):
        while not go.wait(0.02):
            report(0.5)
        return select(joint, k, pinned, dropped, report)

    monkeypatch.setattr(pps.JointScorer, "select", slow)
    monkeypatch.setattr(job, "QUICK_SECONDS", 0)

    async def scenario():
        explorer = PPSExplorer(planted(), "y")
        await until(lambda: (screen(explorer).progress or {}).get("label") == "Combining features")
        assert len(explorer.scores) == 5
        call(explorer, "cancel")
        shown = screen(explorer)
        assert (shown.progress, shown.paused, shown.cancelled) == (None, True, False)
        assert "was not worked out" in saved(explorer).text
        go.set()
        call(explorer, "resume")
        await until(lambda: screen(explorer).lists is not None)
        assert (kept(explorer)[0], screen(explorer).paused) == ("c", False)

    try:
        asyncio.run(scenario())
    finally:
        go.set()


@pytest.mark.parametrize("as_values", [False, True])
def test_a_comparison_shows_drift_beside_the_change_in_score(as_values):
    train, test = planted(), planted(1).drop(columns="noise").assign(c=lambda it: it["c"] + 100)
    tables = {"train": train, "test": test}
    opening = "PPSExplorer(train, 'y', compare_with=test)"
    if as_values:
        tables |= {"y_train": train.pop("y").rename("price"), "y_test": test.pop("y").to_numpy()}
        opening = "PPSExplorer(train, y_train, compare_with=(test, y_test))"
    notebook = run_code(f"explorer = {opening}", PPSExplorer=PPSExplorer, **tables)
    explorer = notebook["explorer"]
    assert explorer.drift["x"][:2].tolist() == ["c", "noise"]
    copied = run_code(explorer.code, **tables)
    assert_frame_equal(copied["drift"], explorer.drift)
    assert_frame_equal(copied["scores"], explorer.scores)
    assert abs(explorer.scores.set_index("x")["difference"]["c"]) < 0.1
    for chart in (saved(explorer).charts[0], explorer.chart.to_dict()):
        rows = chart.get("datasets", {}).get(chart["data"].get("name")) or chart["data"]["values"]
        assert {row["feature"] for row in rows if row["drift"]} == {"c", "noise"}
    assert "Only the first table has" in Document(call(explorer, "report_html")["result"]).text


def test_the_chart_and_the_text_mark_what_could_be_chance(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")  # A narrower terminal gets a list in place of the grid.
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (40, 12))).astype(str)
    explorer = PPSExplorer(table, learner="tree")
    (chance,) = [one for one in explorer.findings if one.kind == "chance"]
    marked = [cell for cell in explorer.chart.data["values"] if cell["chance"]]
    assert {(int(cell["feature"]), int(cell["target"])) for cell in marked} == set(chance.pairs)
    assert screen(explorer).saved["text/plain"].count("?") == len(chance.pairs) + 1
    explorer.target = chance.pairs[0][1]
    assert any(cell["chance"] for cell in explorer.chart.data["values"])
    assert "could be chance" in screen(explorer).saved["text/plain"]
