"""The arguments that every constructor takes, declared and documented once."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean
from pref_widgets.task.sources import TableFile, is_path

Constructor = TypeVar("Constructor", bound=Callable[..., Any])

_KEYS = ("decision", "groups", "slices")
_DESCRIPTIONS = """\
features_to_use : column name, list of names, "secondary", "all" or None, default="secondary"
    The features. By default, the columns of `secondary_table`, if there is one. "all" adds each
    usable column that has no other role, is no id, and does not give the outcome away.
secondary_table : table, optional
    Further features, with a row for each entity, or for each value of some other key.
secondary_to_primary_link : dict, optional
    For each key column of `secondary_table`, the primary column that it matches, or the
    columns of alternatives, as in ``{"team": ["home", "away"]}``.
weights : column name, optional
    How many times each decision counts. Values that are not whole numbers are sampling weights.
sampling_weights : column name, optional
    Survey weights. They say whom a decision stands for, and their scale changes nothing.
groups : column name or list of names, optional
    The judge, person or match of each decision. Decisions of a group may depend on each other.
    Errors are clustered by each column of a list, and the first one forms the panels.
time : column name, optional
    When each decision was made: dates, numbers, or ordered seasons. Splits go forward in time.
slices : column name, optional
    The category, language or surface of each decision, for a leaderboard of each.
day_first : bool, optional
    Needed only for a `time` such as 01/02/2020, where no date shows which comes first."""


@dataclass(kw_only=True)
class SharedArguments:
    """What a constructor passes on, whichever layout it reads."""

    secondary_table: Any = None
    secondary_to_primary_link: Mapping[Hashable, Any] | None = None
    weights: Hashable = None
    sampling_weights: Hashable = None
    groups: Hashable | Sequence[Hashable] = None
    time: Hashable = None
    slices: Hashable = None
    day_first: bool | None = None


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
    if function is constructor:
        return cast(Constructor, _checked(function))
    constructor.__init__ = _checked(function)  # type: ignore[method-assign]
    return constructor


def _checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """Refuse unknown keywords, and tell a file which of its columns are keys and not numbers."""
    signature = inspect.signature(function)
    table = list(signature.parameters)[1]

    @wraps(function)
    def construct(*args: Any, **options: Any) -> Any:
        for name in options.keys() - signature.parameters.keys():
            hint = did_you_mean(name, signature.parameters)
            raise TypeError(f"{function.__qualname__} has no argument {name!r}.{hint}")
        call = signature.bind(*args, **options)
        given = call.arguments
        if is_path(file := given[table]):
            given[table] = file = file if isinstance(file, TableFile) else TableFile(file)
            file.keys = [name for role in _KEYS for name in as_list(given.get(role))]
        return function(*call.args, **call.kwargs)

    return construct
