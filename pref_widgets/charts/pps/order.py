"""Orders for the columns of a matrix of scores."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pref_widgets.pps import numbered

ORDERS = ("table", "strength", "cluster")


def column_order(scores: pd.DataFrame, order: str) -> list[Hashable]:
    """The names in `scores`: as they come, strongest first, or with related columns together."""
    if order not in ORDERS:
        raise ValueError(f"order must be one of {', '.join(ORDERS)}, not {order!r}.")
    both = np.concatenate([scores[axis].to_numpy(object) for axis in "xy"])
    codes, names = numbered(both)
    if order == "table" or len(names) < 3:
        return names
    power = np.zeros((len(names), len(names)))
    valid = scores["ppscore"].where(scores["is_valid_score"], 0)
    power[codes[: len(scores)], codes[len(scores) :]] = valid.to_numpy(float)
    np.fill_diagonal(power, 0)
    strength = (power + power.T).sum(axis=1)
    positions = np.argsort(-strength, kind="stable") if order == "strength" else _clustered(power)
    return [names[at] for at in positions]


def _clustered(power: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import leaves_list, linkage

    distance = 1 - np.maximum(power, power.T)[np.triu_indices(len(power), 1)]
    leaves = leaves_list(linkage(distance, "average"))
    closest = np.maximum(power.max(axis=0), power.max(axis=1))
    # A tree reads either way, and a wide heatmap shows only its start: put the stronger end there.
    if closest[leaves] @ np.linspace(-1, 1, len(leaves)) > 0:
        leaves = leaves[::-1]
    return leaves[np.argsort(closest[leaves] == 0, kind="stable")]
