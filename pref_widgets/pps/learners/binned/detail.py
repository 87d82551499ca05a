"""Cheap tests of whether a feature's bins hide detail that finer ones could learn."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array, run_starts, stable_order
from pref_widgets.pps.learners.binned.bins import Bins, Feature
from pref_widgets.pps.learners.binned.outcomes import Outcome

_STANDARD_ERRORS = 3
# The least gain worth having at each of these scores. It shows most near 0 and near 1.
_SCORES, _LEAST_GAINS = (0, 0.85, 0.97), (0.004, 0.014, 0.004)
# About as many bins as would have to learn the detail.
_FINE_BINS = 128
_ROWS_PER_VALUE = 8
# Two rows whose events differ as much as they can lie this far apart in `_coordinates`.
_SPAN = 1_024
_ABSENT = -1
_TINY = 1e-9


class DetailScreen:
    """`rows_of` says where each outcome's rows are among those with these `row_numbers`."""

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        rows_of: Sequence[Array],
        row_numbers: Array,
        n_reference: int,
    ) -> None:
        self._outcomes, self._rows_of = outcomes, rows_of
        self._row_numbers, self._n_reference = row_numbers, n_reference

    def unfinished(self, feature: Feature, bins: Bins, variances: Array) -> list[int]:
        """The outcomes that need finer bins, given the loss of a row left in mixed leaves."""
        if not variances.any():
            return []
        rows = self._scrambled.compress(bins.is_mixed.take(bins.leaf.take(self._scrambled)))
        rows = rows.take(stable_order(feature.codes.take(rows)))
        coordinates = np.ascontiguousarray(self._coordinates.take(rows, axis=0).T)
        codes = feature.codes.take(rows)
        sampled = codes.compress(rows < self._n_reference)
        if len(sampled) > _ROWS_PER_VALUE * np.count_nonzero(run_starts(sampled)):
            gains = _gains_from_values(coordinates, codes, bins.leaf.take(rows), variances)
        else:
            gains = np.zeros(len(variances))
        gains = np.maximum(gains, _gains_from_neighbours(coordinates, variances, self._noisiness))
        naive, n_rows = self._baselines, [len(outcome.rows) for outcome in self._outcomes]
        least = np.interp(1 - variances / np.maximum(naive, _TINY), _SCORES, _LEAST_GAINS)
        return np.flatnonzero(gains > least * naive * n_rows).tolist()

    @cached_property
    def _scrambled(self) -> Array:
        """The rows in an order unlike the table's, where equal values may be sorted by a target."""
        return pd.util.hash_array(self._row_numbers).argsort()

    @cached_property
    def _coordinates(self) -> Array:
        """Rows by outcomes. Two rows are as far apart, up to `_SPAN`, as their events differ."""
        coordinates = np.full((len(self._outcomes), len(self._row_numbers)), _ABSENT, np.int16)
        for line, outcome, rows in zip(coordinates, self._outcomes, self._rows_of, strict=True):
            gaps = outcome.weights if outcome.is_cumulative else np.ones(len(outcome.sizes) - 1)
            of_bins = np.rint(np.append(0, gaps.cumsum()) * _SPAN).astype(np.int16)
            line[rows] = of_bins.take(outcome.bin)
        return np.ascontiguousarray(coordinates.T)

    @cached_property
    def _noisiness(self) -> Array:
        return np.array([outcome.noisiness for outcome in self._outcomes])

    @cached_property
    def _baselines(self) -> Array:
        return np.array([outcome.baselines.mean() for outcome in self._outcomes])


def _gains_from_neighbours(coordinates: Array, variances: Array, noisiness: Array) -> Array:
    """Neighbours along a feature differ by what no forecast explains, as in Chatterjee's xi."""
    line, lengths = coordinates.ravel(), np.full(len(coordinates), coordinates.shape[1])
    if line.min(initial=0) == _ABSENT:
        present = (line != _ABSENT).nonzero()[0]
        line, lengths = line.take(present), np.diff(present.searchsorted(bounds_of(lengths)))
    steps = np.zeros(len(line) + 1, np.int16)
    np.subtract(line[1:], line[:-1], out=steps[1:-1])
    np.abs(steps, out=steps).clip(0, _SPAN, out=steps)
    starts, n_steps = bounds_of(lengths)[:-1], np.maximum(lengths - 1, 0)
    steps[starts] = 0  # from one outcome's last row to the next one's first
    signal = n_steps * variances - np.add.reduceat(steps, starts, dtype=np.int64) / (2 * _SPAN)
    is_clear = signal > _STANDARD_ERRORS * noisiness * variances * np.sqrt(n_steps)
    return is_clear * _learnt(signal, _FINE_BINS * variances)


def _gains_from_values(coordinates: Array, codes: Array, leaves: Array, variances: Array) -> Array:
    """Where values repeat often, an analysis of variance between them sees weaker effects."""
    values = np.flatnonzero(run_starts(codes))
    leaf_starts = np.flatnonzero(run_starts(leaves.take(values)))
    heights = np.maximum(coordinates, 0).astype(float)
    sizes = np.add.reduceat(coordinates != _ABSENT, values, axis=1, dtype=np.int32)
    sums = np.add.reduceat(heights, values, axis=1)
    by_leaf = (np.add.reduceat(each, leaf_starts, axis=1) for each in (sums, sizes))
    (of_values, n_values), (of_leaves, n_leaves) = _explained(sums, sizes), _explained(*by_leaf)
    n_rows, freedom = sizes.sum(axis=1), n_values - n_leaves
    noise = (np.einsum("ij,ij->i", heights, heights) - of_leaves) / np.maximum(n_rows - n_leaves, 1)
    signal = (of_values - of_leaves) / np.maximum(noise, 1) - freedom
    is_clear = signal > _STANDARD_ERRORS * np.sqrt(2 * freedom)
    return is_clear * _learnt(signal, freedom) * variances


def _explained(sums: Array, sizes: Array) -> tuple[Array, Array]:
    """For each outcome, the sum of squares of these groups' means, and how many are not empty."""
    return (sums**2 / np.maximum(sizes, 1)).sum(axis=1), np.count_nonzero(sizes, axis=1)


def _learnt(signal: Array, noise: Array) -> Array:
    """The part of a signal that a shrunken forecast recovers."""
    return signal**2 / np.maximum(signal + noise, _TINY)
