"""Keep decisions from a fit, to judge it on."""

from collections.abc import Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import sorted_codes
from pref_widgets._problems import listing
from pref_widgets.task import PrefTask, TableReader, TaskError, read_times

Task = TypeVar("Task", bound=PrefTask)


def hold_out(
    task: Task,
    share: float = 0.2,
    *,
    groups: Any = None,
    time: Any = None,
    day_first: bool | None = None,
    shuffle: bool = False,
    random_state: int = 0,
) -> tuple[Task, Task]:
    """Split a task into decisions to fit and decisions to test on.

    By default, a task with `time` holds out its latest decisions. Any other is split at random,
    with its groups and its twins kept whole; a counted row is split as its repeats would be.
    Unplayed games are in neither part.

    Parameters
    ----------
    task : PrefTask
        The decisions.
    share : float, default=0.2
        About how many of them to test on.
    groups : column name or column of values, optional
        Other groups to keep whole: ``"judge"``, or a value for each row of the table that was read.
    time : column name or column of values, optional
        Other times to split by.
    day_first : bool, optional
        Needed only for text such as 01/02/2020, where no date shows which comes first.
    shuffle : bool, default=False
        Split at random, even if the task has times.
    random_state : int, default=0
        The seed of a random split.

    Returns
    -------
    train, test : PrefTask
        The two parts.
    """
    if not 0 < share < 1:
        raise ValueError(f"The share to hold out is between 0 and 1, such as 0.2, not {share!r}.")
    if groups is not None and time is not None:
        raise ValueError("Split by groups or by time, not both.")
    task = task.answered() if task.skips_unanswered and task.target_name is not None else task
    if time is not None:
        order, unit = _time_order(*_column(time, task), day_first), "times"
    elif groups is None and not shuffle and task.time_order is not None:
        order, unit = task.time_order, "times"
    elif groups is None and (dealt := task.dealt([1 - share, share], random_state)):
        return dealt.take(dealt.portions == 0), dealt.take(dealt.portions == 1)
    else:
        units = task.units
        if groups is not None:
            table, name = _column(groups, task)
            units = sorted_codes(table.labels(name, "split"))[0]
            units = task.regrouped(units).units if units.any() else units
        unit = "decisions" if units is None else "groups"
        units = np.arange(len(task)) if units is None else units
        order = np.random.default_rng(random_state).permutation(units.max(initial=0) + 1)[units]
    ends = np.bincount(order).cumsum()
    if len(ends) < 2:
        raise TaskError(f"A split needs two or more {unit}, and there is only one.", "split")
    fitted = order <= np.abs(ends[:-1] - (1 - share) * len(task)).argmin()
    return task.take(fitted), task.take(~fitted)


def _column(values: Any, task: PrefTask) -> tuple[TableReader, Hashable]:
    """A value for each decision, from a column of the table that was read."""
    table = task.whole_table
    if isinstance(values, str):
        if table is None:
            raise TaskError(f"Pass the column's values, as in df[{values!r}].", "split")
        values = TableReader(table, []).column(values, "split")
    elif table is not None and isinstance(values, pd.Series):
        values = _in_order_of(table, values)
    column = pd.Series(values)
    if len(column) <= task.table_rows.max() or (table is not None and len(column) != len(table)):
        message = f"A split needs a value for each row of the table, and got {len(column):,}."
        raise TaskError(message, "split")
    column = column.iloc[task.table_rows]
    if column.isna().any():
        rows = column.index[column.isna()]
        message = f"Column {column.name!r} has missing values in rows {listing(rows)}."
        raise TaskError(f"{message} It cannot split.", "split", column.name, rows)
    name = "split" if column.name is None else column.name
    return TableReader(pd.DataFrame({name: column}), []), name


def _in_order_of(table: pd.DataFrame, column: pd.Series) -> pd.Series:
    """A column of the frame from which the table was sorted or filtered goes by its index."""
    is_numbered = table.index.equals(pd.RangeIndex(len(table))) and len(column) == len(table)
    if is_numbered or column.name not in table.columns or not column.index.is_unique:
        return column
    positions = column.index.get_indexer(table.index)
    return column.iloc[positions] if (positions >= 0).all() else column


def _time_order(table: TableReader, name: Hashable, day_first: bool | None) -> np.ndarray:
    def order(day_first: bool | None) -> np.ndarray:
        return pd.factorize(read_times(table, name, day_first, "split").values, sort=True)[0]

    try:
        return order(day_first)
    except TaskError as error:
        if error.role != "day_first" or not np.array_equal(order(False), order(True)):
            raise
    return order(False)  # Only the order matters, and both readings agree on it.
