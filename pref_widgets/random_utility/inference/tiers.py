"""Tiers: runs of a leaderboard within which the data separate no two entities."""

import numpy as np

from pref_widgets._ragged import chunks
from pref_widgets.random_utility.inference.intervals import critical_value

_ROWS_AT_ONCE = 128


def tiers(
    strengths: np.ndarray, root: np.ndarray, components: np.ndarray, level: float, degrees: float
) -> np.ndarray:
    """From 1 in each component. A tier opens at an entity that is surely below one in the last.

    Any pair could open one, so the test allows for all of them (Bonferroni). In a very long tier,
    the rivals are those whose strengths are most surely high.
    """
    order, sizes = np.lexsort((-strengths, components)), np.bincount(components)
    bar = critical_value(1 - (1 - level) / max(int(sizes @ (sizes - 1)) / 2, 1), degrees)
    values, groups, variances = strengths[order], components[order], np.vecdot(root, root)[order]
    floors = values - bar * np.sqrt(variances)
    numbers, number, start = np.empty(len(order), np.intp), 1, 0
    every_place, rivals = np.arange(len(order)), np.empty(0, np.intp)
    for rows in chunks(len(order), _ROWS_AT_ONCE):
        places, earlier = every_place[rows], rivals[rivals >= start]
        rivals = np.append(earlier[np.argsort(-floors[earlier])[:_ROWS_AT_ONCE]], places)
        shared = root[order[places]] @ root[order[rivals]].T
        spread = (variances[places, None] + variances[rivals] - 2 * shared).clip(1e-14)
        surely_above = values[rivals] - values[places, None] > bar * np.sqrt(spread)
        last_above = np.where(surely_above & (rivals < places[:, None]), rivals, -1).max(axis=1)
        is_first = groups[places] != groups[(places - 1).clip(0)]
        for place, above, opens in zip(places.tolist(), last_above.tolist(), is_first, strict=True):
            if opens or above >= start:
                number, start = 1 if opens else number + 1, place
            numbers[order[place]] = number
    return numbers
