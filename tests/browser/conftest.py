from pathlib import Path

import pytest

from tests.browser import hosts
from tests.browser.lab import Lab
from tests.conftest import skip_outside_ci


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


# Not for the session: Playwright keeps an event loop running, which other tests would find.
@pytest.fixture(scope="package")
def browser():
    if hosts.find_chromium() is None:
        skip_outside_ci("no chromium on PATH; set PREF_WIDGETS_BROWSER to use another build")
    with hosts.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with hosts.jupyter_server(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def lab(browser, server):
    lab = Lab(browser, server).start()
    yield lab
    lab.close()
