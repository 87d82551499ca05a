"""Decisions that put alternatives in order."""

from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np

from pref_widgets._labels import COLLECTIONS, LabelLists, as_list, flatten
from pref_widgets._problems import TaskError
from pref_widgets._ragged import Segments, ranges
from pref_widgets.data_processing import UNKNOWN, RankingPosetVec
from pref_widgets.task.arguments import takes_shared_arguments
from pref_widgets.task.core import PrefTask
from pref_widgets.task.offers import Offers, offers_in_lists, offers_in_rows, offers_where
from pref_widgets.task.table import TableReader


@takes_shared_arguments
class RankingTask(PrefTask):
    """One ranking per row.

    Parameters
    ----------
    table : DataFrame or path
        A pandas, Polars or Arrow frame, or the path of a file.
    ranking : column name, optional
        Lists, best first. A list inside one holds tied alternatives.
    features_to_use : column name, list of names, "all" or None, default=None
        The columns to use as features. "all" takes each usable column that has no other role.
    alternatives : column name, optional
        Lists of everything on offer. What was offered but not ranked comes last.
    {shared}
    """

    def __init__(
        self,
        table: Any,
        ranking: Hashable = None,
        features_to_use: Any = None,
        *,
        alternatives: Hashable = None,
        **shared: Any,
    ) -> None:
        if ranking is None and alternatives is None:
            raise TaskError("Name the column of rankings.", "target")
        source = TableReader(table, [ranking, alternatives])
        if ranking is None:
            offers, ranks = offers_in_lists(source, alternatives), None
        elif alternatives is None:
            cells, ranks = _read_rankings(source, ranking)
            offers = offers_in_lists(source, ranking, cells)
            # These lists are the outcome, so their order must not pass for the order presented.
            order = offers.segments.argsort(offers.codes)
            offers.codes, ranks = offers.codes[order], ranks[order]
        else:
            cells, places = _read_rankings(source, ranking)
            offers = offers_in_lists(source, alternatives)
            ranks = np.full(len(offers.codes), np.nan)
            ranks[offers.locate(cells, ranking)] = places
        truth = _rankings(offers, ranks)
        self._read(offers, truth, ranking, features_to_use, shared)

    @classmethod
    @takes_shared_arguments
    def from_long(
        cls,
        table: Any,
        decision: Hashable | Sequence[Hashable],
        alternative: Hashable,
        rank: Hashable = None,
        features_to_use: Any = None,
        *,
        ascending: bool = True,
        **shared: Any,
    ) -> Self:
        """One row per offered alternative, in any order.

        Parameters
        ----------
        table : DataFrame or path
            A pandas, Polars or Arrow frame, or the path of a file.
        decision : column name or list of names
            What identifies each decision.
        alternative : column name
            The alternative that each row offers.
        rank : column name, optional
            Equal ranks are ties, and an alternative with no rank comes after all that have one.
        features_to_use : column name, list of names, "all" or None, default=None
            The columns to use as features. "all" takes each usable column that has no other role.
        ascending : bool, default=True
            Whether the lowest number is best, as with ranks and times. False reads points.
        {shared}

        Returns
        -------
        RankingTask
            The rankings, in the order in which they first appear.
        """
        offers = offers_in_rows(TableReader(table, [alternative]), as_list(decision), alternative)
        ranks = None
        if rank is not None:
            ranks = offers.table.numbers(rank, "target")[offers.table_rows()]
            ranks = ranks if ascending else -ranks
        truth = _rankings(offers, ranks)
        return cls.__new__(cls)._read(offers, truth, rank, features_to_use, shared)

    @classmethod
    @takes_shared_arguments
    def from_wide(
        cls,
        table: Any,
        ranks: Sequence[Hashable],
        features_to_use: Any = None,
        *,
        ascending: bool = True,
        unranked_last: bool = True,
        **shared: Any,
    ) -> Self:
        """One row per decision, and a column of ranks for each alternative, named after it.

        Parameters
        ----------
        table : DataFrame or path
            A pandas, Polars or Arrow frame, or the path of a file.
        ranks : list of column names
            The columns of ranks. A link matches the alternatives through this list.
        features_to_use : column name, list of names, "all" or None, default=None
            The columns to use as features. "all" takes each usable column that has no other role.
        ascending : bool, default=True
            Whether the lowest number is best, as with ranks and times. False reads points.
        unranked_last : bool, default=True
            Whether an empty cell comes last. Otherwise that alternative was not on offer.
        {shared}

        Returns
        -------
        RankingTask
            A ranking for each row.
        """
        names = as_list(ranks)
        if len(names) < 2:
            raise TaskError("Name two or more columns of ranks.", "target")
        source = TableReader(table, names)
        grid = np.column_stack([source.numbers(name, "target") for name in names])
        offered = ~np.isnan(grid) | unranked_last
        slots = RankingPosetVec([names])
        codes = np.broadcast_to(slots.codes, grid.shape)
        offers = offers_where(source, names, slots.entities, codes, offered)
        truth = _rankings(offers, grid[offered] if ascending else -grid[offered])
        return cls.__new__(cls)._read(offers, truth, names[0], features_to_use, shared)


