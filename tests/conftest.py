import gc
import os
import warnings
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

SHARED = Path(__file__).resolve().parents[2] / "shared"


def skip_outside_ci(reason):
    """A missing browser is a skip on a laptop, but CI must not pass by skipping."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def pytest_addoption(parser):
    parser.addoption("--one-case-in", type=int, default=1, help="thin out parametrised tests")


def pytest_collection_modifyitems(config, items):
    step = config.getoption("--one-case-in")
    cases = defaultdict(count)
    items[:] = [it for it in items if next(cases[it.nodeid.partition("[")[0]]) % step == 0]


def pytest_runtest_setup(item):
    if item.get_closest_marker("reference") and not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is absent")


def pytest_collection_finish():
    """Or every full collection of garbage would walk all that the tests have imported."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data. Tests that use it carry the marker `reference`."""
    return SHARED


@pytest.fixture(autouse=True)
def allow_ipywidgets_7_its_own_deprecated_call():
    """A fixture, since a test's own filter would outrank one in pyproject.toml."""
    warnings.filterwarnings("ignore", "Deprecated in traitlets 4.1", module="ipywidgets")


@pytest.fixture
def ipython():
    yield InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    InteractiveShell.clear_instance()
