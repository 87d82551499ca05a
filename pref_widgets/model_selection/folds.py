"""Folds of whole decisions, which suit what the task says of them."""

from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, check_cv

from pref_widgets._problems import ignoring_warnings
from pref_widgets.task import PrefTask

DEFAULT_FOLDS = 5

Folds = list[tuple[np.ndarray, np.ndarray]]


def folds_of(task: PrefTask, cv: Any) -> Folds:
    """The decisions to fit and to test on in each fold. `cv` is None, a number, or a splitter."""
    units, times = task.units, task.time_order
    if cv is not None and not isinstance(cv, int | np.integer):
        truth = task.truth
        winners = truth.segments.argmax(truth.chosen)  # For a splitter that stratifies.
        outcomes = winners % 2 if truth.paired else truth.codes[winners]
        with ignoring_warnings("The groups parameter is ignored"):
            return list(check_cv(cv).split(outcomes, outcomes, units))
    count = KFold(DEFAULT_FOLDS if cv is None else cv).n_splits
    if times is not None and times.any():
        return _forward_in_time(times, count)
    units = np.arange(len(task)) if units is None else units
    n_units = units.max() + 1
    count = max(2, min(count, n_units)) if cv is None else count
    if task.groups is not None and task.units is not None:  # Groups may differ much in size.
        return list(GroupKFold(count).split(units, groups=units))
    # A table may be sorted, even by its outcome, so runs of rows would be unlike each other.
    splits = KFold(count, shuffle=True, random_state=0).split(np.arange(n_units))
    tested = (np.isin(units, test) for _, test in splits)
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in tested]


def _forward_in_time(times: np.ndarray, count: int) -> Folds:
    """Blocks of about equal size, each tested after a fit to all before it. No time is split."""
    ends = np.bincount(times).cumsum()[:-1]
    wanted = np.arange(1, count + 1) * len(times) / (count + 1)
    last_fitted = np.unique([np.abs(ends - size).argmin() for size in wanted])
    block = np.searchsorted(last_fitted, times)
    return [
        (np.flatnonzero(block < tested), np.flatnonzero(block == tested))
        for tested in range(1, len(last_fitted) + 1)
    ]
