"""Source that makes an unfitted copy of a model."""

from importlib import import_module
from inspect import signature
from typing import Any

from pref_widgets.codegen.source import call


def import_line(thing: Any) -> str:
    """By the shortest path below the top package, which is the one that the docs use."""
    parts, name = thing.__module__.split("."), thing.__name__
    paths = [".".join(parts[:depth]) for depth in range(min(2, len(parts)), len(parts) + 1)]
    path = next((p for p in paths if getattr(import_module(p), name, None) is thing), paths[-1])
    return f"from {path} import {name}"


def estimator_source(value: Any, imports: set[str]) -> Any:
    """`value`, with each estimator or splitter in it as `Code`. Adds to `imports`."""
    if type(value) in (list, tuple):
        return type(value)(estimator_source(item, imports) for item in value)
    if not (hasattr(value, "get_params") or hasattr(value, "get_n_splits")):
        return value
    kind, args = type(value), []
    options: dict[str, Any] = {}
    if kind.__module__ != "__main__":
        imports.add(import_line(kind))
    for name, parameter in signature(kind).parameters.items():
        setting = getattr(value, name)
        if parameter.kind is parameter.VAR_KEYWORD:
            options |= setting
        elif parameter.default is parameter.empty:
            args.append(estimator_source(setting, imports))
        elif repr(setting) != repr(parameter.default):
            options[name] = setting
    options = {name: estimator_source(setting, imports) for name, setting in options.items()}
    return call(kind.__name__, *args, **options)
