"""A Dask DataFrame of games becomes a small table of counts, on the cluster."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._frames import is_dask
from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError, listing

_WEIGHT = "__games__"


def counted_if_dask(
    source: Any,
    keys: Sequence[Hashable],
    features: Any,
    paired_features: Any,
    shared: dict[str, Any],
) -> Any:
    """The table to read, whose column of counts becomes `shared["weights"]`.

    `keys` begin with the two sides. A Dask DataFrame is reduced to counts on the cluster.
    """
    if not is_dask(source):
        return source
    weights = shared.get("weights")
    kept = [shared.get(role) for role in ("sampling_weights", "time", "slices")]
    keys = [*keys, *as_list(shared.get("groups")), *kept]
    keys = [name for name in dict.fromkeys(keys) if name is not None]
    used = [*keys, *as_list(weights)]
    for name in used:
        if name not in source.columns:
            hint = did_you_mean(name, source.columns)
            raise TaskError(f"There is no column {name!r} in the table.{hint}", "table", name)
    names = [] if isinstance(features, str) and features == "secondary" else as_list(features)
    names = [name for name in source.columns if name not in used] if names == ["all"] else names
    if names or paired_features or shared.get("secondary_table") is not None:
        raise TaskError(
            "A Dask DataFrame is reduced to counts, which cannot hold features"
            f"{f' such as {listing(names)}' if names else ''}. Pass features_to_use=None, or a "
            "sample as a pandas DataFrame.",
            "features",
        )
    if (
        weights is not None
        and shared.get("sampling_weights") is None
        and (source[weights] % 1 > 0).any().compute()
    ):
        keys.append(weights)  # A sum of sampling weights would hide how many games there were.
        shared["sampling_weights"], weights = weights, None
    games = source[keys].assign(**{_WEIGHT: 1 if weights is None else source[weights]})
    totals = games.groupby(keys, dropna=False, observed=True)[_WEIGHT]
    totals = totals.agg(["sum", "min", "count", "size"]).compute()
    # A sum would hide a negative or missing weight, so those are passed on to be refused.
    counts = totals["sum"].where(totals["min"] >= 0, totals["min"])
    counts = counts.where(totals["count"] == totals["size"])
    shared["weights"] = _WEIGHT if weights is None else weights
    table = counts.rename(shared["weights"]).reset_index()
    # An order that neither depends on the partitions nor puts an entity's games in one fold.
    order = np.argsort(pd.util.hash_pandas_object(table[keys], index=False).to_numpy())
    return table.iloc[order].set_index(keys[:2], drop=False)
