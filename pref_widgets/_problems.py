"""What the preference engine raises and warns, and how it lists things in those messages."""

import contextlib
import re
import sys
import warnings
from collections.abc import Collection, Hashable, Iterator
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pref_widgets._names import did_you_mean

Choice = TypeVar("Choice")


class BadRows(NamedTuple):
    """Rows without which an error would not arise. `reason` completes "the rows where"."""

    positions: np.ndarray
    reason: str
    in_secondary: bool = False


class TaskError(ValueError):
    """A table that cannot be read as asked.

    Parameters
    ----------
    message : str
        What is wrong. It is kept as `plain`.
    role : str, default="table"
        The argument at fault, such as alternatives, target, features, weights or link.
    column : column name, optional
        The column at fault.
    rows : sequence, optional
        The index labels of the bad rows. `rows` keeps the first 20, and `n_rows` counts them all.
    in_code : str, optional
        Further advice, which only code can follow.
    bad_rows : BadRows, optional
        The rows to leave out, where that would help.
    """

    def __init__(
        self,
        message: str,
        role: str = "table",
        column: Any = None,
        rows: Any = (),
        *,
        in_code: str = "",
        bad_rows: BadRows | None = None,
    ) -> None:
        super().__init__(f"{message} {in_code}".strip())
        self.plain = message
        self.bad_rows = bad_rows
        self.role = role
        self.column = column
        self.rows = [plain(row) for row in rows[:20]]
        self.n_rows = len(rows)


class DataWarning(UserWarning):
    """The data leave something open, and the result says how that was settled."""


_silenced: ContextVar[tuple[type[Warning], ...]] = ContextVar("silenced", default=())


@contextlib.contextmanager
def quiet(category: type[Warning] = Warning) -> Iterator[None]:
    """Silence `warn` on this thread alone. A warnings filter would act on the whole process."""
    token = _silenced.set((*_silenced.get(), category))
    try:
        yield
    finally:
        _silenced.reset(token)


@contextlib.contextmanager
def ignoring_warnings(message: str) -> Iterator[None]:
    """Ignore another library's warnings that match `message`.

    `catch_warnings` swaps the whole list of filters, so threads that overlap restore wrong ones.
    """
    filters: Any = warnings.filters
    entry = ("ignore", re.compile(message), Warning, None, 0)
    filters.insert(0, entry)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # the user has reset the filters meanwhile
            filters.remove(entry)


def warn(message: str, category: type[Warning] = DataWarning) -> None:
    """Warn, pointing at the first caller outside this package."""
    if issubclass(category, _silenced.get()):
        return
    inside = (str(Path(__file__).parent), contextlib.__file__)
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(inside):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that the user wrote."""
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value


def listing(values: Collection[Any], most: int = 5) -> str:
    """The first few values: "'a', 'b' and 7 more"."""
    shown = ", ".join(repr(plain(value)) for value in islice(values, most))
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def option(value: Any, name: str, choices: Collection[Choice]) -> Choice:
    """The choice that `value` spells, whatever its letter case, hyphens or underscores."""

    def spelling(text: Hashable) -> str:
        return str(text).casefold().replace("_", " ").replace("-", " ")

    for choice in choices:
        if spelling(choice) == spelling(value) or (isinstance(value, int) and choice == value):
            return choice
    raise ValueError(
        f"{name} must be one of {listing(choices, 10)}, not {value!r}."
        + did_you_mean(str(value), choices)
    )
