"""Real notebook servers on loopback, and the Chromium that visits them."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

TOKEN = "pref-widgets-tests"
QUIET_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


def find_chromium():
    return shutil.which(os.environ.get("PREF_WIDGETS_BROWSER", "chromium"))


@contextmanager
def chromium():
    """A browser that can reach nothing but this machine."""
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


class Complaints:
    """A page's console errors, and its requests to anywhere but loopback."""

    def __init__(self, page):
        self.errors, self.outside_requests = [], []
        page.on("pageerror", lambda error: self.errors.append(f"{error}\n{error.stack}"))
        page.on("console", self._on_console)
        page.on("request", self._on_request)

    def _on_console(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request):
        url = urlsplit(request.url)
        if url.scheme not in ("blob", "data") and url.hostname != "127.0.0.1":
            self.outside_requests.append(request.url)


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, log, **options):
    with log.open("w") as stream:
        process = subprocess.Popen(command, stdout=stream, stderr=stream, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()


@dataclass
class Server:
    url: str
    notebooks: Path
    data: Path
    settings: Path


@contextmanager
def jupyter_server(home, app="jupyterlab", python=sys.executable):
    """JupyterLab, or Notebook 7 with app="notebook", untouched by the user's own settings."""
    folders = {
        name: home / name.lower()
        for name in (
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "JUPYTERLAB_SETTINGS_DIR",
            "JUPYTERLAB_WORKSPACES_DIR",
            "IPYTHONDIR",
        )
    }
    notebooks = home / "notebooks"
    for folder in (*folders.values(), notebooks):
        folder.mkdir(parents=True)
    for plugin, settings in QUIET_SETTINGS.items():
        file = folders["JUPYTERLAB_SETTINGS_DIR"] / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings))
    command = [
        *(python, "-m", app, "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        f"--IdentityProvider.token={TOKEN}",
        f"--ServerApp.root_dir={notebooks}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = {**os.environ, **{name: str(folder) for name, folder in folders.items()}}

    def port():
        for file in folders["JUPYTER_RUNTIME_DIR"].glob("jpserver-*.json"):
            text = file.read_text()
            return text.endswith("}") and json.loads(text)["port"]

    with running(command, home / "server.log", env=environment, cwd=home):
        url = f"http://127.0.0.1:{wait_for(port, 'the Jupyter server')}"
        yield Server(
            url, notebooks, folders["JUPYTER_DATA_DIR"], folders["JUPYTERLAB_SETTINGS_DIR"]
        )
