"""Which public names have no row. The names come from docs/api.md and from the code."""

import inspect
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from pref_widgets.random_utility import UtilityModel
from pref_widgets.widgets import workspace

DOCS = Path(__file__).parents[2] / "docs"
# Users get these from a timed call, or subclass them.
NOT_CALLED = {
    *("Layout", "Role", "Option", "Guess", "Reading", "Call"),
    *("Tags", "Note", "ModelEntry", "ModelMenu", "ModelSwitch", "Page"),
    *("ColumnInfo", "Explanation", "Finding", "Fit", "TwoWay", "Record", "Pairs", "Alternatives"),
    *("DataCheck", "TaskError", "DataWarning", "PrefTask", "PosetVector", "Model", "UtilityModel"),
}
# What a subclass of Model, Layout or Page overrides. They run inside timed calls.
HOOKS = {"fit", "predict", "suits", "task_packer", "task_unpacker", "get_params", "set_params"}
HOOKS |= {"guess", "read", "tidy", "unexplained", "asking", "meanings", "describe", "entities"}
HOOKS |= {"change", "controls"}


def public_names() -> dict[str, list[str]]:
    """By module, as the API page lists them."""
    found: dict[str, list[str]] = {}
    for first, second in re.findall(r"^\|([^|]*)\|([^|]*)\|", (DOCS / "api.md").read_text(), re.M):
        if "`" in first:
            names = found.setdefault(first.strip("` "), [])
        if "`" in second:
            names += re.findall(r"`(%?\w+)`", second)
    return found


def untimed(labels: Iterable[str]) -> list[str]:
    timed = [name for label in labels for name in re.findall(r"`([%\w.]+)`", label)]
    return sorted(
        {name for name, row in _wanted() if not any(map(re.compile(row).fullmatch, timed))}
    )


def _wanted() -> Iterator[tuple[str, str]]:
    """Each name, and the pattern of a row that times it."""
    manual = "".join(page.read_text() for page in DOCS.glob("*.md"))
    for module, names in public_names().items():
        short = module.rpartition(".")[2]
        for name in names:
            value = getattr(import_module(module), name, None)
            if name.startswith("%"):
                yield name, name
            elif inspect.isfunction(value):
                yield f"{short}.{name}", f"{short}.{name}"
            elif inspect.isclass(value):
                if name not in NOT_CALLED:
                    yield name, rf"{short}\.{name}|{name}(\.\w+)?"
                yield from _members(value, manual)
    for request in workspace._ACTIONS:
        yield f"sidebar.{request}", f"sidebar.{request}"


def _members(kind: type, manual: str) -> Iterator[tuple[str, str]]:
    """Actions, and the methods that the manual mentions. An inherited one needs only one row."""
    for name, member in inspect.getmembers(kind, callable):
        owner = next((base for base in kind.__mro__ if name in vars(base)), object)
        if not owner.__module__.startswith("pref_widgets"):
            continue
        is_action = getattr(member, "is_action", False)
        documented = name[0] != "_" and re.search(rf"[`.]{name}[(`]", manual)
        if is_action or (documented and name not in HOOKS and name != "set_state"):
            shared = owner is not kind or kind.__name__ in NOT_CALLED
            forwards = kind.__name__ == "GridSearchCV" and hasattr(UtilityModel, name)
            prefix = r"\w+" if shared or forwards else kind.__name__
            yield f"{owner.__name__}.{name}", rf"{prefix}\.{name.lstrip('_')}"
