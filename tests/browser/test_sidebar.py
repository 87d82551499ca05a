import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL, NOTEBOOK, Lab
from tests.browser.test_explorer import cell

TABLES = """
import pandas as pd, polars as pl
df = pd.DataFrame({"size": [1, 2, 3, 4] * 25, "label": list("aabb") * 25})
other = pl.DataFrame({"a": [1, 2, 3]})
"""
GAMES = """
import pandas as pd
games = pd.DataFrame(
    [("Ajax", "Bari"), ("Ajax", "Cork"), ("Bari", "Cork")] * 4
    + [("Cork", "Ajax"), ("Bari", "Ajax")],
    columns=["winner", "loser"],
)
"""
OPEN_WIDGETS = """sum(
    type(widget).__name__ == "PPSExplorer"
    for widget in __import__("ipywidgets").widgets.widget._instances.values()
)"""
KERNELS = {
    "slow": """
import os, time
while not os.path.exists("start"):
    time.sleep(0.05)
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
""",
    "no-package": """
import sys
class Hide:
    def find_spec(self, name, *rest):
        if name == "pref_widgets":
            raise ModuleNotFoundError("No module named 'pref_widgets'")
sys.meta_path.insert(0, Hide())
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
""",
    "not-python": """
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel
class Other(Kernel):
    implementation, implementation_version, banner = "other", "1", ""
    language_info = {"name": "other", "mimetype": "text/plain"}
IPKernelApp.launch_instance(kernel_class=Other)
""",
}


@pytest.fixture(scope="module")
def unusual_kernels(server):
    for name, code in KERNELS.items():
        folder = server.data / "kernels" / name
        folder.mkdir(parents=True)
        argv = [sys.executable, "-c", code, "-f", "{connection_file}"]
        spec = {"argv": argv, "display_name": name, "language": name}
        (folder / "kernel.json").write_text(json.dumps(spec))


def open_sidebar(lab):
    lab.command("pref-widgets:open-sidebar")
    return lab.page.get_by_test_id("pref-sidebar")


def sources(lab):
    return lab.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells.map((cell) => cell.source)")


