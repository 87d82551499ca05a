"""The tables, tasks and fitted models among a notebook's variables.

It reads names, types and shapes alone. It imports no library and runs none of the user's code.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from pref_widgets._frames import frame_types
from pref_widgets.widgets.notebook.namespace import is_public


def inventory(namespace: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The `Variable`s of js/src/lab/kernel.ts."""
    frames = frame_types()
    tasks = _loaded("task", "PrefTask")
    models = _loaded("base.model", "Model") + _loaded("model_selection.search", "GridSearchCV")

    def is_fitted(value: Any) -> bool:
        return issubclass(type(value), models) and any(name.endswith("_") for name in vars(value))

    def describe(value: Any) -> tuple[str, str, list[int]] | None:
        # Not isinstance, which would ask the object for its __class__.
        kind = type(value)
        for frame, library in frames.items():
            if issubclass(kind, frame):
                return "frame", library, list(value.shape)
        if issubclass(kind, tasks):
            return "task", kind.__name__, [len(value)]
        if is_fitted(value):
            return "model", kind.__name__, []
        if issubclass(kind, dict) and dict.__len__(value) and _all_values(value, is_fitted):
            return "model", "dict", [dict.__len__(value)]
        return None

    described = ((n, describe(value)) for n, value in list(namespace.items()) if is_public(n))
    return [
        dict(zip(("name", "kind", "type", "shape"), (name, *found), strict=True))
        for name, found in described
        if found
    ]


def _all_values(mapping: dict[Any, Any], test: Callable[[Any], bool]) -> bool:
    try:
        return all(map(test, dict.values(mapping)))
    except RuntimeError:  # A running cell is filling it.
        return False


def _loaded(module: str, name: str) -> tuple[type, ...]:
    """The class, if its module has been imported. Otherwise nothing can be an instance of it."""
    found = getattr(sys.modules.get(f"pref_widgets.{module}"), name, None)
    return (found,) if found else ()
