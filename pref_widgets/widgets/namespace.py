"""The user's variables: the tables among them, and the names that they go by."""

import inspect
from collections.abc import Mapping
from typing import Any

from pref_widgets._frames import frame_types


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


def caller_scopes() -> list[Mapping[str, Any]]:
    """The local and global variables of the user's code that is calling us."""
    frame = inspect.currentframe()
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] == "pref_widgets":
        frame = frame.f_back
    return [frame.f_locals, frame.f_globals] if frame else []


def variable_name(value: object, default: str) -> str:
    """The name by which the user's code, which is calling us, knows this object."""
    names = (n for scope in caller_scopes() for n, held in list(scope.items()) if held is value)
    return next((n for n in names if is_public(n)), default)
