"""Each widget says when it is stale, keeps its settings on Refresh, and has a way out of errors."""

from playwright.sync_api import expect

from tests.browser.hosts import wait_for
from tests.browser.test_builder import pick, press
from tests.widgets.test_following import NOTEBOOK

WIDGETS = """
import ipywidgets
from pref_widgets import PPSExplorer

model = BradleyTerry().fit_task(as_task(games))
button = ipywidgets.Button(description="Next season")
button.on_click(lambda _: globals().update(games=league(2)[:120]))
display(button, RankingViewer(model), PPSExplorer(games, "home_goals"), TaskBuilder(games))
"""
# The forest would outlast the test's patience.
SLOW_TREES = """
import threading
from sklearn.tree import DecisionTreeClassifier

def _fit(tree, *args, grow=DecisionTreeClassifier._fit, **options):
    time.sleep(0.8)
    return grow(tree, *args, **options)

DecisionTreeClassifier._fit = _fit
"""
WORKING_THREADS = "sum(thread.name == 'pref_widgets' for thread in threading.enumerate())"


def test_all_three_widgets_follow_cells_callbacks_and_a_running_cell(lab):
    lab.page.set_viewport_size({"width": 1400, "height": 2600})
    lab.run_notebook(NOTEBOOK, WIDGETS)
    explorer, builder = lab.widget("pps-explorer"), lab.widget("task-builder")
    viewer = lab.page.get_by_test_id("ranking-viewer").first
    result = builder.get_by_test_id("ranking-viewer")
    builder.get_by_label("Davidson", exact=True).check()
    press(builder, "Fit")
    for shown in (viewer, result):
        press(shown, "Elo")
    expect(lab.page.get_by_test_id("stale")).to_have_count(0)

    lab.page.get_by_role("button", name="Next season").click()
    expect(builder).to_contain_text("The result below is from earlier settings or data.")
    for shown in (explorer, builder):
        expect(shown.get_by_test_id("stale")).to_contain_text("games has been replaced")
        shown.get_by_role("button", name="Refresh").dblclick()
        expect(shown).to_contain_text("120 rows")
    expect(explorer.get_by_test_id("bars")).to_contain_text("away_goals")
    expect(result).to_contain_text("2 models")
    expect(result).to_contain_text("120 decisions")
    expect(result.get_by_role("button", name="Elo")).to_have_attribute("aria-pressed", "true")
    expect(lab.page.get_by_test_id("stale")).to_have_count(0)

    flag = lab.server.notebooks / "following.flag"
    flag.touch()
    lab.run_cell(
        "import os, time\nmodel.fit_task(as_task(league(3, 'uvw')))\nlater = budgets.copy()\n"
        f"games.columns = [*games.columns[:-1], 'wet']\n"
        f"while os.path.exists({str(flag)!r}): time.sleep(0.05)",
        wait=False,
    )
    expect(viewer.get_by_test_id("stale")).to_contain_text("model has been refitted")
    for shown in (explorer, builder):
        expect(shown.get_by_test_id("stale")).to_contain_text("games has other columns")
    expect(builder.get_by_test_id("secondary")).to_contain_text("later")
    press(viewer, "Refresh")
    flag.unlink()
    expect(viewer).to_contain_text("3 entities")
    expect(viewer.get_by_role("button", name="Elo")).to_have_attribute("aria-pressed", "true")

    press(builder, "Refresh")
    expect(builder.get_by_test_id("features")).to_contain_text("wet")
    lab.run_cell("budgets = budgets[1:]")
    secondary = builder.get_by_test_id("secondary")
    secondary.get_by_role("combobox", name="Secondary table").select_option(label="budgets")
    builder.get_by_test_id("features").get_by_label("budget").check()
    expect(builder.get_by_role("button", name="Fit", exact=True)).to_be_disabled()
    secondary.get_by_label("Leave out rows").check()
    expect(builder.get_by_test_id("preview")).to_contain_text("has no row for club='a', season=0")
    pick(builder, "First side", "away")
    pick(builder, "Second side", "home")
    expect(builder.get_by_test_id("reading")).to_contain_text("As you set it.")

    press(builder, "Show code")
    expect(builder.locator("pre")).to_contain_text('["away", "home"]')
    lab.run_cell(builder.locator("pre").inner_text())
    assert lab.value("len(model.entities_), model_2.task_.features.names") == (3, ["budget"])
    expect(builder.locator("pre")).to_contain_text("model_3 = ")

    lab.run_cell(SLOW_TREES)
    builder.get_by_label("Random forest").check()
    press(builder, "Fit")
    expect(builder.get_by_test_id("progress")).to_contain_text("Fitting Random forest")
    press(builder, "Cancel")
    expect(builder.get_by_role("button", name="Fit", exact=True)).to_be_enabled()
    wait_for(lambda: lab.value(WORKING_THREADS) == 0, "the fit to stop")
    lab.assert_quiet()
