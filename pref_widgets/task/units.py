"""Which decisions a split must keep on one side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def is_nested(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Whether rows that share a code of `inner` always share one of `outer`."""
    return bool((at_first_row(inner, outer) == outer).all())


def at_first_row(codes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the value at the first row that has its code."""
    first = np.full(codes.max(initial=0) + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return values[first[codes]]


def split_units(groupings: Sequence[np.ndarray], twins: np.ndarray | None) -> np.ndarray | None:
    """Codes that keep twins and every grouping whole, as far as a split is then still possible.

    Crossed groupings, such as judges and prompts, link all decisions into one. There the first
    grouping decides, and a twin goes with its first listing.
    """
    ways = [codes for codes in groupings if len(codes) and codes.min() < codes.max()]
    if not ways:
        return None if twins is None else pd.factorize(twins)[0]
    units = ways[0]
    for codes in ways[1:] if twins is None else [*ways[1:], twins]:
        if not is_nested(codes, units):
            joined = _joined(units, codes)
            if 2 * np.bincount(joined).max() <= len(joined):
                units = joined
            elif codes is twins:
                units = at_first_row(twins, units)
    return pd.factorize(units, sort=True)[0]


def _joined(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    theirs = theirs + ours.max() + 1
    size = theirs.max() + 1
    links = sparse.coo_array((np.ones(len(ours)), (ours, theirs)), shape=(size, size))
    return connected_components(links, directed=False)[1][ours]
