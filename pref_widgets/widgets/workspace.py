"""The kernel's half of the JupyterLab sidebar: what a notebook holds, and the widgets opened on it.

Listing reads names, types and shapes alone. It imports no library and runs none of the user's code.
"""

import json
import sys
import threading
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython

from pref_widgets._frames import frame_types
from pref_widgets.widgets.namespace import is_public

PROTOCOL = 1
REQUEST_KEY = "pref_widgets"
PANEL = "panel"
WIDGETS = {"explorer": "PPSExplorer", "builder": "TaskBuilder", "viewer": "RankingViewer"}


@dataclass
class _Opened:
    widget: Any
    view: str
    name: str
    # Held so that no other object can take its id, by which a rebinding is told.
    value: Any
    stamp: str


_opened: dict[str, _Opened] = {}
_lock = threading.RLock()


class _Answer:
    """Plain JSON text as the result of an expression, whatever formatters the kernel has."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def ask(request: str) -> _Answer:
    """Called by the sidebar, in the `user_expressions` of a silent and empty execute request."""
    listening = _listen_while_busy(getattr(get_ipython(), "kernel", None))
    return _Answer(_answer(request, listening))


def _listen_while_busy(kernel: Any) -> bool:
    """Also answer requests that ride on a `kernel_info_request` to ipykernel's control thread.

    A subshell could answer while a cell runs too. But the end of each request there shows the
    kernel as idle, and fires the hooks that flush the running cell's figures. Jupyter ignores the
    status of a `kernel_info_request`, and no hook sees it.
    """
    handlers = getattr(kernel, "control_handlers", {})
    usual = handlers.get("kernel_info_request")
    if usual is None or getattr(usual, "__module__", None) == __name__:
        return usual is not None

    def handle(stream: Any, ident: Any, parent: dict[str, Any]) -> Any:
        request = parent["content"].get(REQUEST_KEY)
        if request is None:
            return usual(stream, ident, parent)
        content = {"status": "ok", **kernel.kernel_info, REQUEST_KEY: _answer(request, True)}
        return kernel.session.send(stream, "kernel_info_reply", content, parent, ident)

    handlers["kernel_info_request"] = handle
    return True


def _answer(request: str, listening: bool) -> str:
    """Carry out the request's `action`, then describe the workspace as it stands."""
    arguments = json.loads(request)
    reply: dict[str, Any] = {"protocol": PROTOCOL}
    with _lock:
        try:
            reply["code"] = _ACTIONS[arguments.pop("action")](**arguments)
        except Exception as error:
            reply["error"] = str(error) or type(error).__name__
        variables = _variables()
        stamps = {variable["name"]: variable.pop("stamp") for variable in variables}
        opened = {
            slot: {
                "view": shown.view,
                "name": shown.name,
                "modelId": shown.widget.model_id,
                "stale": stamps.get(shown.name) != shown.stamp,
                "gone": shown.name not in stamps,
            }
            for slot, shown in _opened.items()
            if shown.widget.comm is not None
        }
    return json.dumps({**reply, "variables": variables, "opened": opened, "listening": listening})


def _loaded(module: str, name: str) -> tuple[type, ...]:
    """The class, if its module has been imported. Otherwise nothing can be an instance of it."""
    found = getattr(sys.modules.get(f"pref_widgets.{module}"), name, None)
    return (found,) if found else ()


def _variables() -> list[dict[str, Any]]:
    frames = frame_types()
    tasks = _loaded("task", "PrefTask")
    models = _loaded("base.model", "Model") + _loaded("model_selection.search", "GridSearchCV")
    listed = (*frames, *tasks, *models)
    variables = []
    for name, value in list(_namespace().items()):
        kind = type(value)
        # Not isinstance, which would ask the object for its __class__.
        if not issubclass(kind, listed) or not is_public(name):
            continue
        if issubclass(kind, tasks):
            entry = {"kind": "task", "type": kind.__name__, "shape": [len(value)]}
        elif issubclass(kind, models):
            if not any(attribute.endswith("_") for attribute in vars(value)):
                continue
            entry = {"kind": "model", "type": kind.__name__, "shape": []}
        else:
            library = next(lib for frame, lib in frames.items() if issubclass(kind, frame))
            entry = {"kind": "frame", "type": library, "shape": list(value.shape)}
        variables.append({"name": name, "stamp": f"{id(value)} {entry['shape']}", **entry})
    return variables


def _namespace() -> dict[str, Any]:
    return get_ipython().user_ns


def _open(slot: str, view: str, name: str) -> None:
    variable = next((found for found in _variables() if found["name"] == name), None)
    if variable is None:
        raise NameError(f"The notebook no longer has {name}.")
    value = _namespace()[name]
    create = getattr(sys.modules["pref_widgets"], WIDGETS[view])
    if variable["kind"] == "task":
        from pref_widgets.widgets.builder.catalogue import usual_model

        model = usual_model(value).fit_task(value, progress=False)
        widget = create(model, value, name=None, task_name=name)
    else:
        widget = create(value, name=name)
    _close(slot)
    _opened[slot] = _Opened(widget, view, name, value, variable["stamp"])


def _close(slot: str) -> None:
    if shown := _opened.pop(slot, None):
        shown.widget.close()


def _keep(slots: list[str]) -> None:
    """Close the widgets of tabs that are gone, as they are after a page reload."""
    for slot in _opened.keys() - {PANEL, *slots}:
        _close(slot)


def _move(slot: str, to: str) -> None:
    _opened[to] = _opened.pop(slot)


def _code(slot: str) -> str:
    return _opened[slot].widget.code


_ACTIONS: dict[str, Any] = {
    "list": _keep,
    "open": _open,
    "close": _close,
    "move": _move,
    "code": _code,
}
