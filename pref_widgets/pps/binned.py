"""A regularised one-feature learner: nested bins, each trusted as far as the data allows.

An ordered feature is cut into quantile bins, which merge four at a time into ever wider ones. A
categorical feature has one bin for each category, and one for all rare categories. From the
widest bins down, each estimate moves from its parent's towards its own mean by an empirical Bayes
factor. That factor is zero wherever the bins differ no more than noise would make them.
"""

from typing import NamedTuple

import numpy as np

from pref_widgets.pps.arrays import Array, Groups, Sparse, run_lengths, run_starts, sparse_rows
from pref_widgets.pps.cells import Cells
from pref_widgets.pps.encoding import Coded
from pref_widgets.pps.folds import Folds
from pref_widgets.pps.tree import Tree

_MAX_BINS = 256
_MERGES = (2, 2, 2, 3)  # bits dropped from a bin's number at each level; the last leaves the job
_JOB_BITS = sum(_MERGES)
_RARE_BELOW = 4
_ROUNDING = 1e-9
_MAX_SMOOTHED_CLASSES = 32


def bin_feature(feature: Coded) -> Coded:
    """The feature with bins for levels. An ordered bin's level is its quantile, in 256ths."""
    n_rows = len(feature.codes)
    if not feature.ordered:
        is_common = np.bincount(feature.codes) >= _RARE_BELOW
        bins = is_common.cumsum() * is_common
        return Coded(bins.take(feature.codes), np.arange(bins.max() + 1), ordered=False)
    n_bins = min(_MAX_BINS, 2 ** int(np.log2(max(2, min(n_rows / 3, 4.1 * n_rows**0.5)))))
    bins = np.minimum((feature.level_ranks() * n_bins / n_rows).astype(np.intp), n_bins - 1)
    bins *= _MAX_BINS // n_bins
    if feature.levels[-1] == np.inf:
        bins[-1] = _MAX_BINS  # missing values share no bin with the others, however wide
    is_new = run_starts(bins)
    return Coded((is_new.cumsum() - 1).take(feature.codes), bins[is_new] * 1.0, ordered=True)


def rank_forms(truth: Array, codes: Array, folds: Folds) -> tuple[Array, Array, Array]:
    """A numeric target as `Binned.values` needs it.

    The error is absolute, so the best prediction is a bin's median. The mean logit of the bin's
    ranks, mapped back to a value, is close to that however skewed the target, and needs only sums.
    Returns those logits, each fold's sum of their squares, and the value that each rank maps to.
    """
    n_rows = len(truth)
    sizes = np.bincount(codes)
    values, logit_of_code = np.empty((2, len(sizes)))
    values[codes] = truth
    used = sizes.nonzero()[0]
    below = (sizes.cumsum() - sizes / 2).take(used)
    logit_of_code[used] = level_logits = np.log(below / (n_rows - below))
    borders = np.rint(n_rows * _quantile((level_logits[1:] + level_logits[:-1]) / 2))
    starts = np.concatenate([[0], borders.astype(np.intp)])
    logits = logit_of_code.take(codes)
    squares = np.array([np.add.reduce(np.square(logits[train])) for train, _ in folds.splits])
    return logits, squares, values.take(used).repeat(run_lengths(starts, n_rows))


