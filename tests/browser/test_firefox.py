"""The widgets and the sidebar in the system's Firefox, which Marionette drives."""

import shutil
from contextlib import suppress

import pytest
from marionette_driver import By, errors
from marionette_driver.marionette import Marionette

from tests.browser import hosts
from tests.browser.lab import KERNEL, write_notebook
from tests.browser.test_other_hosts import SETUP, WIDGETS
from tests.conftest import skip_outside_ci


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette

    def script(self, expression):
        return self.marionette.execute_script(f"return {expression}", sandbox=None)

    def command(self, name):
        self.script(f"void window.jupyterapp.commands.execute({name!r})")

    def find(self, selector, text="", then=lambda element: None):
        """Wait for an element that holds this text, and until `then` succeeds on it."""

        def attempt():
            with suppress(
                errors.StaleElementException,
                errors.ElementClickInterceptedException,
                errors.ElementNotInteractableException,
            ):
                for element in self.marionette.find_elements(By.CSS_SELECTOR, selector):
                    if text in element.get_property("textContent") and element.is_enabled():
                        then(element)
                        return True

        hosts.wait_for(attempt, f"{selector} with {text!r}")

    def click(self, selector, text=""):
        self.find(selector, text, lambda element: element.click())


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        skip_outside_ci("no firefox-esr or firefox on PATH")
    marionette = Marionette(
        bin=program,
        app="fxdesktop",
        port=hosts.free_port(),
        headless=True,
        gecko_log=str(tmp_path / "firefox.log"),
        # It can reach nothing but this machine.
        prefs={"network.dns.disabled": True, "network.proxy.type": 0},
    )
    try:
        marionette.start_session()
        marionette.set_window_rect(width=1500, height=3000)
        yield Firefox(marionette)
    finally:
        marionette.cleanup()


def test_jupyterlab_in_firefox(firefox, server):
    write_notebook(server.notebooks / "firefox.ipynb", SETUP, *WIDGETS)
    url = f"{server.url}/lab/workspaces/firefox/tree/firefox.ipynb?token={hosts.TOKEN}"
    firefox.marionette.navigate(url)
    is_idle = f"window.jupyterapp && {KERNEL}?.status === 'idle'"
    hosts.wait_for(lambda: firefox.script(is_idle), "the kernel")
    firefox.command("notebook:run-all-cells")

    explorer, viewer, builder, sidebar = (
        f"[data-testid={name}]"
        for name in ("pps-explorer", "ranking-viewer", "task-builder", "pref-sidebar")
    )
    firefox.click(f"{explorer} path[aria-label^='winner → loser']")
    firefox.find(f"{explorer} [data-testid=pair]:has(svg path)", "14 of 14 rows used")
    firefox.click(f"{viewer} button", "Head to head")
    firefox.find(f"{viewer} path[aria-label^='Ajax against Cork']")
    firefox.click(f"{builder} button", "Fit")
    firefox.find(f"{builder} {viewer}:has(svg path)", "Ajax")
    firefox.command("pref-widgets:open-sidebar")
    firefox.click(f"{sidebar} [aria-label='Rank task']")
    firefox.find(f"{sidebar} {viewer}:has(svg path)", "Ajax")
    firefox.script("void window.jupyterapp.serviceManager.sessions.shutdownAll()")
