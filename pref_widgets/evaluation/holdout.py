"""Keep decisions from a fit, to judge it on."""

import warnings
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import factorize, sorted_codes
from pref_widgets.task import PrefTask

Task = TypeVar("Task", bound=PrefTask)


def hold_out(
    task: Task, share: float = 0.2, *, groups: Any = None, time: Any = None, random_state: int = 0
) -> tuple[Task, Task]:
    """A task to fit, and one with about `share` of the decisions to test on.

    The split is random, or keeps each of `groups` whole, or holds out the latest `time`. Both are
    columns of the table that the task was read from, such as `time=df["date"]`.
    """
    if not 0 < share < 1:
        raise ValueError(f"The share to hold out is between 0 and 1, such as 0.2, not {share!r}.")
    if groups is not None and time is not None:
        raise ValueError("Split by groups or by time, not both.")
    rng = np.random.default_rng(random_state)
    if groups is None and time is None:
        order = rng.permutation(len(task))
    else:
        column = pd.Series(groups if time is None else time).iloc[task.table_rows]
        if column.isna().any():
            raise ValueError(f"Column {column.name!r} has missing values, so it cannot split.")
        codes, labels = sorted_codes(factorize(column))
        places = rng.permutation(len(labels)) if time is None else _in_time(labels, column.name)
        order = places[codes]
    ends = np.bincount(order).cumsum()
    if len(ends) < 2:
        raise ValueError("A split needs two or more decisions, groups or times.")
    fitted = order <= np.abs(ends[:-1] - (1 - share) * len(task)).argmin()
    return task.take(fitted), task.take(~fitted)


def _in_time(labels: pd.Index, name: object) -> np.ndarray:
    """The place in time of each of the sorted labels. Only text does not sort by time."""
    if labels.inferred_type != "string":
        return np.arange(len(labels))
    readings = []
    for options in ({"format": "ISO8601"}, {"dayfirst": False}, {"dayfirst": True}):
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            times = pd.to_datetime(labels, errors="coerce", utc=True, **options)
        if not times.hasnans:
            readings.append(pd.factorize(times, sort=True)[0])
            if "format" in options:
                break
    if not readings or not np.array_equal(readings[0], readings[-1]):
        problem = "could have the day or the month first" if readings else "is not a date"
        raise ValueError(
            f"Column {name!r} holds text such as {labels[0]!r}, which {problem}. "
            "Convert it to numbers, or with pd.to_datetime."
        )
    return readings[0]
