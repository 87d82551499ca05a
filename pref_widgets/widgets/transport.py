"""Charts and frames as the JSON that the browser takes."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.charts.data import Chart


def to_spec(chart: Chart) -> dict[str, Any]:
    """A chart's Vega-Lite spec, whatever Altair theme or data transformer the user has enabled."""
    spec = chart.to_dict(validate=False, context={"pre_transform": False})
    return {
        key: value for key, value in spec.items() if key not in ("$schema", "config", "usermeta")
    }


def pack(frame: pd.DataFrame) -> dict[str, Any]:
    """A frame by column, with repeated text sent once. `runtime/table.ts` unpacks it."""
    return {field: _pack_column(column) for field, column in frame.items()}


def _pack_column(column: pd.Series) -> Any:
    if column.dtype.kind == "f":
        numbers = column.to_numpy()
        return np.where(np.isfinite(numbers), numbers.astype(object), np.array(None)).tolist()
    if column.dtype.kind in "biu":
        return column.tolist()
    codes, values = pd.factorize(column)
    return {"values": [None, *values.tolist()], "codes": (codes + 1).tolist()}
