"""A task from the rows of a table that can be read."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from inspect import signature
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list
from pref_widgets._problems import TaskError
from pref_widgets.task.core import PrefTask
from pref_widgets.task.sources import TableFile, as_frame, heading_for, is_path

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
    for argument, role in ((table_argument, "table"), ("secondary_table", "secondary_table")):
        if (source := given.get(argument)) is not None:
            # Only the constructor knows which columns of a file hold labels.
            given[argument] = TableFile(source) if is_path(source) else as_frame(source, role, [])
    first = given[table_argument]
    gone: list[np.ndarray] = []
    notes: list[str] = []
    while True:
        try:
            task = read(*call.args, **call.kwargs)
            task.require_outcomes()
            whole = as_frame(first, "table", [])
            kept = reduce(np.delete, gone, np.arange(len(whole)))
            return task.among(whole, kept).replace(left_out=notes)
        except TaskError as error:
            if (found := error.bad_rows) is None:
                raise
            argument = "secondary_table" if found.in_secondary else table_argument
            keys = [] if found.in_secondary else as_list(given.get("decision"))
            source = given[argument]
            frame = as_frame(source, "table", [])
            bad = _with_their_decisions(frame, found.positions, keys)
            if bad.all():
                raise
        given[argument] = replace(source, frame=frame[~bad]) if is_path(source) else frame[~bad]
        gone += [] if found.in_secondary else [bad]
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
    columns = [table[heading_for(key, table.columns)].to_numpy() for key in keys]
    return pd.Series(bad).groupby(columns, dropna=False, sort=False).transform("any").to_numpy()
