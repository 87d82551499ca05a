"""Rows that repeat an earlier row whole, as a bad join or oversampling leaves them.

A copy in the test fold of a row in the training fold lets any feature look its target up. But in
a table of few columns or few values, equal rows are natural, and each one is evidence.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns.column import Column
from pref_widgets.pps.columns.encoding import Coded
from pref_widgets.pps.columns.rows import Rows, Sampling, pack

_FEWEST_REPEATED = 3
_FEWEST_DISTINCT = 30
_WIDEST_LOOKUP = 5
_ROWS_PER_CODE = 3
_SPARSEST_COUNTER = 1.05


class Copies:
    """Judges a table by its first positions. `columns` yields all of its columns."""

    def __init__(self, columns: Callable[[], Iterator[Column]], sampling: Sampling) -> None:
        self._columns = columns
        self._sampling = sampling
        self._bits: dict[int, int] = {}

    def bits(self, reach: int) -> int:
        """The positions below `reach` that hold a copy of an earlier position's row."""
        if self._natural_rows is None:
            return 0
        if reach not in self._bits:
            row_ids = pd.factorize(sum(map(_hashed, self._coded(reach))))[0]
            is_copy = pd.Index(row_ids).duplicated() & ~np.isin(row_ids, self._natural_rows)
            self._bits[reach] = pack(is_copy)
        return self._bits[reach]

    def _coded(self, reach: int) -> Iterator[tuple[int, Coded]]:
        """Each column that varies and does not just count the rows, with its number."""
        rows = Rows(np.arange(reach), reach)
        for number, column in enumerate(self._columns()):
            if column.kind == "unsupported":
                continue
            try:
                coded = column.coded(rows)
            except (TypeError, ValueError, OverflowError):
                continue  # lists or the like, which their own scores report
            if coded.codes.min() < coded.codes.max() and not self._counts_rows(coded):
                yield number, coded

    def _counts_rows(self, column: Coded) -> bool:
        """As an index does that was reset, or saved to a file, after the rows were copied."""
        if not column.ordered or len(column.levels) < len(column.codes):
            return False
        levels = column.levels
        is_dense = levels[-1] - levels[0] < _SPARSEST_COUNTER * self._sampling.n_original_rows
        is_whole = is_dense and (levels == levels.round()).all()
        return bool(is_whole and np.bincount(column.codes).max() == 1)

    @cached_property
    def _natural_rows(self) -> Array | None:
        """Which distinct rows, numbered as they appear, repeat naturally. None if all do."""
        n_rows = self._sampling.reaches[0]
        if n_rows < _FEWEST_DISTINCT:
            return None
        columns, hashes = [], np.zeros(n_rows, np.uint64)
        for column in self._coded(n_rows):
            columns.append(column)
            hashes += _hashed(column)
            # Most tables are cleared by their first few columns, so the rest are never read.
            if len(columns).bit_count() == 1 and n_rows - len(pd.unique(hashes)) < _FEWEST_REPEATED:
                return None
        _, first, counts = np.unique(hashes, return_index=True, return_counts=True)
        counts, first = counts[first.argsort()], np.sort(first)
        if len(first) < _FEWEST_DISTINCT or _is_lookup([c for _, c in columns], counts):
            return None
        # Where chance makes two rows equal, it more often leaves them one value apart.
        has_near_copy = np.zeros(len(first), bool)
        hashes = hashes.take(first)
        n_repeated = np.count_nonzero(counts > 1)
        for column in sorted(columns, key=lambda column: len(column[1].levels)):
            others = hashes - _hashed(column).take(first)
            has_near_copy |= pd.Index(others).duplicated(keep=False)
            unnatural = counts[(counts > 1) & ~has_near_copy]
            are_few = len(unnatural) < max(_FEWEST_REPEATED, n_repeated / 2)
            if are_few or (unnatural - 1).sum() < np.count_nonzero(has_near_copy):
                return None
        return np.flatnonzero(has_near_copy & (counts > unnatural.max()))


class KnownCopies:
    """Those of an excerpt, which lacks the columns to judge by."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def bits(self, reach: int) -> int:
        return self._bits


def _hashed(column: tuple[int, Coded]) -> Array:
    """Random numbers for a column's values. Their sum over the columns identifies a row."""
    number, coded = column
    return pd.util.hash_array(np.arange(len(coded.levels)) + (number + 1 << 32)).take(coded.codes)


def _is_lookup(columns: list[Coded], counts: Array) -> bool:
    """Whether a narrow table holds a code and what follows from it, as a postcode and its town.

    `counts` says how often each distinct row occurs.
    """
    if len(columns) > _WIDEST_LOOKUP:
        return False
    keys = [column for column in columns if len(pd.unique(column.codes)) == len(counts)]
    n_measured = sum(key.ordered and bool((key.levels != key.levels.round()).any()) for key in keys)
    has_code = len(keys) > n_measured
    if counts.mean() < _ROWS_PER_CODE:
        return has_code and len(columns) <= 2
    # Codes may be fractions too, but then they do not all occur equally often.
    return n_measured <= 2 and (has_code or (n_measured > 0 and counts.min() < counts.max()))
