"""A real Dask cluster on loopback, for the tests that spread work."""

from importlib.util import find_spec

import pytest

from tests.conftest import skip_outside_ci


@pytest.fixture(scope="module")
def cluster():
    """A client of two worker processes."""
    if find_spec("distributed") is None:
        skip_outside_ci("the dask extra is not installed")
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as workers, Client(workers) as client:
        yield client