def test_list_explore_and_insert_code(lab):
    manual = (Path(__file__).parents[2] / "docs/sidebar.md").read_text(encoding="utf-8")
    command = re.search(r"\*\*([^*]+)\*\* in the command palette", " ".join(manual.split()))[1]
    lab.command("apputils:activate-command-palette")
    lab.page.locator(".lm-CommandPalette-input").fill(command)
    lab.page.locator(".lm-CommandPalette-itemLabel").get_by_text(command, exact=True).click()
    sidebar = lab.page.get_by_test_id("pref-sidebar")
    expect(sidebar).to_contain_text("No notebook")
    lab.new_notebook()
    expect(sidebar).to_contain_text("No DataFrames yet")
    lab.run_cell(f"%load_ext rich\n{TABLES}")
    expect(sidebar.get_by_label("Explore df")).to_contain_text("100 × 2 · pandas")
    expect(sidebar.get_by_label("Explore other")).to_contain_text("3 × 1 · polars")
    traces = "sorted(globals()), list(In), get_ipython().execution_count"
    before = lab.value(traces)

    sidebar.get_by_label("Explore df").click()
    cell(sidebar, "size", "label").click()
    expect(sidebar.get_by_test_id("pair")).to_contain_text("Predicting label from size")
    assert sidebar.evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    assert lab.value(traces) == before

    insert = sidebar.get_by_role("button", name="Insert code")
    insert.dblclick()
    insert.click()
    expect(lab.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("pps.matrix(df)")
    lab.value("'every request has been answered'")
    assert sum("pps.matrix" in source for source in sources(lab)) == 1
    lab.command("notebook:run-cell")
    assert lab.value("float(scores.set_index(['x', 'y']).ppscore['size', 'label'])") == lab.value(
        "float(pps.score(df, 'size', 'label')['ppscore'])"
    )
    expect(sidebar.get_by_test_id("stale")).to_have_count(0)
    lab.assert_quiet()


def test_stale_views_tabs_and_reload(lab):
    name = lab.run_notebook(TABLES, "import weakref\nfirst = weakref.ref(df)")
    sidebar = open_sidebar(lab)
    sidebar.get_by_label("Explore df").click()
    cell(sidebar, "size", "label").click()
    expect(sidebar.get_by_test_id("pair")).to_contain_text("100 of 100 rows")
    for change, size in [
        ("df['more'] = 1", "100 rows × 3"),
        ("df = df[:40].copy()", "40 rows × 3"),
    ]:
        lab.run_cell(change)
        sidebar.get_by_test_id("stale").get_by_role("button", name="Refresh").click()
        expect(sidebar).to_contain_text(size)
    expect(sidebar.get_by_test_id("pair")).to_contain_text("40 of 40 rows")
    assert lab.value(f"__import__('gc').collect() * 0, first(), {OPEN_WIDGETS}") == (0, None, 1)

    lab.reload()
    cell(sidebar, "label", "size").click()
    expect(sidebar.get_by_test_id("pair")).to_contain_text("Predicting size from label")

    sidebar.get_by_role("button", name="Open in tab").dblclick()
    tab = lab.page.get_by_test_id("pref-tab")
    cell(tab, "size", "label").click()
    expect(tab.get_by_test_id("pair")).to_contain_text("Predicting label from size")
    expect(sidebar.get_by_label("Explore df")).to_be_visible()
    expect(sidebar.get_by_role("alert")).to_have_count(0)

    lab.open(name)
    lab.reload()
    sidebar.get_by_label("Show the explorer of df").click()
    expect(tab.get_by_test_id("pair")).to_contain_text("Predicting label from size")
    lab.command("application:close")
    expect(sidebar.get_by_label("Open views")).to_have_count(0)
    lab.open(name)
    assert lab.value(OPEN_WIDGETS) == 0
    lab.assert_quiet()


def test_views_outlast_a_second_view_and_a_second_window_and_name_their_notebook(lab, browser):
    name = lab.run_notebook(TABLES, GAMES)
    sidebar, tab = open_sidebar(lab), lab.page.get_by_test_id("pref-tab")
    sidebar.get_by_label("Explore df").click()
    expect(sidebar.locator(".pw-lab-bar")).to_contain_text(name)
    sidebar.get_by_role("button", name="Open in tab").click()
    sidebar.get_by_label("Explore games").click()
    expect(sidebar.get_by_test_id("heatmap")).to_be_visible()

    lab.open(name)
    lab.page.evaluate(f"void (window.firstView = {NOTEBOOK})")
    lab.command("docmanager:clone")
    lab.page.wait_for_function(f"{NOTEBOOK} !== firstView && {NOTEBOOK}.isRevealed")
    lab.run_cell("more = df.copy()")
    lab.page.evaluate("firstView.dispose()")

    window = Lab(browser, lab.server).start()
    window.open(name)
    elsewhere = open_sidebar(window)
    elsewhere.get_by_label("Explore more").click()
    expect(elsewhere.get_by_test_id("heatmap")).to_be_visible()
    elsewhere.get_by_label("Back to the list").click()

    renamed = f"renamed-{name}"
    lab.page.evaluate(f"name => {NOTEBOOK}.context.rename(name)", renamed)
    expect(sidebar.locator(".pw-lab-bar")).to_contain_text(renamed)
    lab.page.get_by_role("tab").filter(has_text=f"df · {renamed}").click()
    for pane, pair in [(tab, ("size", "label")), (sidebar, ("winner", "loser"))]:
        cell(pane, *pair).click()
        expect(pane.get_by_test_id("pair")).to_contain_text(f"from {pair[0]}")

    elsewhere.get_by_label("Close the explorer of df").click()
    expect(tab).to_contain_text("This view has ended")
    window.context.close()


def test_the_list_its_filter_and_the_keyboard(lab):
    first = lab.run_notebook(TABLES, "globals().update({f'copy_{n}': df for n in range(9)})")
    sidebar, keyboard = open_sidebar(lab), lab.page.keyboard
    expect(sidebar.get_by_label("Explore df")).to_be_visible()
    keyboard.press("Tab")
    keyboard.type("other")
    expect(sidebar.get_by_role("listitem")).to_have_count(1)
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(sidebar.get_by_test_id("pps-explorer")).to_be_visible()
    keyboard.press("Tab")
    expect(sidebar.get_by_label("Back to the list")).to_be_focused()
    keyboard.press("Enter")
    expect(sidebar.get_by_label("Explore other")).to_be_focused()

    lab.run_notebook(GAMES)
    expect(sidebar.get_by_label("Explore games")).to_be_visible()
    lab.open(first)
    expect(sidebar.get_by_label("Filter by name")).to_have_value("other")
    sidebar.get_by_label("Filter by name").fill("nothing")
    expect(sidebar).to_contain_text("No name holds “nothing”")

    sidebar.get_by_label("Filter by name").fill("")
    sidebar.get_by_label("Build a task from df").click()
    sidebar.get_by_role("button", name="Insert code").click()
    expect(sidebar.get_by_role("alert")).to_contain_text("There is no code to insert yet")
    assert len(sources(lab)) == 2


def test_build_and_fit_a_task_then_view_a_model(lab):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.run_notebook(GAMES)
    sidebar = open_sidebar(lab)
    sidebar.get_by_label("Build a task from games").click()
    sidebar.get_by_role("button", name="Fit", exact=True).click()
    viewer = sidebar.get_by_test_id("ranking-viewer")
    expect(viewer.get_by_text("Ajax").first).to_be_in_viewport()
    sidebar.get_by_role("button", name="Insert code").click()
    expect(lab.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("fit_task")
    lab.command("notebook:run-cell")
    assert lab.value("model.rank_entities().tolist()") == ["Cork", "Bari", "Ajax"]
    lab.run_cell("both = {'one': model, 'two': model}")
    for variable in ("View both", "Rank task", "View model"):
        sidebar.get_by_label("Back to the list").click()
        sidebar.get_by_label(variable).click()
        expect(viewer).to_contain_text("Cork")

    lab.run_cell(
        "model.fit_task(type(task)(games.replace('Cork', 'Dijon'), ['winner', 'loser'], 'winner'));"
    )
    sidebar.get_by_test_id("stale").get_by_role("button", name="Refresh").click()
    expect(viewer).to_contain_text("Dijon")
    lab.assert_quiet()


SLOW_FITS = """
import threading
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask
task = PairwiseComparisonTask(games, ["winner", "loser"], "winner")
may_end, fit_task, threads = threading.Event(), BradleyTerry.fit_task, []
def slow_fit(model, task, progress):
    threads.append(threading.current_thread())
    while not may_end.wait(0.05):
        progress(0, 1)
    return fit_task(model, task)
BradleyTerry.fit_task = slow_fit
"""


def test_a_fit_beside_a_running_cell_can_be_cancelled(lab):
    lab.run_notebook(GAMES, SLOW_FITS)
    sidebar = open_sidebar(lab)
    expect(sidebar.get_by_label("Rank task")).to_be_visible()
    with lab.busy_kernel():
        sidebar.get_by_label("Rank task").click()
        sidebar.get_by_role("button", name="Cancel").click()
        sidebar.get_by_label("Rank task").click()
        expect(sidebar).to_contain_text("Fitting a model")
    assert lab.value("threads[0].join(30), [t.is_alive() for t in threads]") == (
        None,
        [False, True],
    )
    lab.value("may_end.set()")
    expect(sidebar.get_by_test_id("ranking-viewer")).to_contain_text("Ajax")
    lab.assert_quiet()


def test_two_notebooks_a_restart_and_a_shutdown(lab):
    first = lab.run_notebook(TABLES)
    sidebar = open_sidebar(lab)
    sidebar.get_by_label("Explore df").click()
    expect(sidebar.get_by_test_id("heatmap")).to_be_visible()
    lab.run_notebook(GAMES)
    expect(sidebar.get_by_label("Explore games")).to_be_visible()
    expect(sidebar.get_by_label("Explore df")).to_have_count(0)
    lab.open(first)
    expect(sidebar).to_contain_text("100 rows × 2 columns")

    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(sidebar).to_contain_text("No DataFrames yet")
    lab.command("notebook:run-all-cells")
    sidebar.get_by_label("Explore df").click()
    cell(sidebar, "size", "label").click()
    expect(sidebar.get_by_test_id("pair")).to_be_visible()

    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    expect(sidebar).to_contain_text("No kernel")


def open_a_view_beside_a_running_cell(lab, sidebar, name, pair):
    """Returns the kernel's statuses meanwhile."""
    with lab.busy_kernel():
        lab.wait_for_kernel("busy")
        lab.page.evaluate(
            f"window.seen = []; {KERNEL}.statusChanged.connect((_, s) => seen.push(s))"
        )
        for _ in range(2):
            sidebar.get_by_label(f"Explore {name}").click()
            cell(sidebar, *pair).click()
            lab.page.wait_for_timeout(500)
            assert lab.page.evaluate(f"{KERNEL}.status") == "busy"
            sidebar.get_by_label("Back to the list").click()
        sidebar.get_by_label(f"Explore {name}").click()
        cell(sidebar, *pair).click()
        seen = lab.page.evaluate("seen")
    expect(sidebar.get_by_test_id("pair")).to_contain_text(f"from {pair[0]}")
    lab.wait_for_kernel()
    return seen


def test_it_answers_beside_a_running_cell_and_the_status_stays_busy(lab):
    lab.run_notebook(TABLES)
    with lab.busy_kernel():
        sidebar = open_sidebar(lab)
        expect(sidebar).to_contain_text("The kernel is busy")
    expect(sidebar.get_by_label("Explore df")).to_be_visible()
    assert open_a_view_beside_a_running_cell(lab, sidebar, "df", ("size", "label")) == []
    lab.assert_quiet()

    with lab.busy_kernel():
        lab.reload(wait_for_kernel=False)
        expect(sidebar).to_contain_text("The kernel is busy")
    expect(sidebar.get_by_test_id("pair")).to_contain_text("Predicting label from size")


def test_kernels_that_cannot_answer(unusual_kernels, lab):
    sidebar = open_sidebar(lab)
    lab.command("docmanager:open", path=lab.write_notebook(kernel="slow"))
    expect(sidebar).to_contain_text("The kernel is starting")
    (lab.server.notebooks / "start").touch()
    expect(sidebar).to_contain_text("No DataFrames yet")
    lab.new_notebook(kernel="not-python")
    expect(sidebar).to_contain_text("This kernel is not Python")
    lab.run_notebook(TABLES, kernel="no-package")
    expect(sidebar).to_contain_text("pref_widgets is not installed in this kernel")
    lab.run_cell("import sys\ndel sys.meta_path[0]")
    expect(sidebar.get_by_label("Explore df")).to_be_visible()


def test_the_hidden_panel_sends_nothing(lab):
    lab.run_notebook(TABLES)
    sidebar = open_sidebar(lab)
    sidebar.get_by_label("Explore df").click()
    expect(sidebar.get_by_test_id("findings")).not_to_contain_text("Checking")
    lab.page.evaluate(
        f"""window.sent = [];
        {KERNEL}.anyMessage.connect((_, {{ direction, msg }}) => {{
            if (direction === "send") sent.push(msg.content.code || msg.header.msg_type);
        }})"""
    )
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    cells = [f"df = df[:{99 - number}]" for number in range(10)]
    for source in cells:
        lab.run_cell(source)
    lab.page.wait_for_timeout(600)
    assert lab.page.evaluate("sent") == cells
    open_sidebar(lab)
    expect(sidebar.get_by_test_id("stale")).to_be_visible()
    assert lab.page.evaluate("sent") == [*cells, "execute_request"]


def test_a_saved_notebook_reopens_with_still_views(lab):
    """saved/format-1.ipynb was saved by JupyterLab. It must open in every later release."""
    shutil.copy(Path(__file__).parent / "saved/format-1.ipynb", lab.server.notebooks)
    lab.page.set_viewport_size({"width": 1400, "height": 2400})
    lab.open("format-1.ipynb")
    stills = lab.page.locator(".jp-OutputArea-output:has(.pw-still:visible)")
    expect(stills).to_contain_text(["Predictive power", "Ajax", "Ajax"])

    lab.trust_notebook()
    expect(lab.page.locator(".pw-output-still:visible")).to_have_count(3)
    expect(lab.page.get_by_text("model not found")).to_have_count(3)
    expect(lab.page.get_by_text("model not found").locator("visible=true")).to_have_count(0)
    expect(stills).to_contain_text(["Predictive power", "Ajax", "Ajax"])

    lab.command("notebook:run-all-cells")
    expect(lab.widget("pps-explorer")).to_be_visible()
    expect(stills).to_have_count(0)
