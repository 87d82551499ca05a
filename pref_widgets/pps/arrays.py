"""Grouped operations on flat arrays, shared by the learners and the metrics.

Every sum of floats adds its terms in row order, whatever else is in the batch. That is why a pair
gets the same score, to the last bit, alone and in a matrix.
"""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any  # scipy.sparse.csr_array, which is imported on first use

# Counting in a table beats sorting until the table is this many times longer than the keys.
_TABLE_ADVANTAGE = 4
_LARGEST_KEPT_BYTES = 31 * 2**20


def sparse_rows(values: Array, columns: Array, bounds: Array, width: int) -> Sparse:
    """A sparse matrix whose row i holds the entries from `bounds[i]` to `bounds[i + 1]`."""
    from scipy.sparse import csr_array

    return csr_array((values, columns, bounds), shape=(len(bounds) - 1, width))


class Groups:
    """An assignment of rows to groups, for adding up many arrays in the same way."""

    def __init__(self, of_row: Array, count: int) -> None:
        self.of_row = of_row
        self.count = count

    def sums(self, values: Array) -> Array:
        """The sum over the first axis, within each group."""
        flat = values.reshape(len(values), -1)
        if flat.shape[1] == 1:
            sums = np.bincount(self.of_row, flat[:, 0], self.count)
        else:
            sums = self._members @ flat
        return sums.reshape(self.count, *values.shape[1:])

    def spread(self, of_groups: Array) -> Array:
        """Each group's value, at each of its rows."""
        return of_groups.take(self.of_row, axis=0)

    @cached_property
    def _members(self) -> Sparse:
        from scipy.sparse import csc_array

        n_rows = len(self.of_row)
        entries = np.ones(n_rows), self.of_row, np.arange(n_rows + 1)
        return csc_array(entries, shape=(self.count, n_rows))


def run_starts(keys: Array) -> Array:
    """True where a run of equal keys begins."""
    starts = np.empty(len(keys), bool)
    starts[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def run_lengths(starts: Array, total: int) -> Array:
    """The lengths of consecutive runs, given the position where each begins."""
    lengths = np.empty_like(starts)
    lengths[:-1] = starts[1:]
    lengths[-1:] = total
    lengths -= starts
    return lengths


def stable_order(codes: Array) -> Array:
    """A stable argsort, which NumPy does in linear time on small integers."""
    return codes.astype(np.min_scalar_type(codes.max(initial=0))).argsort(kind="stable")


def tally(keys: Array, size: int) -> tuple[Array, Array]:
    """The distinct keys, all below `size`, in order, and how often each occurs."""
    if size <= _TABLE_ADVANTAGE * len(keys):
        counts = np.bincount(keys)
        distinct = (counts > 0).nonzero()[0]
        return distinct, counts.take(distinct)
    keys = np.sort(keys)
    starts = run_starts(keys).nonzero()[0]
    return keys.take(starts), run_lengths(starts, len(keys))


def renumber(keys: Array, size: int) -> tuple[Array, Array]:
    """The distinct keys, all below `size`, in order, and each key's position among them."""
    is_used = np.zeros(size, bool)
    is_used[keys] = True
    distinct = is_used.nonzero()[0]
    if len(distinct) == size:
        return distinct, keys
    position = np.empty(size, np.intp)
    position[distinct] = np.arange(len(distinct))
    return distinct, position.take(keys)


def keep_freed_memory() -> None:
    """Stop glibc from returning every temporary array to the system, only to fault it in again.

    It keeps freed blocks up to the size of the largest it has released, so release one that is
    never touched. This halves the time of some matrices, and does nothing on other systems.
    """
    np.empty(_LARGEST_KEPT_BYTES, np.uint8)
