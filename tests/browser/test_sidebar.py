import json
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL, NOTEBOOK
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


def test_list_explore_and_insert_code(lab):
    sidebar = open_sidebar(lab)
    expect(sidebar).to_contain_text("No notebook")
    lab.new_notebook()
    expect(sidebar).to_contain_text("No DataFrames yet")
    lab.run_cell(TABLES)
    expect(sidebar.get_by_label("Explore df")).to_contain_text("100 × 2 · pandas")
    expect(sidebar.get_by_label("Explore other")).to_contain_text("3 × 1 · polars")
    traces = "sorted(globals()), list(In), get_ipython().execution_count"
    before = lab.value(traces)

    sidebar.get_by_label("Explore df").click()
    cell(sidebar, "size", "label").click()
    expect(sidebar.get_by_test_id("pair")).to_contain_text("Predicting label from size")
    assert sidebar.evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    assert lab.value(traces) == before

    sidebar.get_by_role("button", name="Insert code").click()
    expect(lab.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("pps.matrix(df)")
    lab.command("notebook:run-cell")
    assert lab.value("float(scores.set_index(['x', 'y']).ppscore['size', 'label'])") == 1
    expect(sidebar.get_by_test_id("stale")).to_have_count(0)
    lab.assert_quiet()


def test_stale_views_tabs_and_reload(lab):
    lab.run_notebook(TABLES, "import weakref\nfirst = weakref.ref(df)")
    sidebar = open_sidebar(lab)
    sidebar.get_by_label("Explore df").click()
    expect(sidebar).to_contain_text("100 rows × 2 columns")
    for change, size in [
        ("df['more'] = 1", "100 rows × 3"),
        ("df = df[:40].copy()", "40 rows × 3"),
    ]:
        lab.run_cell(change)
        sidebar.get_by_test_id("stale").get_by_role("button", name="Refresh").click()
        expect(sidebar).to_contain_text(size)
    assert lab.value(f"__import__('gc').collect() * 0, first(), {OPEN_WIDGETS}") == (0, None, 1)

    lab.reload()
    cell(sidebar, "size", "label").click()
    expect(sidebar.get_by_test_id("pair")).to_be_visible()

    sidebar.get_by_role("button", name="Open in tab").click()
    tab = lab.page.get_by_test_id("pref-tab")
    cell(tab, "label", "size").click()
    expect(tab.get_by_test_id("pair")).to_contain_text("Predicting size from label")
    expect(sidebar.get_by_label("Explore df")).to_be_visible()
    lab.command("application:close")
    lab.wait_for_kernel()
    assert lab.value(OPEN_WIDGETS) == 0
    lab.assert_quiet()


def test_build_and_fit_a_task_then_view_a_model(lab):
    lab.run_notebook(GAMES)
    sidebar = open_sidebar(lab)
    sidebar.get_by_label("Build a task from games").click()
    sidebar.get_by_role("button", name="Fit", exact=True).click()
    expect(sidebar.get_by_test_id("ranking-viewer")).to_contain_text("Ajax")
    sidebar.get_by_role("button", name="Insert code").click()
    expect(lab.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("fit_task")
    lab.command("notebook:run-cell")
    assert lab.value("model.rank_entities().tolist()") == ["Cork", "Bari", "Ajax"]
    for variable in ("View model", "Rank task"):
        sidebar.get_by_label("Back to the list").click()
        sidebar.get_by_label(variable).click()
        expect(sidebar.get_by_test_id("ranking-viewer")).to_contain_text("Cork")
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


def test_it_answers_beside_a_running_cell_and_the_status_stays_busy(lab):
    lab.run_notebook(TABLES)
    with lab.busy_kernel():
        sidebar = open_sidebar(lab)
        expect(sidebar).to_contain_text("The kernel is busy")
    expect(sidebar.get_by_label("Explore df")).to_be_visible()

    with lab.busy_kernel():
        lab.wait_for_kernel("busy")
        lab.page.evaluate(
            f"window.seen = []; {KERNEL}.statusChanged.connect((_, s) => seen.push(s))"
        )
        sidebar.get_by_label("Explore df").click()
        expect(cell(sidebar, "size", "label")).to_be_visible()
        cell(sidebar, "size", "label").click()
        lab.page.wait_for_timeout(500)
        assert lab.page.evaluate("seen") == []
    expect(sidebar.get_by_test_id("pair")).to_contain_text("Predicting label from size")
    lab.assert_quiet()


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
