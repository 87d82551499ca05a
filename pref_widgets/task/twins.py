"""Games that a table lists twice, once from each side.

Two legs of a double round robin look just like that if the same side wins both. So rows are twins
only if the two orientations agree far more often than independent games could.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from pref_widgets._labels import joint_codes
from pref_widgets.data_processing import PosetVector

_LOG_CHANCE_ALLOWED = np.log(0.001)
# Twins may disagree this much, as a share of what independent games would: lost rows do that.
_MOST_DISAGREEMENT = 0.35
_SCREENED_GAMES = 4000
_FEWEST_SCREENED_ENTITIES = 8


class _Listings(NamedTuple):
    """Rows as the side with the lower entity number sees them."""

    rows: np.ndarray
    low: np.ndarray
    high: np.ndarray
    is_forward: np.ndarray  # Whether that side is listed first.
    share: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, truth: PosetVector, counts: np.ndarray | None, rows: np.ndarray) -> Self:
        counts = np.ones(len(rows)) if counts is None else counts[rows]
        played = (counts > 0) & (truth.levels[2 * rows] >= 0)
        rows, counts = rows[played], counts[played]
        games = truth.take(rows, keep_entities=True)
        first, second = games.codes[::2].astype(np.int64), games.codes[1::2].astype(np.int64)
        share = np.where(first < second, games.first_share, 1 - games.first_share).round(6)
        low, high = np.minimum(first, second), np.maximum(first, second)
        return cls(rows, low, high, first < second, share, counts)


class _Comparison:
    """The forward and the reversed listings of each pair of entities, within each context."""

    def __init__(self, listings: _Listings, context: Sequence[np.ndarray] = ()) -> None:
        rows, low, high, is_forward, share, counts = self.listings = listings
        self.pair = joint_codes([low, high, *(codes[rows] for codes in context)])
        self.cell = joint_codes([self.pair, pd.factorize(share)[0]])
        self.sizes = np.bincount(self.pair, counts)
        forward = np.bincount(self.pair, counts * is_forward)
        self.has_both = (forward > 0) & (forward < self.sizes)
        surplus = np.bincount(self.cell, np.where(is_forward, counts, -counts))
        self.matched_share = 1 - np.abs(surplus).sum() / counts.sum()
        pair_of_cell = np.empty(len(surplus), dtype=np.intp)
        pair_of_cell[self.cell] = self.pair
        squares = (np.bincount(pair_of_cell, surplus**2) / self.sizes)[self.has_both]
        # For independent games its mean is at least the chance that two of them end differently.
        self.disagreement = squares.mean() if len(squares) else np.inf

    def is_beyond_chance(self) -> bool:
        if self.matched_share < 0.5:
            return False
        upsets = self._upset_rate()
        by_chance = 2 * upsets * (1 - upsets)
        if self.disagreement >= _MOST_DISAGREEMENT * by_chance:
            return False
        games = self.sizes[self.has_both] / 2
        agree = np.maximum((1 - by_chance) ** games, (1 + 2 * np.pi * games * by_chance) ** -0.5)
        # Chernoff's bound on so little disagreement. A pair's is chi-squared, with a spike at 0.
        total, spike = len(agree) * self.disagreement / by_chance, agree**2
        bounds = (
            tilt * total + 0.5 * np.log(spike + (1 - spike) / (1 + 2 * tilt)).sum()
            for tilt in 2.0 ** np.arange(-3, 14)
        )
        return any(bound < _LOG_CHANCE_ALLOWED for bound in bounds)

    def _upset_rate(self) -> float:
        """How often the side with the better record fails to win, averaged over pairs."""
        _, low, high, _, share, counts = self.listings
        sides = np.concatenate([low, high])
        played = np.bincount(sides, np.tile(counts, 2))
        won = np.bincount(sides, np.concatenate([counts * share, counts * (1 - share)]))
        record = (won + 1) / (played + 2)
        missed = np.where(record[low] >= record[high], share <= 0.5, share >= 0.5).astype(float)
        missed[np.minimum(played[low], played[high]) <= 2] = 0.5  # The record is this game alone.
        return float((np.bincount(self.pair, counts * missed) / self.sizes)[self.has_both].mean())

    def game_numbers(self, n_rows: int) -> np.ndarray:
        """The k-th forward listing of a result goes with its k-th reversed one."""
        rows, _, _, is_forward, _, counts = self.listings
        result = joint_codes([self.cell, pd.factorize(counts)[0]])
        repeat = pd.Series(rows).groupby(2 * result + is_forward).cumcount().to_numpy()
        numbers = np.arange(n_rows) + n_rows
        numbers[rows] = joint_codes([result, repeat])
        return pd.factorize(numbers)[0]


def could_have_twins(truth: PosetVector, counts: np.ndarray | None) -> bool:
    """A quick look at the games among a few entities, which clears most tables."""
    share = np.sqrt(min(1, _SCREENED_GAMES / len(truth)))
    is_among = truth.codes < max(_FEWEST_SCREENED_ENTITIES, int(share * len(truth.entities)))
    listings = _Listings.of(truth, counts, np.flatnonzero(is_among[::2] & is_among[1::2]))
    if len(listings.rows) == 0:
        return bool(share < 1)
    comparison = _Comparison(listings)
    return bool(comparison.matched_share >= 0.4 and comparison.disagreement < 0.25)


def find_twins(
    truth: PosetVector, counts: np.ndarray | None, context: Sequence[np.ndarray]
) -> np.ndarray | None:
    """A game number for each row, or None if the table has no twins.

    `context` has codes that twins are likely to share, such as their dates, the likeliest first.
    """
    listings = _Listings.of(truth, counts, np.arange(len(truth)))
    if len(listings.rows) == 0:
        return None
    overall = _Comparison(listings)
    for keys in _contexts(truth, context):
        comparison = _Comparison(listings, keys) if keys else overall
        if comparison.matched_share > 0.9 * overall.matched_share and comparison.is_beyond_chance():
            return comparison.game_numbers(len(truth))
    return None


def _contexts(truth: PosetVector, context: Sequence[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """What may tell a row's twin from other games of the same sides, the most telling first."""
    if len(context) > 1:
        yield list(context)
    yield from ([codes] for codes in context)
    first, second, rows = truth.codes[::2], truth.codes[1::2], np.arange(len(truth))
    half = len(truth) // 2
    if np.array_equal(first[::2], second[1::2]):
        yield [rows // 2]
    if np.array_equal(first[:half], second[half:]):
        yield [rows % half]
    yield []
