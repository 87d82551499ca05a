"""Recognises tables by their type alone, so that no user code runs and no library is imported."""

import sys
from collections.abc import Hashable, Mapping
from typing import Any

FRAME_TYPES = {"pandas": "DataFrame", "polars": "DataFrame", "pyarrow": "Table"}


def frame_types() -> dict[type, str]:
    """The table type of each library that is loaded, with that library's name."""
    found = ((getattr(sys.modules.get(lib), name, None), lib) for lib, name in FRAME_TYPES.items())
    return {kind: library for kind, library in found if kind is not None}


def is_frame(value: object) -> bool:
    return issubclass(type(value), tuple(frame_types()))


def is_explorable(value: object) -> bool:
    """A Dask table can be explored too, but is never listed: even its shape would start work."""
    dask_frame = getattr(sys.modules.get("dask.dataframe"), "DataFrame", ())
    return is_frame(value) or isinstance(value, dask_frame)


def is_public(name: object) -> bool:
    """Not one of the names, such as `_` and `_3`, under which IPython keeps outputs."""
    return isinstance(name, str) and name.isidentifier() and not name.startswith("_")


def frames_in(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The tables that a namespace holds under public names."""
    kinds = tuple(frame_types())
    return {
        name: value
        for name, value in list(namespace.items())
        if issubclass(type(value), kinds) and is_public(name)
    }


def column_names(frame: Any) -> list[Hashable]:
    return list(frame.column_names if hasattr(type(frame), "column_names") else frame.columns)
