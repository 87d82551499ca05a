"""Keep decisions from a fit, and tell whether a model has seen them."""

import warnings
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import factorize, sorted_codes
from pref_widgets.task import PrefTask
from pref_widgets.task.features import as_array

Task = TypeVar("Task", bound=PrefTask)
Overlap = Literal["none", "some", "all", "unknown"]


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


def overlap(trained: PrefTask, task: PrefTask) -> Overlap:
    """How many of the decisions of `task` a model saw, if `trained` is its `task_`.

    It is "unknown" where each decision has a double among those fitted, but in another row: a new
    game and an old one between the same sides, with the same result, look alike.
    """
    if trained.truth is task.truth:
        return "all"
    task = task.counted()
    shared = [name for name in trained.features.names if name in task.features.names]
    ours, theirs = _fingerprints(trained, shared), _fingerprints(task, shared)
    at_row = pd.Series(ours, trained.table_rows).groupby(level=0).first()
    found = at_row.index.get_indexer(task.table_rows)
    if (found < 0).all():  # Tasks from two tables would both have a first row.
        return "none"
    if (at_row.to_numpy()[found] == theirs)[found >= 0].all():
        return "all" if (found >= 0).all() else "some"
    surplus = pd.Series(theirs).value_counts().sub(pd.Series(ours).value_counts(), fill_value=0)
    if (surplus >= 0).all():
        return "some" if surplus.any() else "all"
    return "unknown" if (surplus <= 0).all() else "none"


def _fingerprints(task: PrefTask, features: list[Any]) -> np.ndarray:
    """A number per decision that depends on its offer, its outcome and its features."""
    truth, segments = task.truth, task.truth.segments
    rows = {"entity": pd.util.hash_array(task.entities.astype(str).to_numpy(object))[truth.codes]}
    rows["level"] = truth.levels.astype(np.int64)
    for at, name in enumerate(features):
        values = {**task.features.decision, **task.features.alternative}[name]
        if isinstance(values, pd.Categorical):
            values = pd.util.hash_array(values.categories.astype(str).to_numpy(object))[
                as_array(values)
            ]
        rows[f"feature {at}"] = (
            segments.spread(values) if name in task.features.decision else values
        )
    return segments.sum(pd.util.hash_pandas_object(pd.DataFrame(rows), index=False).to_numpy())
