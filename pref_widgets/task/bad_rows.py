"""A task from the rows of a table that can be read."""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list
from pref_widgets._problems import TaskError
from pref_widgets.task.core import PrefTask
from pref_widgets.task.sources import as_frame

Task = TypeVar("Task", bound=PrefTask)


def without_bad_rows(read: Callable[..., Task], table: Any, *args: Any, **options: Any) -> Task:
    """Read a task, leaving out each row for which its constructor would raise `TaskError`.

    Rows with no outcome go too, and a long table loses whole decisions. An error in every row
    still raises.

    Parameters
    ----------
    read : callable
        Any task's constructor.
    table : DataFrame or path
        A pandas, Polars or Arrow frame, or the path of a file.
    *args, **options
        The constructor's other arguments.

    Returns
    -------
    PrefTask
        The task. Its `left_out` says what went and why.
    """
    call = signature(read).bind(table, *args, **options)
    given, table_argument = call.arguments, next(iter(call.arguments))
    whole = given[table_argument] = as_frame(table, "table", [])
    if given.get("secondary_table") is not None:
        given["secondary_table"] = as_frame(given["secondary_table"], "secondary_table", [])
    kept = np.arange(len(whole))
    notes: list[str] = []
    while True:
        try:
            task = read(*call.args, **call.kwargs)
            task.require_outcomes()
            return task.among(whole, kept).replace(left_out=notes)
        except TaskError as error:
            if (found := error.bad_rows) is None:
                raise
            argument = "secondary_table" if found.in_secondary else table_argument
            keys = [] if found.in_secondary else as_list(given.get("decision"))
            bad = _with_their_decisions(given[argument], found.positions, keys)
            if bad.all():
                raise
        given[argument] = given[argument][~bad]
        kept = kept if found.in_secondary else kept[~bad]
        count = int(bad.sum())
        rows = "1 row" if count == 1 else f"{count:,} rows"
        whose = " of the secondary table" if found.in_secondary else ""
        where = " of decisions in which" if keys else " where"
        notes.append(f"{rows}{whose}{where} {found.reason}")


def _with_their_decisions(
    table: pd.DataFrame, positions: np.ndarray, keys: list[Any]
) -> np.ndarray:
    """A mask. Leaving out one row of a decision would change what that decision offered."""
    bad = np.zeros(len(table), dtype=bool)
    bad[positions] = True
    if not keys:
        return bad
    columns = [table[key].to_numpy() for key in keys]
    return pd.Series(bad).groupby(columns, dropna=False, sort=False).transform("any").to_numpy()
