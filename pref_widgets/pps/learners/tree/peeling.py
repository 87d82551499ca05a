"""Where a tree on a one-hot feature sends a category that it has never seen.

Each split of such a tree peels off one category: the one whose removal lowers impurity most. An
unseen category matches no split, so it lands in the leaf that is left at the end. Both functions
peel many fits in step; `fit` numbers the fit of each training category, in ascending order.
"""

import numpy as np

from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array, Sparse, run_lengths, run_starts, sparse_rows

# Means and gains are compared as integers of this many bits, so that rounding cannot break a tie.
_BITS = 36
_TOP = 1 << _BITS
_STRIDE = 2 * _TOP
_TIE = 1e-9
_NO_LEVERAGE = 1e-6
# Classification peels one category at a time once this few are left, and a share of them before.
_EXACT_BELOW = 48
_HASTE = 8
_SIGNATURES = 64
_MOST_CLASSES = 32


def last_means(fit: Array, sizes: Array, means: Array) -> Array:
    """The mean of each fit's last leaf in a regression.

    The gain of a category with w of the n rows grows with sqrt(w / (n - w)) times its distance
    from the mean of all. So among the categories of one size, a *queue*, only the ends compete.
    Peeling one from below the mean raises every gain below and lowers every gain above. All that
    beat the best of the other side are therefore certain to go, and go in one round.
    """
    first = run_starts(fit).nonzero()[0]
    lowest = np.minimum.reduceat(means, first)
    step = (np.maximum.reduceat(means, first) - lowest) / _TOP
    step[step == 0] = 1
    heights = np.rint((means - lowest.take(fit)) / step.take(fit)).astype(np.int64)

    span = int(sizes.max()) + 1
    queues, queue = np.unique(fit * span + sizes.astype(np.int64), return_inverse=True)
    keys = np.sort(queue * _STRIDE + heights)
    heights = np.append(keys & (_STRIDE - 1), 0)
    running = bounds_of(heights)
    bounds = bounds_of(np.bincount(queue))

    # One column for each fit and one row for each of its queues, padded with empty queues.
    owner = queues // span
    place = np.arange(len(queues)) - bounds_of(np.bincount(owner)).take(owner), owner
    start, end, weight, base = np.zeros((4, place[0].max() + 1, len(first)), np.int64)
    start[place], end[place], weight[place] = bounds[:-1], bounds[1:], queues % span
    base[place] = np.arange(len(queues)) * _STRIDE

    last = np.empty(len(first))
    active = np.arange(len(first))
    add, greatest = np.add.reduce, np.maximum.reduce
    length = end - start
    n_left = add(length)
    while len(active):
        n_rows = add(weight * length)
        mean = add(weight * (running.take(end) - running.take(start))) / n_rows
        leverage = np.sqrt(weight * np.sign(length) / np.maximum(n_rows - weight, 1))
        low_gain = greatest((mean - heights.take(start)) * leverage)
        high_gain = greatest((heights.take(end - 1) - mean) * leverage)
        peels_low = low_gain > high_gain * (1 + _TIE)
        rival = np.where(peels_low, -high_gain, low_gain * (1 - 2 * _TIE))
        limit = np.ceil(mean + rival / np.maximum(leverage, _NO_LEVERAGE)).astype(np.int64)
        cut = np.minimum(
            np.maximum(keys.searchsorted((base + limit).ravel()).reshape(end.shape), start), end
        )
        np.copyto(start, cut, where=peels_low)
        np.copyto(end, cut, where=~peels_low)

        # The last two categories always tie. Pooling them is the middle of a tree's two answers.
        length = end - start
        before, n_left = n_left, add(length)
        going = (before > np.maximum(n_left, 2)) & (n_left > 0)
        if not going.all():
            last[active] = mean
            active, n_left, start, end, length, weight, base = (
                each.compress(going, axis=-1)
                for each in (active, n_left, start, end, length, weight, base)
            )
    return lowest + last * step


def last_classes(fit: Array, counts: Sparse) -> Sparse:
    """Fits by classes: the rows in each fit's last leaf, given each category's `counts`.

    Categories with the same counts go together; a signature of the counts breaks other ties. If
    all that are left tie, they are the last leaf.
    """
    n_fits, width = fit[-1] + 1, counts.shape[1]
    lengths = np.diff(counts.indptr)
    count = counts.data
    pools, pool = np.unique(fit.repeat(lengths) * width + counts.indices, return_inverse=True)
    fit_of_pool = pools // width
    sizes = np.add.reduceat(count, counts.indptr[:-1])
    squares = np.add.reduceat(count * count, counts.indptr[:-1])
    signature = np.add.reduceat(count * counts.indices, counts.indptr[:-1]).astype(np.int64)
    signature %= _SIGNATURES

    last = np.zeros(len(pools))
    while len(fit):
        first = run_starts(fit).nonzero()[0]
        n_left = run_lengths(first, len(fit))
        pooled = np.bincount(pool, count, len(pools))
        n_rows = np.add.reduceat(sizes, first).repeat(n_left)
        pooled_squares = np.bincount(fit_of_pool, pooled * pooled).take(fit)
        overlap = np.add.reduceat(count * pooled.take(pool), bounds_of(lengths)[:-1])
        distance = n_rows * (n_rows * squares - 2 * sizes * overlap) + sizes**2 * pooled_squares
        gain = np.maximum(distance, 0) / (sizes * np.maximum(n_rows - sizes, 1))

        best = np.maximum(np.maximum.reduceat(gain, first), _TIE).repeat(n_left)
        grade = np.rint(gain / best * (_TOP // _SIGNATURES)).astype(np.int64)
        keys = fit * _STRIDE + grade * _SIGNATURES + signature
        n_peeled = 1 + np.maximum(n_left - _EXACT_BELOW, 0) // _HASTE
        ranked = np.sort(keys)
        # Haste must not reach down to the lowest gain, which would leave nothing.
        cut = np.maximum(ranked.take(first + n_left - n_peeled), ranked.take(first) + 1)
        all_tie = np.minimum.reduceat(grade, first) == np.maximum.reduceat(grade, first)
        stays = keys < cut.repeat(n_left)
        if all_tie.any():
            finished = np.zeros(n_fits, bool)
            finished[fit.take(first[all_tie])] = True
            last += pooled * finished.take(fit_of_pool)
            stays &= ~finished.take(fit)
        kept = stays.repeat(lengths)
        count, pool = count[kept], pool[kept]
        fit, lengths, sizes, squares, signature = (
            each[stays] for each in (fit, lengths, sizes, squares, signature)
        )

    # Every unseen category gets a copy of this leaf, so it must not hold thousands of classes.
    by_size = np.lexsort((-last, fit_of_pool))
    rank = np.arange(len(pools)) - bounds_of(np.bincount(fit_of_pool)).take(fit_of_pool)
    kept = np.sort(by_size[(rank < _MOST_CLASSES) & (last.take(by_size) > 0)])
    bounds = bounds_of(np.bincount(fit_of_pool.take(kept)))
    return sparse_rows(last.take(kept), pools.take(kept) % width, bounds, width)
