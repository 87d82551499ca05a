"""What the schedule shows: how much each entity played, and how its opponents were picked."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility.likelihoods import Design, EntityBlock

_FEWEST_ENTITIES, _FEWEST_GAMES = 30, 4  # To tell one kind of schedule from another.
_LADDER_CORRELATION, _RECORD_CORRELATION = 0.7, 0.3
_MOST_OVERDISPERSION = 2
_CLOSER_THAN_CHANCE = 0.9


def games_played(truth: PosetVector, weights: np.ndarray, loadings: Any = None) -> np.ndarray:
    """What each entity's decisions tell of it, counted in games between equals."""
    segments = truth.segments
    if not truth.paired:
        picks = segments.sum(truth.levels < segments.spread(segments.max(truth.levels)))
        weights = weights * 4 * picks * (segments.sizes - 1) / segments.sizes**2
    games = np.bincount(truth.codes, segments.spread(weights), len(truth.entities))
    return games if loadings is None else games @ loadings


def is_ladder(strengths: np.ndarray, even: EntityBlock, games: float) -> bool:
    """Whether entities meet their equals. One ridge on all would then flatten the whole order."""
    if len(strengths) < _FEWEST_ENTITIES or games < _FEWEST_GAMES:
        return False
    shares = even.diagonal()
    strengths = strengths - np.average(strengths, weights=shares)
    between_opponents = strengths @ even.dot(strengths[:, None])[:, 0]
    return bool(between_opponents < (1 - _LADDER_CORRELATION) * (shares @ strengths**2))


def follows_results(design: Design, games: np.ndarray, closeness: Callable[[], np.ndarray]) -> bool:
    """Whether earlier results picked the opponents, as in a Swiss tournament.

    Maximum likelihood then stretches the strengths, by half or more. The sign is that opponents'
    records are closer than luck would leave those of two equals, which no fixed schedule gives.
    `closeness` takes a fit: each entity's variance of a result, over that between equals.
    """
    truth, weights, n = design.truth, design.weights, len(games)
    if not truth.paired or design.loadings is not None or n < _FEWEST_ENTITIES:
        return False
    first, second, margins = truth.codes[::2], truth.codes[1::2], 2 * truth.first_share - 1
    weighted = weights * margins
    leads = np.bincount(first, weighted, n) - np.bincount(second, weighted, n)
    if leads @ leads > _MOST_OVERDISPERSION * 2 * (weighted @ margins):
        return False  # Pairing by results keeps records as near to even as tossed coins would.
    weights = weights * (np.minimum(games[first], games[second]) >= _FEWEST_GAMES)
    others = (games - 1).clip(1)  # Two opponents' records leave out their own game.
    ours = (leads[first] - margins) / others[first]
    theirs = (leads[second] + margins) / others[second]
    apart = weights @ (ours - theirs) ** 2
    if apart >= (1 - _RECORD_CORRELATION) * (weights @ (ours**2 + theirs**2)):
        return False
    luck = np.average(margins**2, weights=weights) * closeness() / others
    return bool(apart < _CLOSER_THAN_CHANCE * weights @ (luck[first] + luck[second]))
