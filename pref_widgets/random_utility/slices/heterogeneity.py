"""Which entities are not the same in all slices."""

import numpy as np
from scipy.special import fdtrc

from pref_widgets.random_utility.slices.joint import Evidence

# A cell that says less than about eight even games is too far from normal to be tested.
_LEAST_TESTED = 2.0
_CLEAR = 0.05
_LEVELLING_PASSES = 5


def heterogeneity(evidence: Evidence, degrees: float) -> tuple[np.ndarray, np.ndarray]:
    """The entities, clearest first, and each one's p-value by Cochran's Q with Holm's allowance.

    Strengths are relative, so one entity's rise in a slice is a fall for all the others. The
    clearest are therefore set aside in turn, and the rest are tested among themselves.
    """
    weights = evidence.precisions * (evidence.precisions >= _LEAST_TESTED)
    free = np.count_nonzero(weights, axis=1) - 1
    left, p_values = np.flatnonzero(free > 0), np.full(len(weights), np.nan)
    taken: list[np.ndarray] = []
    while len(left):
        statistics = _statistics(evidence.values[left], weights[left]) / free[left]
        tails = fdtrc(free[left], min(degrees, 1e6), statistics)
        order = np.lexsort((-statistics, tails))
        left, statistics = left[order], statistics[order]
        p_values[left] = tails[order] * np.arange(len(left), 0, -1)
        clear = (p_values[left] < _CLEAR) & (statistics > statistics[0] / 2)
        count = int(clear.cumprod().sum())
        if not 0 < count < len(left) - 1:
            count = len(left)
        taken.append(left[:count])
        left = left[count:]
    order = np.concatenate([*taken, np.flatnonzero(free <= 0)])
    p_values[order] = np.maximum.accumulate(p_values[order]).clip(max=1)
    return order, p_values


def _statistics(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row's weighted squares, about its own mean and each slice's level."""
    rows, slices = weights.sum(axis=1, keepdims=True), weights.sum(axis=0).clip(1e-300)
    for _ in range(_LEVELLING_PASSES):
        values = values - (weights * values).sum(axis=0) / slices
        values = values - (weights * values).sum(axis=1, keepdims=True) / rows
    # A slice's level takes a part of each cell's variance.
    return (weights * values**2 / (1 - weights / slices).clip(0.05)).sum(axis=1)
