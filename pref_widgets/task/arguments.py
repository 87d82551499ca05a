"""The arguments that every constructor takes, declared and documented once."""

import inspect
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

Constructor = TypeVar("Constructor", bound=Callable[..., Any])

_DESCRIPTIONS = """\
secondary_table : table, optional
    Further features, with a row for each entity, or for each value of some other key.
secondary_to_primary_link : dict, optional
    For each key column of `secondary_table`, the primary column that it matches, or the
    columns of alternatives, as in ``{"team": ["home", "away"]}``.
weights : column name, optional
    How many times each decision counts.
groups : column name, optional
    The judge, person or match of each decision. Decisions of a group may depend on each other."""


@dataclass(kw_only=True)
class SharedArguments:
    """What a constructor passes on, whichever layout it reads."""

    secondary_table: Any = None
    secondary_to_primary_link: Mapping[Hashable, Any] | None = None
    weights: Hashable = None
    groups: Hashable = None


def takes_shared_arguments(constructor: Constructor) -> Constructor:
    """Spell out a constructor's `**shared` in its signature, and `{shared}` in its docstring."""
    function = vars(constructor).get("__init__", constructor)
    signature = inspect.signature(function)
    own = {name: it for name, it in signature.parameters.items() if name != "shared"}
    shared = [
        it for it in inspect.signature(SharedArguments).parameters.values() if it.name not in own
    ]
    function.__signature__ = signature.replace(parameters=[*own.values(), *shared])
    constructor.__doc__ = inspect.cleandoc(constructor.__doc__ or "").replace(
        "{shared}", _DESCRIPTIONS
    )
    return constructor
