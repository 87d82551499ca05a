"""A feature's finest bins, and the path of halvings that leads to each."""

from dataclasses import dataclass

import numpy as np

from pref_widgets.pps.arrays import Array, run_starts
from pref_widgets.pps.columns import Coded

# The outermost bin at each end is halved this many times more, since tails often differ most.
TAIL_HALVINGS = 3


@dataclass(slots=True, eq=False)
class Feature:
    """A column's values as codes, the same whichever way round its order runs."""

    codes: Array
    n_values: int  # also the code of a missing value
    ordered: bool

    @classmethod
    def of(cls, coded: Coded, n_reference: int) -> "Feature":
        feature = cls(coded.codes, len(coded.levels) - coded.has_missing, coded.ordered)
        if coded.ordered and runs_downward(coded.codes[:n_reference], feature.n_values):
            mirror = np.append(np.arange(feature.n_values)[::-1], feature.n_values)
            feature.codes = mirror.take(coded.codes)
        return feature

    def take(self, rows: Array) -> "Feature":
        return Feature(self.codes.take(rows), self.n_values, self.ordered)


@dataclass(slots=True, eq=False)
class Bins:
    """The finest bins are *leaves*. A path's bits, from the highest, say whether the value is
    missing and then which half it falls in. Leaves with one path are its distinct values.
    """

    leaf: Array  # of each row
    paths: Array  # of each leaf, ascending
    is_mixed: Array  # whether a leaf may hold several values


def runs_downward(codes: Array, n_values: int) -> bool:
    """A direction that follows the rows, not the sign: whether the first two values fall."""
    values = codes[codes < n_values]
    return len(values) > 0 and bool(values[(values != values[0]).argmax()] < values[0])


def quantile_bins(sizes: Array, n_bins: int) -> Array:
    """Each value's bin, by its middle rank, given how many rows hold it."""
    # One dominant value, such as the zero of an amount, must leave bins for the others.
    sizes = np.minimum(sizes, max(int(sizes.sum() - sizes.max(initial=0)), 1))
    twice_rank = 2 * sizes.cumsum() - sizes
    return np.minimum(twice_rank * n_bins // max(2 * int(sizes.sum()), 1), n_bins - 1)


def bin_feature(feature: Feature, n_reference: int, depth: int, most_values: int) -> Bins:
    """Bins cut on the first `n_reference` rows, `depth` halvings deep.

    With at most `most_values` distinct values there, each has a leaf of its own.
    """
    sizes = np.bincount(feature.codes[:n_reference], minlength=feature.n_values + 1)[:-1]
    if feature.ordered:
        leaf, paths, is_mixed = _ordered_leaves(sizes, depth, most_values)
    else:
        # Labels that do not repeat can teach nothing apart, so they share a leaf.
        repeats = sizes > 1
        is_mixed = np.arange(np.count_nonzero(repeats) + (not repeats.all())) == repeats.sum()
        leaf = np.where(repeats, repeats.cumsum() - 1, len(is_mixed) - 1)
        paths = np.zeros(len(is_mixed), np.intp)
    if len(feature.codes) and feature.codes.max() == feature.n_values:
        leaf, is_mixed = np.append(leaf, len(paths)), np.append(is_mixed, False)
        paths = np.append(paths, 1 << depth + TAIL_HALVINGS)
    return Bins(leaf.astype(np.min_scalar_type(len(paths))).take(feature.codes), paths, is_mixed)


def _ordered_leaves(sizes: Array, depth: int, most_values: int) -> tuple[Array, Array, Array]:
    """Each value's leaf, and each leaf's path and whether it is mixed."""
    n_paths, n_tail = 1 << depth + TAIL_HALVINGS, 1 << TAIL_HALVINGS
    paths = quantile_bins(sizes, n_paths)
    paths = np.where((paths < n_tail) | (paths >= n_paths - n_tail), paths, paths & -n_tail)
    is_seen = sizes > 0
    is_new = run_starts(paths)
    if np.count_nonzero(is_seen) <= most_values:
        is_new |= is_seen | run_starts(is_seen)
        return is_new.cumsum() - 1, paths[is_new], ~is_seen[is_new]
    leaf = is_new.cumsum() - 1
    return leaf, paths[is_new], np.bincount(leaf, is_seen) != 1
