"""The three widgets outside JupyterLab."""

import os
import re
import socket
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.lab import PATIENCE_MS, Lab, write_notebook
from tests.browser.test_explorer import cell
from tests.browser.test_sidebar import GAMES

SETUP = f"""{GAMES}
from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask
task = PairwiseComparisonTask(games, ["winner", "loser"], "winner", features_to_use=None)
"""
WIDGETS = [
    "PPSExplorer(games)",
    "RankingViewer(BradleyTerry().fit_task(task))",
    "TaskBuilder(games)",
]


def use_each_widget(page):
    explorer = page.get_by_test_id("pps-explorer").first
    cell(explorer, "winner", "loser").click()
    expect(explorer.get_by_test_id("pair")).to_contain_text("14 of 14 rows used")
    expect(explorer.get_by_test_id("findings")).not_to_contain_text("Checking")
    expect(page.get_by_test_id("ranking-viewer")).to_contain_text("Ajax")
    builder = page.get_by_test_id("task-builder")
    builder.get_by_role("button", name="Fit", exact=True).click()
    expect(builder.get_by_test_id("ranking-viewer")).to_contain_text("Ajax")


@pytest.fixture
def notebook_7(browser, tmp_path):
    with hosts.jupyter_server(tmp_path, app="notebook") as server:
        host = Lab(browser, server, height=4000)
        yield host
        host.close()


def test_notebook_7(notebook_7):
    magic = "%load_ext pref_widgets\n%pps games --target loser"
    name = notebook_7.write_notebook(SETUP, *WIDGETS, magic)
    page = notebook_7.page
    page.goto(f"{notebook_7.server.url}/notebooks/{name}?token={hosts.TOKEN}")
    page.wait_for_function("window.jupyterapp")
    notebook_7.wait_for_kernel()
    notebook_7.command("notebook:run-all-cells")
    use_each_widget(page)
    expect(page.get_by_test_id("bars")).to_contain_text("winner")


@contextmanager
def served(browser, home, *arguments, **environment):
    """A page of the app that `python -m arguments` serves."""
    port = hosts.free_port()

    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    command = [sys.executable, "-m", *arguments, f"--port={port}"]
    with hosts.running(command, home / "log", cwd=home, env={**os.environ, **environment}):
        hosts.wait_for(listening, arguments[0])
        with browser.new_page(viewport={"width": 1400, "height": 3000}) as page:
            page.set_default_timeout(PATIENCE_MS)
            page.goto(f"http://127.0.0.1:{port}")
            yield page


def test_voila(browser, tmp_path):
    write_notebook(tmp_path / "widgets.ipynb", SETUP, *WIDGETS)
    arguments = ["voila", "widgets.ipynb", "--no-browser", "--Voila.ip=127.0.0.1"]
    folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], str(tmp_path))
    with served(browser, tmp_path, *arguments, **folders) as page:
        use_each_widget(page)
        expect(page.locator(".pw-still:visible")).to_have_count(0)


def test_marimo(browser, tmp_path):
    names = "games, task, BradleyTerry, PPSExplorer, RankingViewer, TaskBuilder"
    cells = [("", f"{SETUP}\nreturn {names}"), *((names, f"{w}\nreturn") for w in WIDGETS)]
    script = "import marimo\napp = marimo.App(width='full')\n" + "".join(
        f"\n@app.cell\ndef _({needs}):\n{re.sub('(?m)^', '    ', code)}\n" for needs, code in cells
    )
    (tmp_path / "widgets.py").write_text(script)
    arguments = ["marimo", "run", "widgets.py", "--headless", "--no-token", "--host=127.0.0.1"]
    settings = {"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1", "XDG_CONFIG_HOME": str(tmp_path)}
    with served(browser, tmp_path, *arguments, **settings) as page:
        use_each_widget(page)
