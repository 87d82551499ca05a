"""A widget shows what the engine warns of, so the warnings need not print under it as well."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pref_widgets._problems import DataWarning


@contextmanager
def quiet() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        warnings.filterwarnings("ignore", r"\w+ did not converge in \d+ iterations, so these")
        yield
