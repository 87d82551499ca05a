"""The last commit, installed outside the checkout as a stranger would install it."""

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
from tests.browser.test_sidebar import GAMES, open_sidebar
from tests.oldest import oldest_requirements

pytestmark = pytest.mark.install
PROJECT = Path(__file__).resolve().parents[2]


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
        sidebar.get_by_label("Build a task from games").click()
        sidebar.get_by_role("button", name="Fit", exact=True).click()
        expect(sidebar.get_by_test_id("ranking-viewer")).to_contain_text("Ajax")
        lab.assert_quiet()
        lab.close()


def test_the_wheel_is_small_and_runs_without_node_on_the_oldest_versions(browser, python, tmp_path):
    subprocess.run(["git", "clone", "--quiet", PROJECT, tmp_path / "clone"], check=True)
    uv("build", "--wheel", "--out-dir", tmp_path / "dist", tmp_path / "clone")
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    assert wheel.stat().st_size < 1_500_000
    assert "pref_widgets/py.typed" in zipfile.ZipFile(wheel).namelist()
    no_programs = {**os.environ, "PATH": ""}
    uv("pip", "install", "--python", python, wheel, *oldest_requirements("demo"), env=no_programs)
    use_the_sidebar_the_explorer_and_a_fit(browser, python, tmp_path / "home")


def test_a_git_url_installs_and_runs(browser, python, tmp_path):
    uv("pip", "install", "--python", python, f"git+{PROJECT.as_uri()}", "jupyterlab")
    use_the_sidebar_the_explorer_and_a_fit(browser, python, tmp_path / "home")