def _read_rankings(table: TableReader, name: Hashable) -> tuple[LabelLists, np.ndarray]:
    """The ranked labels, and a number for each that rises down its list."""
    column = table.column(name, "target")
    lists = column.dropna().tolist() if column.dtype == object else []
    if not {set, frozenset}.isdisjoint(map(type, lists)):
        unordered = column.map(lambda cell: isinstance(cell, set | frozenset)).to_numpy(bool)
        raise table.error("target", name, "holds a set, which has no order,", unordered)
    try:
        cells = table.cells(name, "target")
    except TaskError:
        if not all(isinstance(cell, COLLECTIONS) for cell in lists):
            raise
    else:
        if not any(isinstance(label, tuple | frozenset) for label in cells.items.labels):
            return cells, np.arange(len(cells.items.codes), dtype=float)
    try:
        tiers = flatten(chain.from_iterable(lists))
    except TypeError as error:
        message = f"Column {name!r} must hold lists of labels, or of lists of tied labels."
        raise TaskError(message, "target", name) from error
    tier_sizes = np.abs(tiers.sizes)
    lengths = np.fromiter(map(len, lists), dtype=np.intp)
    owners = np.repeat(np.arange(len(lists)), lengths)
    if (tiers.sizes < 0).any():
        rows = np.flatnonzero(column.notna())[owners[tiers.sizes < 0]]
        raise table.error("target", name, "lists a missing value", rows)
    sizes = np.full(len(table), -1)
    sizes[column.notna()] = np.bincount(owners, tier_sizes, len(lists))
    return LabelLists(sizes, tiers.items), np.repeat(
        np.arange(len(tier_sizes), dtype=float), tier_sizes
    )


def _rankings(offers: Offers, ranks: np.ndarray | None) -> RankingPosetVec:
    levels = None if ranks is None else _dense_levels(offers.segments, ranks)
    return RankingPosetVec.from_arrays(offers.entities, offers.segments, offers.codes, levels)


def _dense_levels(segments: Segments, ranks: np.ndarray) -> np.ndarray:
    """0, 1, 2... within each decision, with no rank last."""
    unranked = np.isnan(ranks)
    ranks = np.where(unranked, np.inf, ranks)
    order = segments.argsort(ranks)
    tier = segments.split_by(ranks[order]).owner
    levels = np.empty(len(ranks), dtype=np.int32)
    levels[order] = tier - segments.spread(tier[segments.starts])
    blank = ~segments.max(~unranked)
    levels[ranges(segments.starts[blank], segments.sizes[blank])] = UNKNOWN
    return levels
