"""A population's tastes as weighted points, and the choices that follow from them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pref_widgets._ragged import Segments

_BLOCK_CELLS = 1 << 16


class Tastes(NamedTuple):
    """Each array may have a first axis more, with one person's own tastes in each place."""

    effects: np.ndarray  # Terms x points.
    departures: np.ndarray  # From their strengths: the entities that have any x points.
    weights: np.ndarray  # 1 x points, with a sum of 1.

    def mean(self) -> np.ndarray:
        """Of the effects, then of the departures."""
        return np.concatenate([np.vecdot(x, self.weights) for x in self[:2]], axis=-1)


def mixed_chances(
    offers: Segments,
    strengths: np.ndarray,
    features: np.ndarray,
    members: np.ndarray,
    tastes_of: Callable[[np.ndarray], Tastes],
) -> np.ndarray:
    """Each row's chance of being chosen, averaged over the tastes of some decisions' makers.

    `features` and `members` have a row for each effect and each departure.
    """
    chances, points = np.empty(len(strengths)), tastes_of(np.zeros(1, np.intp)).weights.shape[-1]
    for decisions, rows in offers.blocks(max(1, _BLOCK_CELLS // points)):
        tastes = tastes_of(decisions)
        odds = features.T[rows] @ tastes.effects
        if len(members):
            odds += members.T[rows] @ tastes.departures
        odds += strengths[rows, None]
        odds -= odds.max(axis=1, keepdims=True)
        np.exp(odds, out=odds)
        chances[rows] = np.vecdot(odds, tastes.weights / odds.sum(axis=1, keepdims=True))
    return chances
