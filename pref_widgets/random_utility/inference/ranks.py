"""Ranks, and the range of ranks that the data leave open for each entity."""

import numpy as np

from pref_widgets._ragged import chunks, equal_groups
from pref_widgets.random_utility.inference.intervals import critical_value

_EQUAL = 1e-7
_MOST_PAIRS, _FEWEST_RIVALS = 4_000_000, 128
_PAIRS_AT_ONCE = 1 << 17


def best_first(strengths: np.ndarray, components: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order, component by component, and each entity's rank within its own.

    Strengths equal but for rounding share the best rank.
    """
    order, places = np.lexsort((-strengths, components)), np.arange(len(strengths))
    opens = np.append(True, np.diff(components[order]) != 0)
    drops = opens | np.append(True, -np.diff(strengths[order]) > _EQUAL)
    ranks = np.empty(len(order), dtype=np.intp)
    ranks[order] = 1 + np.maximum.accumulate(drops * places) - np.maximum.accumulate(opens * places)
    return np.lexsort((ranks, components)), ranks


def rank_ranges(
    strengths: np.ndarray, root: np.ndarray, components: np.ndarray, level: float, degrees: float
) -> tuple[np.ndarray, np.ndarray]:
    """The best and worst ranks among all entities, from those surely above and below each.

    `root` is that of the strengths' covariance. Entities that never met are in no sure order.
    """
    above, below = np.zeros((2, len(strengths)), dtype=np.intp)
    order = np.lexsort((-strengths, components))
    sizes = np.bincount(components)[components[order]]
    for places in equal_groups(sizes):
        members = order[places].reshape(-1, sizes[places[0]])
        for some in chunks(len(members), max(1, _PAIRS_AT_ONCE // members.shape[1] ** 2)):
            batch = members[some]
            above[batch], below[batch] = _surely_apart(batch, strengths, root, level, degrees)
    return 1 + above, len(strengths) - below


def _surely_apart(
    members: np.ndarray, strengths: np.ndarray, root: np.ndarray, level: float, degrees: float
) -> np.ndarray:
    """For components x their entities, best first: how many are above each, and how many below.

    Each entity's differences are tested together, by Holm's steps. A rival can be put on the wrong
    side in one way only, so the tests are one-sided, but never laxer than a lone two-sided one.
    """
    size = members.shape[1]
    places = _rival_places(size)
    # A rival that is surely above also stands for those up to the next rival above it.
    stands_for = np.diff(places, prepend=-1).astype(float), np.diff(places, append=size) * 1.0
    nearest = (stands_for[0] + stands_for[1]) / 2
    tests = np.unique(np.geomspace(2, max(size, 2), 400).round())
    bars = critical_value(1 - 2 * (1 - level) / tests, degrees) ** 2
    rivals = members[:, places]
    rival_roots = root[rivals]
    rival_variances = np.vecdot(rival_roots, rival_roots)[:, None]
    counts = np.empty((2, *members.shape))
    for part in chunks(size, max(1, _PAIRS_AT_ONCE // len(places))):
        own = root[members[:, part]]
        variances = np.vecdot(own, own)[..., None] + rival_variances - 2 * (own @ rival_roots.mT)
        gaps = strengths[rivals][:, None] - strengths[members[:, part], None]
        squares = gaps**2 / np.maximum(variances, _EQUAL**2)
        undecided = np.full(own.shape[:2], size - 1.0)
        while True:
            apart = squares > bars[np.searchsorted(tests, undecided), None]
            left = np.minimum(size - 1 - apart @ nearest, undecided)
            if (left >= 0.95 * undecided).all():
                break
            undecided = left.clip(0)
        counts[0, :, part] = (apart & (gaps > 0)) @ stands_for[0]
        counts[1, :, part] = (apart & (gaps < 0)) @ stands_for[1]
    return counts


def _rival_places(size: int) -> np.ndarray:
    """Every place or, in a large component, an even sample that is finer towards both ends."""
    count = max(_FEWEST_RIVALS, _MOST_PAIRS // size)
    if count >= size:
        return np.arange(size)
    ends = np.geomspace(1, 4 * size / count, 32) - 1
    places = np.concatenate([np.linspace(0, size - 1, count), ends, size - 1 - ends])
    return np.unique(places.round().astype(np.intp))
