"""Features that others all but determine, as a total does its parts."""

from collections.abc import Hashable

import numpy as np

from pref_widgets.task import Encoding, PrefTask

# The share of a feature's variance that the others may explain: a variance inflation of 10.
MOST_EXPLAINED = 0.9
_WHOLLY = 0.999
_SWEEPS = 5


def near_collinear(task: PrefTask) -> list[Hashable]:
    """The features to go without, so that none of the rest is nearly a combination of others.

    The best explained goes first, which is the total and not a part. Of equals, the last goes.
    """
    encoding = Encoding(task)
    columns = encoding.alternative_columns(task)
    owners = [name for name in task.features.alternative for _ in encoding.column_names(name)]
    contrasts = np.array([_contrast(task, column) for column in columns.values()])
    gram = np.atleast_2d(contrasts @ contrasts.T)
    is_dummy = np.array([len(np.unique(column)) <= 2 for column in columns.values()], dtype=bool)
    dropped: list[Hashable] = []
    for name in task.features.alternative:
        own = np.array([owner == name for owner in owners])
        # A label for each product explains all of its attributes, and says nothing of them.
        if len(set(owners)) > 2 and own.any() and _explained(gram, ~own, own) > _WHOLLY:
            dropped = [name]
    while len(kept := [name for name in task.features.alternative if name not in dropped]) > 1:
        explained = {}
        for name in reversed(kept):
            own = np.array([owner == name for owner in owners])
            others = np.array([owner in kept for owner in owners]) & ~own
            explained[name] = round(_redundancy(gram, own, others, is_dummy), 6)
        worst = max(explained, key=explained.__getitem__)
        if explained[worst] <= MOST_EXPLAINED:
            break
        dropped.append(worst)
    return dropped


def _contrast(task: PrefTask, column: np.ndarray) -> np.ndarray:
    """What a fit learns from: the column less its means by decision and by entity, of length 1."""
    codes, column = task.truth.codes, task.truth.segments.centre(column)
    for _ in range(_SWEEPS):
        means = np.bincount(codes, column) / np.bincount(codes).clip(1)
        column = task.truth.segments.centre(column - means[codes])
    return column / (np.linalg.norm(column) or 1)


def _redundancy(
    gram: np.ndarray, own: np.ndarray, others: np.ndarray, is_dummy: np.ndarray
) -> float:
    """What other amounts explain of that which the dummies leave, unless nothing is left.

    A price that is 0 under one tariff mostly follows that tariff's dummy, and is still needed.
    """
    if (by_all := _explained(gram, own, others)) > _WHOLLY:
        return by_all
    if is_dummy[own].all():
        return 0
    by_dummies = _explained(gram, own, others & is_dummy)
    return (by_all - by_dummies) / (1 - by_dummies)


def _explained(gram: np.ndarray, own: np.ndarray, others: np.ndarray) -> float:
    """The least R squared, on the others, among a feature's own columns."""
    cross = gram[np.ix_(others, own)]
    slopes = np.linalg.lstsq(gram[np.ix_(others, others)], cross, rcond=1e-10)[0]
    return float((slopes * cross).sum(axis=0).min(initial=1))
