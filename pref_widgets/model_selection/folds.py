"""Folds of whole decisions, which suit what the task says of them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, check_cv

from pref_widgets._problems import ignoring_warnings
from pref_widgets.task import PrefTask

DEFAULT_FOLDS = 5

Folds = list[tuple[np.ndarray, np.ndarray]]


def split_into_folds(task: PrefTask, cv: Any) -> tuple[PrefTask, Folds]:
    """The task to take folds from, which for a tally has its counts dealt out, and those folds."""
    if task.time is None and (cv is None or isinstance(cv, int | np.integer)):
        count = KFold(DEFAULT_FOLDS if cv is None else cv).n_splits
        if dealt := task.dealt([1 / count] * count):
            return dealt, _tested_where(np.asarray(dealt.portions) == part for part in range(count))
    return task, _folds_of(task, cv)


def _tested_where(masks: Iterable[np.ndarray]) -> Folds:
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]


def _folds_of(task: PrefTask, cv: Any) -> Folds:
    """The decisions to fit and to test on in each fold. `cv` is None, a number, or a splitter."""
    units, times = task.units, task.time_order
    if times is not None and isinstance(cv, TimeSeriesSplit):  # It takes the rows as sorted.
        order = np.argsort(times, kind="stable")
        folds = [(order[fitted], order[tested]) for fitted, tested in cv.split(order)]
        folds = [(fitted[times[fitted] < times[tested[0]]], tested) for fitted, tested in folds]
        return [fold for fold in folds if len(fold[0])]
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
    return _tested_where(np.isin(units, test) for _, test in splits)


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
