"""Each fold's score for a batch of jobs, from the predictions for its cells."""

import numpy as np

from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array, Sparse, run_lengths, run_starts
from pref_widgets.pps.learners.tree.cells import Cells

_PROBABILITY_BITS = 31


def mean_absolute_error(cells: Cells, truth: Array, predicted: Array) -> Array:
    """Jobs by folds by targets."""
    errors = cells.rows.spread(predicted)
    errors -= truth
    np.abs(errors, out=errors)
    totals = cells.by_job_part.sums(cells.rows.sums(errors))
    return cells.by_fold(totals) / cells.by_fold(cells.part_sizes)[:, :, None]


def likeliest(weights: Sparse) -> Array:
    """Each row's class of greatest weight, the lowest on a tie, and 0 for an empty row."""
    n_rows, width = weights.shape
    row = _row_of_entry(weights)
    greatest = np.zeros(n_rows)
    np.maximum.at(greatest, row, weights.data)
    is_beaten = weights.data < greatest.take(row)
    best = np.full(n_rows, width)
    np.minimum.at(best, row, weights.indices + is_beaten * np.intp(width))
    return best * (best < width)


def weighted_f1(cells: Cells, counts: Sparse, weights: Sparse) -> Array:
    """Jobs by folds, from the true `counts` and predicted `weights` of each class in each cell."""
    width = counts.shape[1]
    size = len(cells.part_sizes) * width
    guess = likeliest(weights)
    cell = _row_of_entry(counts)
    true_class = cells.job_part.take(cell) * width + counts.indices
    support = np.bincount(true_class, counts.data, size)
    hits = np.bincount(true_class, counts.data * (guess.take(cell) == counts.indices), size)
    guessed = np.bincount(cells.job_part * width + guess, cells.size, size)
    found = (hits > 0).nonzero()[0]
    support = support.take(found)
    weighted = support * 2 * hits.take(found) / (support + guessed.take(found))
    totals = np.bincount(found // width, weighted, len(cells.part_sizes))
    return cells.by_fold(totals) / cells.by_fold(cells.part_sizes)


def roc_auc(cells: Cells, counts: Sparse, weights: Sparse) -> Array:
    """Jobs by folds: each class against the rest, weighted by support. NaN if a fold has one class.

    This is the rank-sum form. Only cells that give a class some probability are sorted; the
    others tie for its lowest rank.
    """
    width = counts.shape[1]
    n_job_parts = len(cells.part_sizes)
    size = n_job_parts * width
    true_class = cells.job_part.take(_row_of_entry(counts)) * width + counts.indices
    support = np.bincount(true_class, counts.data, size)

    cell = _row_of_entry(weights)
    probability = weights.data / np.bincount(cell, weights.data).take(cell)
    grade = np.rint(probability * 2**_PROBABILITY_BITS).astype(np.int64)
    contest = cells.job_part.take(cell) * width + weights.indices
    matters = ((grade > 0) & (support.take(contest) > 0)).nonzero()[0]
    keys = (contest.take(matters) << _PROBABILITY_BITS + 1) + grade.take(matters)
    order = keys.argsort()
    keys, entry = keys.take(order), matters.take(order)
    cell, contest = cell.take(entry), contest.take(entry)
    positives = counts[cell, weights.indices.take(entry)] if len(cell) else np.zeros(0)

    rows = cells.size.take(cell)
    running = np.concatenate([[0], rows.cumsum()])
    tie = run_starts(keys).nonzero()[0]
    tie_length = run_lengths(tie, len(keys))
    midrank = ((running.take(tie) + running.take(tie + tie_length)) / 2).repeat(tie_length)
    ranked = np.bincount(contest, rows, size)
    n_rows = cells.part_sizes.repeat(width)
    unranked = n_rows - ranked
    midrank += (unranked - bounds_of(ranked.astype(np.intp))[:-1]).take(contest)
    unranked_positives = support - np.bincount(contest, positives, size)
    rank_sum = np.bincount(contest, positives * midrank, size) + unranked_positives * unranked / 2

    held = ((support > 0) & (support < n_rows)).nonzero()[0]
    weighted = (rank_sum - support**2 / 2).take(held) / (n_rows - support).take(held)
    totals = np.bincount(held // width, weighted, n_job_parts)
    weight = np.bincount(held // width, support.take(held), n_job_parts)
    return cells.by_fold(totals / np.where(weight > 0, weight, np.nan))


def _row_of_entry(matrix: Sparse) -> Array:
    return np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
