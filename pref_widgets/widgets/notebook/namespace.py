"""The user's variables: the tables among them, and the names that they go by."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Mapping
from itertools import islice
from types import FrameType
from typing import Any

from IPython import get_ipython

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


def notebook() -> dict[str, Any]:
    """The notebook's own, live variables. Without IPython, those of the module that calls us."""
    if (shell := get_ipython()) is not None:
        return shell.user_ns
    frame = _calling_frame()
    return frame.f_globals if frame else {}


def variable_name(value: object) -> str | None:
    """The name by which the notebook, or else the function that calls us, knows this object."""
    frame = _calling_frame()
    scopes = [notebook(), frame.f_locals if frame else {}]
    names = (name for scope in scopes for name, held in list(scope.items()) if held is value)
    return next(filter(is_public, names), None)


def variables_in(expression: str) -> list[str]:
    """The names that an expression takes from outside itself."""
    try:
        nodes = list(ast.walk(ast.parse(expression, mode="eval")))
    except SyntaxError:
        return []
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return list(dict.fromkeys(node.id for node in names if node.id not in own))


def written_argument(position: int, keyword: str) -> str | None:
    """An argument as the user wrote it, such as `df.dropna()`, in the call that makes a widget.

    None unless the call stands in a cell of its own right, where its text can be run again.
    """
    frame, variables = _calling_frame(), notebook()
    if frame is None or frame.f_locals is not variables or not (call := _running_call(frame)):
        return None
    if not _makes_a_widget(call, variables) or any(isinstance(a, ast.Starred) for a in call.args):
        return None
    given = [*call.args[position:], *(k.value for k in call.keywords if k.arg == keyword)]
    if not given:
        return None
    written = ast.unparse(given[0])
    known = (is_public(n) and (n in variables or n in dir(builtins)) for n in variables_in(written))
    return written if all(known) else None


def _calling_frame() -> FrameType | None:
    frame = inspect.currentframe()
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] == "pref_widgets":
        frame = frame.f_back
    return frame


def _running_call(frame: FrameType) -> ast.Call | None:
    # There is a position for every two bytes of code.
    place = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    try:
        cell = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except SyntaxError:
        return None
    calls = (node for node in ast.walk(cell) if isinstance(node, ast.Call))
    ending = (place[1], place[3])
    return next((call for call in calls if (call.end_lineno, call.end_col_offset) == ending), None)


def _makes_a_widget(call: ast.Call, variables: Mapping[str, Any]) -> bool:
    """Directly, and not through `map` or `partial`, whose arguments are other things."""
    called = call.func
    if isinstance(called, ast.Attribute) and isinstance(called.value, ast.Name):
        module = variables.get(called.value.id)
        return inspect.ismodule(module) and module.__name__.startswith("pref_widgets")
    kind = variables.get(called.id) if isinstance(called, ast.Name) else None
    return inspect.isclass(kind) and kind.__module__.startswith("pref_widgets.widgets")
