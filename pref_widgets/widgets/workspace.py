"""The kernel's half of the JupyterLab sidebar: what a notebook holds, and the views opened on it.

A view stays until it is closed. Where it is shown is each browser window's own business.
"""

import json
import sys
import threading
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython

from pref_widgets.widgets.job import Job
from pref_widgets.widgets.notebook import inventory

PROTOCOL = 2
REQUEST_KEY = "pref_widgets"
ANSWER_MIME = "text/vnd.pref-widgets.answer"
WIDGETS = {"explorer": "PPSExplorer", "builder": "TaskBuilder", "viewer": "RankingViewer"}


@dataclass
class _OpenView:
    """A task's view has a `fit`, and no widget until that is over."""

    kind: str
    name: str
    widget: Any = None
    fit: Job | None = None
    failure: str = ""

    def state(self) -> dict[str, Any]:
        """The `View` of js/src/lab/kernel.ts."""
        model_id = None if self.widget is None else self.widget.model_id
        return {"kind": self.kind, "name": self.name, "modelId": model_id, "failure": self.failure}


_views: dict[str, _OpenView] = {}
_lock = threading.RLock()


class _Answer:
    """JSON text as the result of an expression. A `repr` would be restyled by `rich` and others."""

    def __init__(self, text: str) -> None:
        self.text = text

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, str]:
        return {ANSWER_MIME: self.text}


def ask(request: str) -> _Answer:
    """Called by the sidebar, in the `user_expressions` of a silent and empty execute request."""
    listening = _listen_while_busy(getattr(get_ipython(), "kernel", None))
    return _Answer(_answer(request, listening))


def _listen_while_busy(kernel: Any) -> bool:
    """Also answer requests that ride on a `kernel_info_request` to ipykernel's control thread.

    A subshell could answer while a cell runs too. But the end of each request there shows the
    kernel as idle, and fires the hooks that flush the running cell's figures. No hook sees a
    `kernel_info_request`, and Jupyter ignores its status.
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
    reply: dict[str, Any] = {"protocol": PROTOCOL, "listening": listening}
    with _lock:
        try:
            reply["code"] = _ACTIONS[arguments.pop("action")](**arguments)
        except Exception as error:
            reply["error"] = _in_words(error)
        reply["variables"] = inventory(get_ipython().user_ns)
        reply["views"] = {
            key: view.state()
            for key, view in _views.items()
            if view.widget is None or view.widget.comm is not None
        }
    return json.dumps(reply)


def _in_words(error: Exception) -> str:
    return str(error) or type(error).__name__


def _collect_fits() -> None:
    """A fit would otherwise be handed over by the loop that started it, which a cell may hold."""
    for view in _views.values():
        if view.fit is not None:
            view.fit.wait(0)


def _open(key: str, kind: str, name: str) -> None:
    namespace = dict(get_ipython().user_ns)
    listed = {variable["name"]: variable["kind"] for variable in inventory(namespace)}
    if name not in listed:
        raise NameError(f"The notebook no longer has {name}.")
    view, value = _OpenView(kind, name), namespace[name]
    create = getattr(sys.modules["pref_widgets"], WIDGETS[kind])
    if listed[name] == "task":
        _fit_and_show(view, value, create)
    else:
        view.widget = create(value, name=name)
    _views[key] = view


def _fit_and_show(view: _OpenView, task: Any, create: Any) -> None:
    """On a thread of its own: the control thread also serves interrupts and shutdown."""
    from pref_widgets._problems import quiet
    from pref_widgets.catalogue import usual_model
    from pref_widgets.widgets.following import Origin

    # Taken now, so that a task that changes during the fit shows as stale.
    origin = Origin(task, view.name)

    def fit(job: Job) -> Any:
        with quiet():
            model = usual_model(origin.held)
            return model.fit_task(origin.held, progress=lambda *step: job.report(step))

    def show(model: Any) -> None:
        view.widget, view.fit = create(model, origin, name=None, task_name=view.name), None

    def fail(error: Exception) -> None:
        view.failure, view.fit = _in_words(error), None

    view.fit = job = Job(fit, on_reports=lambda _: None, on_result=show, on_error=fail, lock=_lock)
    job.start()
    job.ends_quickly()


def _close(key: str) -> None:
    if view := _views.pop(key, None):
        if view.fit is not None:
            view.fit.cancel()
        if view.widget is not None:
            view.widget.close()


def _code(key: str) -> str:
    if key not in _views:
        raise ValueError("This view has been closed.")
    if code := getattr(_views[key].widget, "code", ""):
        return code
    raise ValueError("There is no code to insert yet. First complete or mend what is shown below.")


_ACTIONS: dict[str, Any] = {"list": _collect_fits, "open": _open, "close": _close, "code": _code}
