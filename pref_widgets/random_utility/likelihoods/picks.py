"""Any decision as single choices, for models that know no other kind."""

from typing import NamedTuple

import numpy as np

from pref_widgets._ragged import Segments, ranges
from pref_widgets.data_processing import MAX_PAIRS, PosetVector
from pref_widgets.random_utility.likelihoods.stages import stage_order


class Picks(NamedTuple):
    """Each pick is a run of rows, the picked one first. A drawn game is two picks of half each.

    Tied rows are each picked from the same run, which holds them all.
    """

    segments: Segments
    rows: np.ndarray
    decision: np.ndarray
    share: np.ndarray
    sign: np.ndarray  # -1 for a pick of the worst, which goes by the negated utilities.


def single_picks(truth: PosetVector, best_worst: bool = False) -> Picks:
    order, picked, start = stage_order(truth)
    owner, sign = truth.segments.owner, np.ones(len(order))
    if best_worst:
        alone = np.bincount(start, minlength=len(start))[start] == 1
        first, last = truth.segments.starts, truth.offsets[1:] - 1
        has_best, start = alone[first], truth.segments.spread(first)
        picked = np.zeros(len(order))
        picked[first], picked[last] = has_best, alone[last] & (last - first > has_best)
        start[last] += has_best
        sign[last] = -1
    places = np.flatnonzero(picked)
    decision = owner[places]
    sizes = truth.offsets[decision + 1] - start[places]
    if sizes.sum() > MAX_PAIRS:
        raise ValueError(
            f"As single choices these decisions make {sizes.sum():,} rows; the limit is "
            f"{MAX_PAIRS:,}. PlackettLuce fits long rankings directly."
        )
    segments, rows = Segments.of_sizes(sizes), ranges(start[places], sizes)
    rows[segments.starts + places - start[places]] = start[places]
    rows[segments.starts] = places
    return Picks(segments, order[rows], decision, picked[places], sign[places])
