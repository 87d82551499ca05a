"""Cutting a frame down to the rows that scoring will read, so that only those need to travel.

An excerpt keeps its rows in table order and knows their sampling order. Every pair therefore
finds the same rows in it as in the whole frame, and gets the same score.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations_with_replacement
from operator import and_

import numpy as np

from pref_widgets._values import ColumnKind
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns.column import Column
from pref_widgets.pps.columns.copies import KnownCopies
from pref_widgets.pps.columns.rows import Sampling, pack, unpack
from pref_widgets.pps.columns.sources import ColumnSource, Values
from pref_widgets.pps.columns.table import Table


def excerpt(table: Table, names: Sequence[Hashable]) -> Table:
    """A small table that scores any pair of `names` as `table` does."""
    groups = table.groups
    columns = list(dict.fromkeys([*map(table.column, names), *([groups] if groups else [])]))

    def present_bits(reach: int) -> list[int]:
        grouped = groups.present_bits(reach) if groups else -1
        return [column.present_bits(reach) & grouped for column in columns]

    needed = needed_positions(table.sampling, present_bits)
    positions, sampling = table.sampling.restricted(needed)
    frame = _HeldFrame(
        [column.name for column in columns],
        len(positions),
        [_HeldSource.of(column, positions) for column in columns],
    )
    small = Table(frame, replace(table.options, types=None), sampling)
    if table.options.learner == "binned":
        copies = unpack(table.copies.bits(int(needed.max(initial=0)) + 1))
        small.copies = KnownCopies(pack(np.isin(needed, copies)))
    return small


def needed_positions(sampling: Sampling, present_bits: Callable[[int], list[int]]) -> Array:
    """Every position that some pair uses, given each column's present positions below a reach."""
    needed = (1 << sampling.reaches[0]) - 1
    pending: list[tuple[int, int]] | None = None
    for reach in sampling.reaches if len(sampling.reaches) > 1 else ():
        bits = present_bits(reach)
        if pending is None:
            if reduce(and_, bits, needed).bit_count() > sampling.size:
                break
            pending = list(combinations_with_replacement(range(len(bits)), 2))
        short = []
        for i, j in pending:
            both = bits[i] & bits[j]
            needed |= both
            if both.bit_count() <= sampling.size:
                short.append((i, j))
        if not (pending := short):
            break
    return unpack(needed)


@dataclass
class _HeldSource:
    """A column's present values, already parsed. Scoring never takes a missing one."""

    dtype: str
    kind: ColumnKind
    values: Values
    mask: Array
    has_boxed_numbers: bool = False

    @classmethod
    def of(cls, column: Column, positions: Array) -> "_HeldSource":
        mask = column.present_at(positions)
        return cls(column.source.dtype, column.kind, column.read(positions[mask]), mask)

    def take(self, rows: Array | slice) -> Values:
        return self.values.take((np.cumsum(self.mask) - 1)[rows])

    def present(self, rows: Array | slice) -> Array:
        return self.mask[rows]


@dataclass
class _HeldFrame:
    names: list[Hashable]
    n_rows: int
    sources: list[_HeldSource]

    def source(self, position: int) -> ColumnSource:
        return self.sources[position]
