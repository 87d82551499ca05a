"""The one representation of preferences, shared by the truth and by predictions."""

import copy
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from pref_widgets._labels import flatten, positions_in, sorted_union
from pref_widgets._problems import listing
from pref_widgets._ragged import ForgetsCaches, Segments, ranges, repeated_rows

__all__ = ["PosetVector", "RankingPosetVec", "SubsetPosetVec"]

MAX_PAIRS = 100_000_000
UNKNOWN = -1


class RowPairs(NamedTuple):
    """Pairs of rows within decisions, in the order presented."""

    first: np.ndarray
    second: np.ndarray
    decision: np.ndarray
    share: np.ndarray | None = None  # How much of the win went to the first.


class PosetVector(ForgetsCaches):
    """One partial order per decision, as ragged arrays with a row per offered alternative.

    Attributes
    ----------
    entities : pandas.Index
        The sorted labels.
    segments : Segments
        Which rows form each decision; `offsets` says where each starts.
    codes : ndarray of int
        Each row's entity number, in the order presented.
    levels : ndarray of int
        Each row's place, 0 being best, or -1 where the outcome is unknown. A pair won by the second
        is `1 0`, a subset `0 1 0`, a ranking `2 0 1`, a drawn pair `0 0`.
    paired : bool
        Whether decisions are games between two sides, which can be drawn.
    shares : ndarray or None
        The first side's share of each win, where some are fractions other than a half.
    columns : tuple
        The table's column for each position, where positions have columns.
    """

    entities: pd.Index
    segments: Segments
    codes: np.ndarray
    levels: np.ndarray
    paired: bool = False
    shares: np.ndarray | None = None
    columns: tuple[Hashable, ...] = ()

    @classmethod
    def from_arrays(
        cls,
        entities: pd.Index,
        segments: Segments,
        codes: np.ndarray,
        levels: np.ndarray | None = None,
        *,
        paired: bool = False,
        shares: np.ndarray | None = None,
        columns: tuple[Hashable, ...] = (),
    ) -> Self:
        """Wrap arrays, without checking or copying them.

        Parameters
        ----------
        entities : pandas.Index
            The sorted labels.
        segments : Segments
            Which rows form each decision.
        codes : ndarray of int
            Each row's entity number.
        levels : ndarray of int, optional
            Each row's place. By default, the outcomes are unknown.
        paired : bool, default=False
            Whether decisions are games between two sides.
        shares : ndarray, optional
            The first side's share of each win.
        columns : tuple, optional
            The table's column for each position.

        Returns
        -------
        PosetVector
            A vector of this class.
        """
        vector = cls.__new__(cls)
        vector.entities, vector.segments, vector.codes = entities, segments, codes
        vector.levels = np.full(len(codes), UNKNOWN, dtype=np.int8) if levels is None else levels
        vector.paired, vector.shares, vector.columns = paired, shares, columns
        return vector

    def with_levels(
        self, levels: np.ndarray | None, kind: "type[PosetVector] | None" = None
    ) -> Any:
        """The same offers with other outcomes.

        Parameters
        ----------
        levels : ndarray of int or None
            Each row's place, or None for unknown outcomes.
        kind : type, optional
            The class of the result. By default, this vector's.

        Returns
        -------
        PosetVector
            The new vector.
        """
        vector = (kind or type(self)).from_arrays(self.entities, self.segments, self.codes, levels)
        vector.paired, vector.columns = self.paired, self.columns
        return vector

    def take(self, decisions: np.ndarray, keep_entities: bool = False) -> Self:
        """Select whole decisions.

        Parameters
        ----------
        decisions : ndarray of int
            Their positions.
        keep_entities : bool, default=False
            Whether to keep the entities that they do not offer.

        Returns
        -------
        PosetVector
            Those decisions.
        """
        taken = copy.copy(self)
        taken.segments, rows = self.segments.take(decisions)
        codes, taken.levels = self.codes[rows], self.levels[rows]
        offered = (np.bincount(codes, minlength=len(self.entities)) > 0) | keep_entities
        taken.entities = self.entities[offered]
        taken.codes = codes if offered.all() else (np.cumsum(offered) - 1)[codes]
        taken.shares = None if self.shares is None else self.shares[decisions]
        return taken

    def __len__(self) -> int:
        return self.segments.count

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self):,} decisions, {len(self.entities):,} entities)"

    @property
    def offsets(self) -> np.ndarray:
        """The row where each decision starts, then where the last one ends."""
        return self.segments.offsets

    @property
    def labels(self) -> np.ndarray:
        """Each row's entity."""
        return self.entities.to_numpy()[self.codes]

    @property
    def chosen(self) -> np.ndarray:
        """Whether each row is at the top of its decision. Both sides of a draw are."""
        return self.levels == 0

    @property
    def first_share(self) -> np.ndarray:
        """For pairs: 1 where the first side won, 0 where it lost, 0.5 for a draw."""
        if self.shares is not None:
            return self.shares
        return (self.levels[1::2] - self.levels[::2] + 1) * 0.5

    @property
    def wins(self) -> np.ndarray:
        """What each row won: 1 if chosen, 0 if not, and its share in a pair."""
        if not self.paired:
            return self.chosen.astype(float)
        share = self.first_share
        return np.column_stack([share, 1 - share]).ravel()

    def unknown_decisions(self) -> np.ndarray:
        """Find the decisions that have no outcome.

        Returns
        -------
        ndarray of int
            Their positions.
        """
        if self.levels.min(initial=0) >= 0:
            return np.empty(0, dtype=np.intp)
        return np.flatnonzero(self.levels[self.segments.starts] == UNKNOWN)

    def require_outcomes(self) -> None:
        """Raise ValueError if a decision has no outcome."""
        if len(unknown := self.unknown_decisions()):
            raise ValueError(f"The outcome is missing for decisions {listing(unknown)}.")

    def aligned_levels(self, other: "PosetVector") -> np.ndarray:
        """The levels that another vector gives to this vector's rows.

        Parameters
        ----------
        other : PosetVector
            It makes the same offers, each in any order.

        Returns
        -------
        ndarray of int
            A level for each row.
        """
        if len(other) != len(self):
            raise ValueError(f"The vectors hold {len(self):,} and {len(other):,} decisions.")
        other.require_outcomes()
        differing = np.flatnonzero(self.segments.sizes != other.segments.sizes)
        if not len(differing):
            codes = positions_in(self.entities, other.entities)[other.codes]
            if np.array_equal(codes, self.codes):
                return other.levels
            ours, theirs = self.segments.argsort(self.codes), self.segments.argsort(codes)
            differing = np.unique(self.segments.owner[self.codes[ours] != codes[theirs]])
        if len(differing):
            raise ValueError(
                f"The vectors offer other alternatives in decisions {listing(differing)}."
            )
        levels = np.empty_like(other.levels)
        levels[ours] = other.levels[theirs]
        return levels

    @cached_property
    def top_input_data(self) -> np.ndarray:
        """What was chosen: a flat array if always one alternative, else an array per decision."""
        return self._labels_where(self.chosen, flat=True)

    @cached_property
    def boot_input_data(self) -> np.ndarray:
        """What was not chosen: a flat array for pairs, else a sorted array per decision."""
        return self._labels_where(~self.chosen, flat=self.paired)

    def _labels_where(self, keep: np.ndarray, flat: bool) -> np.ndarray:
        self.require_outcomes()
        kept = Segments.of_sizes(self.segments.sum(keep))
        if flat and kept.width == 1:
            return self.entities.to_numpy()[self.codes[keep]]
        order = self.segments.argsort(self.codes)
        return kept.as_cells(self.entities.to_numpy()[self.codes[order[keep[order]]]])

    def decided_pairs(self) -> RowPairs:
        """Every game, or every pair of alternatives that a decision placed apart.

        Returns
        -------
        RowPairs
            The two rows of each pair, and its decision, with the first row's share of the win.
        """
        if self.paired:
            return self.all_pairs()._replace(share=self.first_share)
        return next(self.pair_blocks(decided=True, size=MAX_PAIRS))

    def all_pairs(self) -> RowPairs:
        """Every pair of alternatives that were offered together.

        Returns
        -------
        RowPairs
            The two rows of each pair, and its decision.
        """
        return next(self.pair_blocks(decided=False, size=MAX_PAIRS))

    def pair_blocks(self, decided: bool, size: int = 1 << 18) -> Iterator[RowPairs]:
        """`decided_pairs` or `all_pairs` of rankings and offers, about `size` at a time."""
        if self.segments.width == 2 and not decided:
            decisions = np.arange(len(self))
            yield RowPairs(2 * decisions, 2 * decisions + 1, decisions)
            return
        order, start, partners = self._partners(decided)
        totals = np.cumsum(partners)
        cuts = np.unique(np.searchsorted(totals, np.arange(size, partners.sum(), size), "right"))
        for low, high in pairwise([0, *cuts[cuts > 0], len(start)]):
            counts = partners[low:high]
            upper, lower = order[low:high].repeat(counts), order[ranges(start[low:high], counts)]
            first, second = np.minimum(upper, lower), np.maximum(upper, lower)
            share = (upper < lower).astype(float) if decided else None
            yield RowPairs(first, second, self.segments.owner[first], share)

    def count_pairs(self, decided: bool) -> int:
        return int(self._partners(decided)[2].sum())

    def _partners(self, decided: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows in order; and for each, where in that order its partners start, and how many."""
        order = np.arange(len(self.codes))
        start = order + 1
        if decided:
            order = self.segments.argsort(self.levels)
            tiers = self.segments.split_by(self.levels[order])
            start = tiers.spread(tiers.offsets[1:])
        partners = self.segments.spread(self.offsets[1:]) - start
        if partners.sum() > MAX_PAIRS:
            raise ValueError(
                f"These decisions make {partners.sum():,} pairs; the limit is {MAX_PAIRS:,}. "
                "ConditionalLogit and PlackettLuce need no pairs."
            )
        return order, start, partners

    def pairwise_reducer(self) -> tuple[pd.DataFrame, np.ndarray]:
        """Reduce the decisions to pairs.

        Returns
        -------
        table : DataFrame
            `alt1`, `alt2` and `alt1_top`.
        decision : ndarray of int
            The decision that each pair came from.
        """
        self.require_outcomes()
        first, second, decision, share = self.decided_pairs()
        assert share is not None
        labels = self.labels
        top = share if (share % 1).any() else share.astype(int)
        table = pd.DataFrame({"alt1": labels[first], "alt2": labels[second], "alt1_top": top})
        return table, decision

    def classifier_reducer(self) -> tuple[pd.DataFrame, np.ndarray]:
        """Reduce the decisions to rows for a classifier.

        Returns
        -------
        table : DataFrame
            `alternative` and `chosen`.
        decision : ndarray of int
            The decision that each row came from.
        """
        self.require_outcomes()
        table = pd.DataFrame({"alternative": self.labels, "chosen": self.chosen.astype(int)})
        return table, self.segments.owner


class SubsetPosetVec(PosetVector):
    """Decisions that split their alternatives into the chosen (top) and the rest (boot).

    Parameters
    ----------
    top_input_data, boot_input_data : sequence
        An entry per decision: a label, or a collection of labels.
    """

    def __init__(self, top_input_data: Any, boot_input_data: Any) -> None:
        top, boot = flatten(top_input_data), flatten(boot_input_data)
        if len(top.sizes) != len(boot.sizes):
            raise ValueError(
                f"top_input_data has {len(top.sizes)} decisions, "
                f"but boot_input_data has {len(boot.sizes)}."
            )
        top_sizes, boot_sizes = top.sizes.clip(0), boot.sizes.clip(0)
        if len(empty := np.flatnonzero(top_sizes + boot_sizes == 0)):
            raise ValueError(f"Decisions {listing(empty)} have no alternatives.")
        self.entities = sorted_union([top.items.labels, boot.items.labels])
        self.segments = Segments.of_sizes(top_sizes + boot_sizes)
        in_boot = self.segments.positions() >= self.segments.spread(top_sizes)
        self.levels = in_boot.astype(np.int8)
        self.codes = np.empty(len(in_boot), dtype=np.intp)
        for rows, items in ((~in_boot, top.items), (in_boot, boot.items)):
            self.codes[rows] = items.lookup(positions_in(self.entities, items.labels))
        self.paired = bool((top_sizes == 1).all() and (boot_sizes == 1).all())
        bad = np.union1d(repeated_rows(self.segments, self.codes), np.flatnonzero(self.codes < 0))
        if len(bad):
            decisions = listing(np.unique(self.segments.owner[bad]))
            raise ValueError(f"Decisions {decisions} hold a missing or repeated alternative.")


class RankingPosetVec(PosetVector):
    """Decisions that order their alternatives.

    Parameters
    ----------
    rankings : sequence of lists
        A list per decision, best first.
    """

    def __init__(self, rankings: Any) -> None:
        offers = SubsetPosetVec(rankings, np.full(len(rankings), None))
        self.entities, self.segments, self.codes = offers.entities, offers.segments, offers.codes
        self.levels = self.segments.positions()

    @cached_property
    def rankings(self) -> np.ndarray:
        """An array per decision, best first."""
        self.require_outcomes()
        return self.segments.as_cells(self.labels[self.segments.argsort(self.levels)])


def column_key(column: Hashable) -> str:
    """The key under which a column's probabilities are predicted and scored."""
    return f"{column} is preferred"
