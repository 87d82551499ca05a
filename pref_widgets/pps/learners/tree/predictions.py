"""What a fully grown decision tree on one feature predicts, without growing it.

On an ordered feature it predicts as for the nearest training value. On a one-hot feature it
predicts as for the category itself; `peeling` deals with categories that training never saw.
"""

from functools import cached_property

import numpy as np

from pref_widgets._ragged import bounds_of, ranges
from pref_widgets.pps.arrays import Array, Sparse, renumber, sparse_rows
from pref_widgets.pps.learners.tree.cells import Cells
from pref_widgets.pps.learners.tree.peeling import last_classes, last_means

_EPSILON = np.finfo(float).eps
_SINGLE_EPSILON = float(np.finfo(np.float32).eps)
_SHORT_DECIMALS = 9
_CLEAR_GAP = 1e-5


class Tree:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        slots = _nearest_trained_slots(cells) if cells.ordered else cells.slot
        self._training = cells.training(slots, cells.part)
        self._sizes = self._training @ cells.size
        self._unseen = ((self._sizes == 0) & cells.is_tested).nonzero()[0]

    def values(self, truth: Array) -> Array:
        """Cells by targets: the predicted value."""
        sums = self._cells.rows.sums(truth)
        means = self._training @ sums
        means /= np.maximum(self._sizes, 1)[:, None]
        if len(self._unseen):
            fit_of_unseen, fit, sizes, training = self._categories
            category_means = (training @ sums) / sizes[:, None]
            for target in range(truth.shape[1]):
                last = last_means(fit, sizes, category_means[:, target])
                means[self._unseen, target] = last.take(fit_of_unseen)
        return means

    def classes(self, counts: Sparse) -> Sparse:
        """Cells by classes: weights in proportion to the predicted probabilities."""
        weights = self._training @ counts
        if len(self._unseen):
            fit_of_unseen, fit, _, training = self._categories
            last = last_classes(fit, training @ counts)
            bounds = bounds_of(np.bincount(self._unseen, minlength=len(self._cells)))
            ones = np.ones(len(fit_of_unseen))
            weights += sparse_rows(ones, fit_of_unseen, bounds, last.shape[0]) @ last
        return weights

    @cached_property
    def _categories(self) -> tuple[Array, Array, Array, Sparse]:
        """The training categories of every fit (a fold of a job) that meets an unseen one.

        Returns the fit of each unseen cell, and then each category's fit, size and cells.
        """
        cells = self._cells
        n_parts = cells.scheme.n_parts
        job_parts = cells.job_part.take(self._unseen)
        job_parts, fit_of_unseen = renumber(job_parts, cells.n_jobs * n_parts)
        jobs, folds = np.divmod(job_parts, n_parts)
        lengths = np.diff(cells.job_slots).take(jobs)
        slots = ranges(cells.job_slots.take(jobs), lengths)
        fit = np.arange(len(jobs)).repeat(lengths)
        trained = _is_trained(cells)[folds.take(fit), slots]
        slots, fit = slots[trained], fit[trained]
        training = cells.training(slots, folds.take(fit))
        return fit_of_unseen, fit, training @ cells.size, training


def _is_trained(cells: Cells) -> Array:
    """Folds by slots: whether the fold has training rows in the slot."""
    occupied = np.zeros((cells.scheme.n_parts, cells.n_slots), bool)
    occupied.ravel()[cells.part * cells.n_slots + cells.slot] = True
    marks = cells.scheme.training[: cells.scheme.n_folds]
    return np.array([occupied[parts].any(axis=0) for parts in marks])


def _nearest_trained_slots(cells: Cells) -> Array:
    """For each cell, the nearest slot of its job in which its fold has training rows."""
    is_trained = _is_trained(cells).ravel()
    fold_start = np.minimum(cells.part, cells.scheme.n_folds - 1) * cells.n_slots
    place = fold_start + cells.slot
    lost = (cells.is_tested > is_trained.take(place)).nonzero()[0]
    if len(lost) == 0:
        return cells.slot
    slot, job = cells.slot, cells.job
    if len(lost) < len(cells):
        fold_start, place, slot, job = (each.take(lost) for each in (fold_start, place, slot, job))

    trained, gaps = is_trained.nonzero()[0], (~is_trained).nonzero()[0]
    n_trained_before = np.empty(len(is_trained), np.intp)
    n_trained_before[gaps] = gaps - np.arange(len(gaps))
    following = n_trained_before.take(place)
    below = trained.take(following - 1, mode="clip") - fold_start
    above = trained.take(following, mode="clip") - fold_start
    # At either end of a job there is a neighbour on one side only.
    np.copyto(below, above, where=below < cells.job_slots.take(job))
    np.copyto(above, below, where=above >= cells.job_slots[1:].take(job))

    levels = cells.levels
    goes_up = _is_past_midpoint(levels.take(below), levels.take(slot), levels.take(above))
    nearest = cells.slot.copy()
    nearest[lost] = below + goes_up * (above - below)
    return nearest


def _is_past_midpoint(low: Array, value: Array, high: Array) -> Array:
    """Whether `value` is nearer to `high`. A value on the midpoint goes to `low`."""
    with np.errstate(invalid="ignore", over="ignore"):  # missing values sit at infinity
        lean = (value - low) - (high - value)
        size = np.maximum(-low, high)
        past = lean > 0
        close = (np.abs(lean) < 4 * _SINGLE_EPSILON * size).nonzero()[0]
        if len(close):
            low, value, high, lean, size = (each[close] for each in (low, value, high, lean, size))
            exactly = lean > np.minimum(4 * _EPSILON * size, 1e-3 * (high - low))
            as_single = [each.astype(np.float32).astype(float) for each in (low, value, high)]
            rounded = as_single[1] > as_single[0] / 2 + as_single[2] / 2
            past[close] = np.where(_are_readings(low, high, size), rounded, exactly)
    return past


def _are_readings(low: Array, high: Array, size: Array) -> Array:
    """Whether two neighbours are short decimals, such as 1.1 and 1.3, that are well apart.

    scikit-learn rounds features to single precision, and between such values that decides which
    way a midpoint goes. Following it there keeps scores equal to ppscore's on measured data.
    """
    is_short = (low.round(_SHORT_DECIMALS) == low) & (high.round(_SHORT_DECIMALS) == high)
    is_whole = (low.round() == low) & (high.round() == high)
    return is_short & ~is_whole & (high - low > _CLEAR_GAP * np.maximum(size, 10))
