"""Recognises tables by their type alone, so that no user code runs and no library is imported."""

import sys
from collections.abc import Hashable
from typing import Any

from pref_widgets._names import findable

FRAME_TYPES = {"pandas": "DataFrame", "polars": "DataFrame", "pyarrow": "Table"}


def frame_types() -> dict[type, str]:
    """The table type of each library that is loaded, with that library's name."""
    found = ((getattr(sys.modules.get(lib), name, None), lib) for lib, name in FRAME_TYPES.items())
    return {kind: library for kind, library in found if kind is not None}


def is_frame(value: object) -> bool:
    return issubclass(type(value), tuple(frame_types()))


def is_dask(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("dask.dataframe"), "DataFrame", ()))


def is_explorable(value: object) -> bool:
    """A Dask table can be explored too, but is never listed: even its shape would start work."""
    return is_frame(value) or is_dask(value)


def is_matrix(value: Any) -> bool:
    """A NumPy array with rows and columns."""
    arrays = getattr(sys.modules.get("numpy"), "ndarray", ())
    return issubclass(type(value), arrays) and value.ndim == 2


def is_vector(value: object) -> bool:
    """A column's values, as in a Series or an array, and so not a column's name."""
    scalars = getattr(sys.modules.get("numpy"), "generic", ())
    return hasattr(type(value), "__array__") and not isinstance(value, scalars)


def column_names(frame: Any) -> list[Hashable]:
    names = frame.column_names if hasattr(type(frame), "column_names") else frame.columns
    return [findable(name) for name in names]
