"""What is on screen is what is saved, exported and reported."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

from pref_widgets.charts.spec import COLOURS
from tests.browser.hosts import Complaints, wait_for
from tests.browser.lab import NOTEBOOK, write_notebook
from tests.browser.test_builder import pick, press
from tests.browser.test_explorer import cell
from tests.widgets.pages import Document

SETUP = """
import ipywidgets, numpy as np, pandas as pd
from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder

rng = np.random.default_rng(0)
teams = np.array(["<img src=x onerror=alert(1)>", "Ajax", "Bari", "Cork"])
home = rng.integers(4, size=200)
away = (home + rng.integers(1, 4, size=200)) % 4
games = pd.DataFrame({"home": teams[home], "away": teams[away]})
games["home_goals"], games["away_goals"] = rng.poisson(0.6 + np.array([home, away]) / 2)
"""
WIDGETS = [
    "explorer = PPSExplorer(games)\nexplorer",
    "builder = TaskBuilder(games, model_names=['davidson'], tune=True, split='random')\nbuilder",
    "search = TaskBuilder(games, model_names=['davidson'], tune=True).model\n"
    "viewer = RankingViewer(search)\nviewer",
]
# For each view, words that only it has.
VIEWS = {
    "Head to head": "A dot that stands out",
    "What if": "Chance of winning",
    "Coefficients": "Two equal sides draw",
    "Tuning": "folds either way",
    "Leaderboard": "An average entity is at",
    "Evaluation": "Blind guess",
}
# For each view, where a row of its table is on screen.
ON_SCREEN = {
    "Head to head": lambda panel, row: panel.get_by_label(
        f"{row.entity} against {row.opponent}: {row.predicted:.0%}"
    ),
    "What if": lambda panel, row: panel.get_by_label(f"{row.entity}: {row.probability:.1%}"),
    "Coefficients": lambda panel, row: panel.get_by_text(f"{row.estimate:.3g}".replace("-", "−")),
    "Tuning": lambda panel, row: panel.get_by_label(f"value: {row.alpha}"),
    "Leaderboard": lambda panel, row: panel.get_by_label(f"{row.entity}: {row.elo:.0f}"),
    "Evaluation": lambda panel, row: panel.get_by_text(f"{row.log_loss:.4f}"),
}
MARK = "Still view"


def outputs(lab):
    """The HTML of each output, as a save would write it now."""
    cells = lab.page.evaluate(f"{NOTEBOOK}.model.toJSON()")["cells"]
    return ["".join(out["data"]["text/html"]) for one in cells[1:4] for out in one["outputs"]]


def open_and_see_saved(lab, scope, view, output):
    scope.get_by_role("tab", name=view).click()
    expect(scope.get_by_role("tabpanel")).to_contain_text(VIEWS[view])
    wait_for(lambda: VIEWS[view] in outputs(lab)[output], f"{view} to be saved")


def expect_still_views(scope, words):
    stills = scope.locator(".pw-still:visible")
    expect(stills).to_contain_text(words)
    for still in stills.all():
        expect(still).to_contain_text(MARK)
        expect(still.locator("[data-chart] svg [role=graphics-symbol]").first).to_be_attached()
    expect(scope.locator(".pw-root:visible")).to_have_count(0)


def keep_keys(lab, explorer, builder, viewer):
    """In JupyterLab, m makes a cell Markdown, x cuts it, and the arrows leave it."""
    menus = (
        explorer.get_by_label("Order"),
        builder.get_by_label("Share"),
        viewer.get_by_label("Sort"),
    )
    others = builder.get_by_label("Thurstone"), viewer.get_by_role("tab", name="Leaderboard")
    for control in (*menus, *others):
        control.focus()
        for key in ("m", "x", "d", "d", "ArrowDown"):
            lab.page.keyboard.press(key)
        expect(control).to_be_focused()
    chosen = "explorer.order, builder.test_share, viewer.sort"
    wait_for(lambda: lab.value(chosen) == ("strength", 0.25, "entity"), "the menus' next options")
    assert lab.page.evaluate(f"{NOTEBOOK}.content.widgets.map(c => c.model.type)") == ["code"] * 5


def sort_in_notebook_7(lab, name):
    """Unlike JupyterLab, it reads its shortcuts before a key reaches the control."""
    with lab.context.new_page() as window:
        window.set_viewport_size(lab.page.viewport_size)
        window.goto(f"{lab.server.url}/notebooks/{name}")
        menu = window.get_by_label("Sort")
        expect(menu).to_have_value("1")
        for key in ("m", "x", "ArrowDown"):
            menu.press(key)
        wait_for(lambda: lab.value("viewer.sort") == "comparisons", "the menu's next option")


def test_work_after_a_reload_is_saved_and_outlasts_the_kernel(lab):
    lab.page.set_viewport_size({"width": 1400, "height": 4200})
    name = lab.run_notebook(SETUP, *WIDGETS, "ipywidgets.VBox([PPSExplorer(games, 'away')])")
    lab.reload()
    explorer, builder, viewer = (lab.page.locator(".jp-Cell").nth(at) for at in (1, 2, 3))
    keep_keys(lab, explorer, builder, viewer)
    sort_in_notebook_7(lab, name)
    expect(viewer.get_by_label("Sort")).to_have_value("2")

    press(explorer, "Target")
    cell(explorer, "away", "away_goals").click()
    expect(explorer.get_by_test_id("pair")).to_be_visible()
    assert len(Document(outputs(lab)[0]).charts) == 2
    press(builder, "Fit")
    for at, scope in ((1, builder), (2, viewer)):
        open_and_see_saved(lab, scope, "Evaluation", at)
    wait_for(lambda: all('<img alt="Chart"' in html for html in outputs(lab)), "the pictures")
    builder.get_by_role("tab", name="Evaluation").press("Control+s")
    file = lab.server.notebooks / name
    wait_for(lambda: file.read_text(encoding="utf-8").count("Blind guess") >= 4, "the save")

    shown = ["Predictive power for away_goals", "Held out", "Not held out"]
    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect_still_views(lab.page, [*shown, "Predictive power for away"])

    # A copy whose outputs have been touched is not trusted.
    notebook = nbformat.read(file, as_version=4)
    notebook.cells[1].outputs[0].data["text/plain"] += " "
    nbformat.write(notebook, file.with_stem(f"{file.stem}-sent"))
    lab.open(f"{file.stem}-sent.ipynb")
    stills = lab.page.locator(".pw-still:visible")
    expect(stills).to_contain_text(shown)
    for still in stills.all():
        expect(still.get_by_role("img", name="Chart").first).to_be_visible()
        expect(still.locator("table").first).to_be_visible()
    lab.trust_notebook()
    expect_still_views(lab.page, shown)
    assert lab.complaints.outside_requests == []


def copied_result(lab, viewer):
    """The CSV of the copied code's result, from a namespace that has only the user's table."""
    viewer.get_by_role("button", name="Cop").click()
    code = lab.page.evaluate("navigator.clipboard.readText()")
    return pd.read_csv(
        io.StringIO(lab.value(f"result_of({code!r}, games=games).to_csv(index=False)"))
    )


def test_every_view_is_saved_downloaded_and_copied_until_the_kernel_is_shut_down(lab):
    # First on the path, since an installed package may bring a `tests` of its own.
    root = str(Path(__file__).parents[2])
    helper = f"import sys\nsys.path.insert(0, {root!r})\nfrom tests.widgets.pages import result_of"
    lab.run_notebook(SETUP + helper, WIDGETS[1])
    builder = lab.widget("task-builder")
    press(builder, "Fit")
    viewer = builder.get_by_test_id("ranking-viewer")
    press(viewer, "Elo")
    pick(viewer, "Sort", "By name")
    viewer.get_by_label("Search entities").fill("R")
    wait_for(lambda: lab.value("builder.viewer.search") == "R", "the search")
    panel = viewer.get_by_role("tabpanel")
    for view in VIEWS:
        open_and_see_saved(lab, viewer, view, 0)
        table = pd.read_csv(io.StringIO(lab.download(viewer.get_by_label("Table", exact=True))))
        fixed = [name for name in table if not name.endswith("_time")]
        pd.testing.assert_frame_equal(copied_result(lab, viewer)[fixed], table[fixed])
        for row in table.itertuples():
            expect(ON_SCREEN[view](panel, row).first).to_be_attached()
        if view == "Leaderboard":
            assert panel.locator("button .pw-clip").all_inner_texts() == table["entity"].tolist()
    report = Document(lab.download(builder.get_by_role("button", name="Report").first))
    assert "It leaves out the 40 games held out" in report.text
    lab.assert_quiet()

    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    expect_still_views(lab.page, ["Blind guess"])


def test_format_2_opens_with_its_charts(lab):
    """saved/format-2.ipynb was saved by JupyterLab. It must open in every later release."""
    shutil.copy(Path(__file__).parent / "saved/format-2.ipynb", lab.server.notebooks)
    lab.page.set_viewport_size({"width": 1400, "height": 4200})
    lab.set_theme("dark")
    lab.open("format-2.ipynb")
    lab.trust_notebook()
    expect_still_views(lab.page, ["Predictive power", "Task builder", "Leaderboard"])
    dot = lab.page.locator(".pw-still .mark-symbol.role-mark path").last
    expect(dot).to_have_attribute("fill", COLOURS["accent"][1])
    assert not lab.page.evaluate(f"{NOTEBOOK}.model.dirty")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The folder of a notebook that nbconvert has run, which also saved three reports."""
    folder = tmp_path_factory.mktemp("export")
    no_moment = "import pref_widgets.widgets.job as job\njob.QUICK_SECONDS = 0"
    later = "explorer.target = 'home_goals'\nbuilder.fit().view = 'evaluation'"
    reports = "for name in ('explorer', 'builder', 'viewer'): globals()[name].save(name + '.html')"
    write_notebook(folder / "notebook.ipynb", SETUP + no_moment, *WIDGETS, later, reports)
    command = [sys.executable, "-m", "nbconvert", "--to", "html", "--execute", "notebook.ipynb"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def test_an_export_shows_the_finished_charts_offline(browser, exported):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((exported / "notebook.html").as_uri())
        expect_still_views(page, ["Predictive power for home_goals", "Blind guess", "Leaderboard"])
        expect(page.locator(".pw-still").first).to_contain_text("Findings")


@pytest.mark.parametrize("name", ["explorer", "builder", "viewer"])
def test_a_report_works_offline_on_a_phone_and_in_print(browser, exported, name):
    with browser.new_context(offline=True, viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        complaints = Complaints(page)
        page.goto((exported / f"{name}.html").as_uri())
        charts = page.locator("[data-chart]")
        expect(charts.locator("svg:has([role=graphics-symbol])")).to_have_count(charts.count())
        marks = charts.first.locator(".role-mark path[role=graphics-symbol]")
        marks.and_(page.get_by_label("home → " if name == "explorer" else "<img")).first.hover()
        expect(page.locator(".vg-tooltip")).to_contain_text(
            "home" if name == "explorer" else "<img"
        )
        for medium in ("screen", "print"):
            page.emulate_media(media=medium)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            expect(charts.first.locator("svg")).to_be_visible()
        assert page.locator("img").count() == 0
        assert (complaints.errors, complaints.outside_requests) == ([], [page.url])


def test_a_reports_table_shows_when_it_goes_on_past_the_edge(browser, exported):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((exported / "viewer.html").as_uri())
        table = page.locator(".pw-still-table").first

        def is_shaded(width):
            page.set_viewport_size({"width": width, "height": 740})
            return table.screenshot() != table.screenshot(
                style="div { background: none !important }"
            )

        assert (is_shaded(300), is_shaded(1000)) == (True, False)