class Binned:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        n_folds = cells.scheme.n_folds
        self._training = cells.training(*np.divmod(np.arange(cells.n_slots * n_folds), n_folds))
        self._of_cell = cells.slot * n_folds + np.minimum(cells.part, n_folds - 1)
        jobs = Groups(cells.job_of_slot, cells.n_jobs)
        self._levels = [_Level(jobs, self._per_slot(cells.size[:, None]))]
        self._steps: list[_Step] = []
        if cells.ordered:
            names = (cells.job_of_slot << _JOB_BITS) + cells.levels.astype(np.intp)
            for merge in _MERGES:
                is_new = run_starts(names >> merge)
                names = names[is_new] >> merge
                self._add_level(is_new)
        else:
            self._add_level(run_starts(cells.job_of_slot))

    def values(self, truth: Array, *forms: Array) -> Array:
        """Cells by targets: the predicted value, given the targets' `rank_forms`."""
        logits, squares, by_rank = forms
        cells, n_targets = self._cells, truth.shape[1]
        squares = squares.reshape(cells.n_jobs, -1, n_targets)
        estimates = self._smooth(cells.rows.sums(logits), squares, jointly=False)
        n_rows = np.diff(cells.job_rows).take(cells.job)[:, None]
        rank = np.minimum((_quantile(estimates) * n_rows).astype(np.intp), n_rows - 1)
        rank += cells.job_rows.take(cells.job)[:, None]
        return by_rank.take(rank * n_targets + np.arange(n_targets))

    def classes(self, counts: Sparse) -> Sparse:
        """Cells by classes: the predicted probabilities."""
        n_cells, width = counts.shape
        if width > _MAX_SMOOTHED_CLASSES:
            return Tree(self._cells).classes(counts)  # each bin's own shares, which stay sparse
        shares = self._smooth(counts.toarray(), self._levels[-1].size, jointly=True)
        bounds = np.arange(n_cells + 1) * width
        return sparse_rows(shares.ravel(), np.tile(np.arange(width), n_cells), bounds, width)

    def _add_level(self, is_new: Array) -> None:
        """Merge the widest bins so far, starting a wider one wherever `is_new`."""
        finer = self._levels[-1]
        jobs = Groups(finer.jobs.of_row[is_new], finer.jobs.count)
        if len(jobs.of_row) == len(is_new):
            return
        merging = Groups(is_new.cumsum() - 1, len(jobs.of_row))
        wider = _Level(jobs, merging.sums(finer.size))
        # How many rows inform the differences between sibling bins, as in a one-way ANOVA.
        share = finer.size * merging.spread(wider.inverse_size)
        self._steps.append(_Step(merging, finer.jobs.sums(finer.size * (1 - share))))
        self._levels.append(wider)

    def _per_slot(self, of_cells: Array) -> Array:
        """Slots by folds by columns: the training totals."""
        return (self._training @ of_cells).reshape(self._cells.n_slots, -1, of_cells.shape[1])

    def _smooth(self, sums: Array, squares: Array, jointly: bool) -> Array:
        """Each cell's estimate, from the cells' `sums` and each fit's sum of `squares`.

        With `jointly`, all columns share their sums of squares, and so their shrinkage.
        """
        totals = [self._per_slot(sums)]
        for step in self._steps:
            totals.append(step.merging.sums(totals[-1]))
        means, explained = [], []
        for level, total in zip(self._levels, totals, strict=True):
            means.append(total * level.inverse_size)
            by_job = level.jobs.sums(total * means[-1])
            explained.append(by_job.sum(axis=2, keepdims=True) if jointly else by_job)
        spare_rows = self._levels[-1].size - self._levels[0].n_filled
        residual = np.maximum(squares - explained[0], 0)
        noise = np.where(spare_rows > 0, residual / np.maximum(spare_rows, 1), squares)

        estimates = means[-1]
        for depth, step in reversed(list(enumerate(self._steps))):
            level = self._levels[depth]
            freedom = level.n_filled - self._levels[depth + 1].n_filled
            # Differences count only beyond one standard deviation above what noise explains.
            by_chance = noise * (freedom + np.sqrt(2 * freedom))
            excess = explained[depth] - explained[depth + 1] - by_chance
            is_real = (excess > _ROUNDING * squares) & (freedom > 0)
            prior_rows = np.full(excess.shape, np.inf)
            np.divide(noise * step.contrast_rows, excess, out=prior_rows, where=is_real)
            trust = level.size / (np.maximum(level.size, 1) + level.jobs.spread(prior_rows))
            estimates = step.merging.spread(estimates)
            estimates += trust * (means[depth] - estimates)
        return estimates.reshape(-1, sums.shape[1]).take(self._of_cell, axis=0)


class _Level:
    """The bins of one width. Arrays are bins, or jobs, by folds by 1."""

    def __init__(self, jobs: Groups, size: Array) -> None:
        self.jobs = jobs
        self.size = size
        self.inverse_size = 1 / np.maximum(size, 1)
        self.n_filled = jobs.sums(np.sign(size))


class _Step(NamedTuple):
    """From one level to the next wider one."""

    merging: Groups
    contrast_rows: Array


def _quantile(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits))
