"""A regularised one-feature learner: nested bins, each trusted as far as the data allows.

An ordered feature is cut into quantile bins, which merge four at a time into ever wider ones. A
categorical feature has one bin for each category, and one for all rare categories. From the
widest bins down, each estimate moves from its parent's towards its own mean by an empirical Bayes
factor. That factor is zero wherever the bins differ no more than noise would make them.
"""

import numpy as np

from pref_widgets.pps.arrays import Array, Sparse, group_sums, run_starts, sparse_rows
from pref_widgets.pps.cells import Cells
from pref_widgets.pps.encoding import Coded
from pref_widgets.pps.tree import Tree

_MAX_BINS = 256
_MERGES = (2, 2, 2, 3)  # bits dropped from a bin's number at each level; the last leaves the job
_JOB_BITS = sum(_MERGES)
_RARE_BELOW = 4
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


def to_logits(truth: Array) -> tuple[Array, Array]:
    """Each value's rank as a logit, and for each rank the value whose logit is nearest to it.

    The error is absolute, so the best prediction is a bin's median. A mean of logits, mapped back
    to a value, is close to that median however skewed the target is, and needs only sums.
    """
    values, codes, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    below = sizes.cumsum() - sizes / 2
    logits = np.log(below / (len(truth) - below))
    borders = _quantile((logits[1:] + logits[:-1]) / 2) * len(truth)
    ends = np.concatenate([[0], np.rint(borders).astype(np.intp), [len(truth)]])
    return logits.take(codes), values.repeat(np.diff(ends))


class Binned:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        n_folds = cells.scheme.n_folds
        self._training = cells.training(*np.divmod(np.arange(cells.n_slots * n_folds), n_folds))
        self._of_cell = cells.slot * n_folds + np.minimum(cells.part, n_folds - 1)
        self._levels = [_Level(cells.job_of_slot, self._per_slot(cells.size[:, None]), cells)]
        if cells.ordered:
            names = (cells.job_of_slot << _JOB_BITS) + cells.levels.astype(np.intp)
        for merge in _MERGES if cells.ordered else (0,):
            fine = self._levels[-1]
            if cells.ordered:
                is_new = run_starts(names >> merge)
                parent, names = is_new.cumsum() - 1, names[is_new] >> merge
                job = fine.job[is_new]
            else:
                parent, job = fine.job, np.arange(cells.n_jobs)
            self._levels.append(fine.merge(parent, job, cells))

    def values(self, logits: Array, by_rank: Array) -> Array:
        """Cells by targets: the predicted value, given the two results of `to_logits`."""
        cells = self._cells
        estimates = self._smooth(cells.sums(logits), cells.sums(logits * logits), jointly=False)
        n_rows = np.diff(cells.job_rows).take(cells.job)[:, None]
        rank = np.minimum((_quantile(estimates) * n_rows).astype(np.intp), n_rows - 1)
        rank += cells.job_rows.take(cells.job)[:, None]
        return by_rank.take(rank * logits.shape[1] + np.arange(logits.shape[1]))

    def classes(self, counts: Sparse) -> Sparse:
        """Cells by classes: the predicted probabilities."""
        n_cells, width = counts.shape
        if width > _MAX_SMOOTHED_CLASSES:
            return Tree(self._cells).classes(counts)  # each bin's own shares, which stay sparse
        dense = counts.toarray()
        shares = self._smooth(dense, dense, jointly=True)
        bounds = np.arange(n_cells + 1) * width
        return sparse_rows(shares.ravel(), np.tile(np.arange(width), n_cells), bounds, width)

    def _per_slot(self, of_cells: Array) -> Array:
        """Slots by folds by columns: the training totals."""
        return (self._training @ of_cells).reshape(self._cells.n_slots, -1, of_cells.shape[1])

    def _smooth(self, sums: Array, squares: Array, jointly: bool) -> Array:
        """Each cell's estimate. With `jointly`, all columns share their shrinkage."""

        def per_job(level: _Level, terms: Array) -> Array:
            totals = _merged(level.job, self._cells.n_jobs, terms)
            return totals.mean(axis=2, keepdims=True) if jointly else totals

        totals = self._per_slot(sums)
        means, explained = [], []
        for level in self._levels:
            means.append(totals * level.inverse_size)
            explained.append(per_job(level, totals * means[-1]))
            if level.parent is not None:
                totals = _merged(level.parent, level.parent[-1] + 1, totals)
        finest, widest = self._levels[0], self._levels[-1]
        residual = np.maximum(per_job(finest, self._per_slot(squares)) - explained[0], 0)
        spare_rows = widest.size - finest.n_filled
        noise = np.where(spare_rows > 0, residual / np.maximum(spare_rows, 1), 1e300)

        estimates = means[-1]
        for depth in reversed(range(len(self._levels) - 1)):
            level = self._levels[depth]
            freedom = level.n_filled - self._levels[depth + 1].n_filled
            # Differences count only beyond one standard deviation above what noise explains.
            by_chance = noise * (freedom + np.sqrt(2 * freedom))
            excess = explained[depth] - explained[depth + 1] - by_chance
            is_real = (excess > 1e-9 * explained[0]) & (freedom > 0)
            prior_rows = np.full(excess.shape, np.inf)
            np.divide(noise * level.contrast_rows, excess, out=prior_rows, where=is_real)
            trust = level.size / (np.maximum(level.size, 1) + prior_rows.take(level.job, axis=0))
            estimates = estimates.take(level.parent, axis=0)
            estimates += trust * (means[depth] - estimates)
        return estimates.reshape(-1, sums.shape[1]).take(self._of_cell, axis=0)


class _Level:
    """The bins of one width. Arrays are bins (or jobs) by folds by 1."""

    def __init__(self, job: Array, size: Array, cells: Cells) -> None:
        self.job = job
        self.size = size
        self.inverse_size = 1 / np.maximum(size, 1)
        self.n_filled = _merged(job, cells.n_jobs, np.sign(size))
        self.parent: Array | None = None
        self.contrast_rows = np.zeros(0)

    def merge(self, parent: Array, job: Array, cells: Cells) -> "_Level":
        wider = _Level(job, _merged(parent, len(job), self.size), cells)
        self.parent = parent
        # How many rows inform the differences between sibling bins, as in a one-way ANOVA.
        share = self.size * wider.inverse_size.take(parent, axis=0)
        self.contrast_rows = _merged(self.job, cells.n_jobs, self.size * (1 - share))
        return wider


def _merged(groups: Array, n_groups: int, values: Array) -> Array:
    flat = values.reshape(len(values), -1)
    return group_sums(groups, n_groups, flat).reshape(n_groups, *values.shape[1:])


def _quantile(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits))
