"""Frames as the JSON that the browser takes."""

from typing import Any

import numpy as np
import pandas as pd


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
