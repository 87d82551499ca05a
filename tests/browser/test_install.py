"""The last commit, installed outside the checkout as a stranger would install it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.lab import Lab
from tests.browser.test_explorer import cell
from tests.browser.test_sidebar import GAMES, open_a_view_beside_a_running_cell, open_sidebar
from tests.oldest import oldest_requirements

pytestmark = pytest.mark.install
PROJECT = Path(__file__).resolve().parents[2]
NO_PROGRAMS = {**os.environ, "PATH": ""}


def uv(*arguments, **options):
    subprocess.run([shutil.which("uv"), "--quiet", *map(str, arguments)], check=True, **options)


@pytest.fixture
def python(tmp_path):
    uv("venv", "--python", sys.executable, tmp_path / "env")
    return tmp_path / "env/bin/python"


def use_the_sidebar_the_explorer_and_a_fit(browser, python, home):
    with hosts.jupyter_server(home, python=python) as server:
        lab = Lab(browser, server).start()
        lab.run_notebook(GAMES, "%load_ext pref_widgets\n%pps games")
        assert lab.value("__import__('pref_widgets').__file__").startswith(str(python.parents[1]))
        explorer = lab.widget("pps-explorer")
        cell(explorer, "winner", "loser").click()
        expect(explorer.get_by_test_id("pair")).to_contain_text("14 of 14 rows used")
        sidebar = open_sidebar(lab)
        expect(sidebar.get_by_label("Explore games")).to_be_visible()
        open_a_view_beside_a_running_cell(lab, sidebar, "games", ("winner", "loser"))
        sidebar.get_by_label("Back to the list").click()
        sidebar.get_by_label("Build a task from games").click()
        sidebar.get_by_role("button", name="Fit", exact=True).click()
        expect(sidebar.get_by_test_id("ranking-viewer")).to_contain_text("Ajax")
        lab.assert_quiet()
        lab.close()


@pytest.fixture
def wheel(tmp_path_factory):
    """Built from the sdist, where no program can be found."""
    folder = tmp_path_factory.mktemp("build")
    subprocess.run(["git", "clone", "--quiet", PROJECT, folder / "clone"], check=True)
    uv("build", "--sdist", "--out-dir", folder, folder / "clone")
    (sdist,) = folder.glob("*.tar.gz")
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, sdist, env=NO_PROGRAMS)
    (wheel,) = folder.glob("*.whl")
    return wheel


def assert_small_and_with_its_notices(wheel):
    assert wheel.stat().st_size < 1_500_000
    root = zipfile.Path(wheel)
    (data,) = (folder for folder in root.iterdir() if folder.name.endswith(".data"))
    extension = data / "data/share/jupyter/labextensions/pref-widgets"
    assert (root / "pref_widgets/py.typed").exists()
    assert json.loads((extension / "install.json").read_text())["packageName"] == "pref-widgets"
    for folder in (root / "pref_widgets/widgets/static", extension):
        notices = (folder / "THIRD_PARTY_NOTICES.txt").read_text(encoding="utf-8")
        for package in ("preact", "vega", "vega-lite", "vega-tooltip", "d3-scale"):
            assert f"\n{package} " in notices
        for holder in ("Jason Miller", "University of Washington", "Mike Bostock"):
            assert holder in notices


def test_the_wheel_is_whole_and_runs_on_the_oldest_jupyterlab(browser, python, wheel, tmp_path):
    assert_small_and_with_its_notices(wheel)
    # An old traitlets would hold back ipykernel, whose subshells that JupyterLab uses.
    oldest = [line for line in oldest_requirements("demo") if not line.startswith("traitlets")]
    uv("pip", "install", "--python", python, wheel, *oldest, "ipykernel>=7", env=NO_PROGRAMS)
    use_the_sidebar_the_explorer_and_a_fit(browser, python, tmp_path / "home")


def test_a_git_url_installs_and_runs(browser, python, tmp_path):
    uv("pip", "install", "--python", python, f"git+{PROJECT.as_uri()}", "jupyterlab")
    use_the_sidebar_the_explorer_and_a_fit(browser, python, tmp_path / "home")
