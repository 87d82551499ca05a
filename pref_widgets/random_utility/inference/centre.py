"""The zero of a leaderboard: the mean of each component, but for entities that would blur it."""

from typing import Self

import numpy as np
from scipy import sparse

from pref_widgets._ragged import Segments

_FAR_WORSE = 10  # No entity is left out unless its variance is this many times a good one's.
_MOST_BLUR = 0.5  # The centre's own variance, as a share of a good entity's.
_GOOD_PLACE = 4  # A good entity is the fifth best measured, or the median if that is better.


class Centre:
    """The mean of each component's `members`. It is 0 for a component that has none."""

    def __init__(self, components: np.ndarray, members: np.ndarray) -> None:
        self.components, self.members = components, members
        owners = components[members]
        shape = components.max() + 1, len(components)
        shares = 1 / np.bincount(owners)[owners]
        self._means = sparse.csr_array((shares, (owners, np.flatnonzero(members))), shape)

    @classmethod
    def of_well_measured(cls, components: np.ndarray, precisions: np.ndarray) -> Self:
        """`precisions` say how well each entity is measured, given all the others."""
        if not precisions.max() > _FAR_WORSE * precisions.min():
            return cls(components, np.ones(len(components), dtype=bool))
        return cls(components, _well_measured(components, 1 / precisions.clip(1e-12)))

    def subtracted_from(self, values: np.ndarray) -> np.ndarray:
        """`values` has a row for each entity."""
        means = self._means @ values
        return values - (means if len(means) == 1 else means[self.components])


def _well_measured(components: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """In each component, as many of the best measured as keep their mean sharp."""
    order = np.lexsort((variances, components))
    runs, rising = Segments.of_sizes(np.bincount(components)), variances[order]
    good = runs.spread(rising[runs.starts + np.minimum((runs.sizes - 1) // 2, _GOOD_PLACE)])
    # Capped, so that one component's lone entity does not swamp the running total of the next.
    relative = (rising / good).clip(max=runs.spread(runs.sizes) ** 2.0)
    totals = np.cumsum(relative)
    totals -= runs.spread((totals - relative)[runs.starts])
    sharp = (relative <= _FAR_WORSE) | (totals / (runs.positions() + 1.0) ** 2 <= _MOST_BLUR)
    return variances <= runs.max(rising * sharp)[components] * (1 + 1e-9)
