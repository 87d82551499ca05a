"""Whether a model is being judged on decisions that it was fitted to."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from pref_widgets.task import PrefTask

Overlap = Literal["none", "some", "all", "unknown"]

# This many decisions in a row do not repeat by chance.
TELLING_RUN = 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def overlap(trained: PrefTask, task: PrefTask) -> Overlap:
    """How many of a task's decisions a model saw in its fit.

    This is exact for tasks taken from one task. Between two tables, a new game and an old one look
    alike if they have the same sides and result. So there, decisions count as seen if they stand in
    the same rows, in the same runs, or with the same measured features.

    Parameters
    ----------
    trained : PrefTask
        The model's `task_`.
    task : PrefTask
        The decisions to judge it on.

    Returns
    -------
    {"none", "some", "all", "unknown"}
        "unknown" where each decision has a double among those fitted, but none of that holds.
    """
    if trained.truth is task.truth:
        return "all"
    task = task.counted()
    if task.origin is not None and task.origin == trained.origin:
        seen = np.isin(task.decision_numbers, trained.decision_numbers)
        if task.portions is not None and trained.portions is not None:
            seen &= np.isin(task.portions, trained.portions)
        if task.twins is not None and trained.twins is not None:
            seen |= np.isin(task.twins, trained.twins)
        return "all" if seen.all() else "some" if seen.any() else "none"
    shared = [name for name in trained.features.names if name in task.features.names]
    ours, theirs = _fingerprints(trained, shared), _fingerprints(task, shared)
    at_row = pd.Series(ours, trained.table_rows).groupby(level=0).first()
    found = at_row.index.get_indexer(task.table_rows)
    if (found < 0).all():  # Tasks from two tables would both have a first row.
        return "none"
    if (at_row.to_numpy()[found] == theirs)[found >= 0].all():
        return "all" if (found >= 0).all() else "some"
    surplus = pd.Series(theirs).value_counts().sub(pd.Series(ours).value_counts(), fill_value=0)
    run = 1 if any(_is_measured(task, name) for name in shared) else TELLING_RUN
    singular = _runs(ours, run).drop_duplicates(keep=False)
    if (surplus >= 0).all() or _runs(theirs, run).isin(singular).any():
        return "all" if (surplus <= 0).all() else "some"
    return "unknown" if (surplus <= 0).all() else "none"


def _values(task: PrefTask, name: Any) -> Any:
    """A feature's value in each row of the task."""
    if name in task.features.alternative:
        return task.features.alternative[name]
    return task.features.decision[name][task.truth.segments.owner]


def _is_measured(task: PrefTask, name: Any) -> bool:
    """Whether it has so many values that equal ones are no accident."""
    values = _values(task, name)
    fractional = isinstance(values, np.ndarray) and (values % 0.5).any()
    return bool(fractional) and len(pd.unique(values)) > 0.9 * len(task)


def _fingerprints(task: PrefTask, features: list[Any]) -> np.ndarray:
    """A number per decision that depends on its offer, its outcome and its features."""
    truth = task.truth
    entities = pd.util.hash_array(task.entities.astype(str).to_numpy(object))[truth.codes]
    columns = [entities, truth.levels.astype(np.int64), *(_values(task, f) for f in features)]
    rows = pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns))), index=False)
    return truth.segments.sum(rows.to_numpy() * (2 * truth.segments.positions() + 1).astype("u8"))


def _runs(fingerprints: np.ndarray, length: int) -> pd.Series:
    """A number for each `length` decisions in a row."""
    count = max(len(fingerprints) - length + 1, 0)
    mixed = np.zeros(count, dtype=np.uint64)
    for start in range(length):
        mixed = mixed * _MIXER + fingerprints[start : start + count]
    return pd.Series(mixed)
