"""Any decision as single choices, for models that know no other kind."""

from typing import NamedTuple

import numpy as np

from pref_widgets._ragged import Segments, ranges
from pref_widgets.data_processing import MAX_PAIRS, PosetVector
from pref_widgets.random_utility.likelihoods.stages import stage_order


class Picks(NamedTuple):
    """Each pick is a run of rows, the picked one first. A drawn game is two picks of half each."""

    segments: Segments
    rows: np.ndarray
    decision: np.ndarray
    share: np.ndarray


def single_picks(truth: PosetVector) -> Picks:
    order, picked, start = stage_order(truth)
    places = np.flatnonzero(picked)
    decision = truth.segments.owner[places]
    sizes = truth.offsets[decision + 1] - start[places]
    if sizes.sum() > MAX_PAIRS:
        raise ValueError(
            f"As single choices these decisions make {sizes.sum():,} rows; the limit is "
            f"{MAX_PAIRS:,}. PlackettLuce fits long rankings directly."
        )
    segments, rows = Segments.of_sizes(sizes), ranges(start[places], sizes)
    rows[segments.starts + places - start[places]] = start[places]
    rows[segments.starts] = places
    return Picks(segments, order[rows], decision, picked[places])
