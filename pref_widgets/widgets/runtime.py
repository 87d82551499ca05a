"""The JavaScript that all widgets share (Vega, controls, views), sent once per kernel."""

import hashlib
import threading
from functools import cache
from pathlib import Path

import ipywidgets
import traitlets

STATIC = Path(__file__).parent / "static"


@cache
def source() -> str:
    return (STATIC / "runtime.js").read_text(encoding="utf-8")


@cache
def digest() -> str:
    """Lets a page import the runtime once, however many kernels send it."""
    return hashlib.sha256(source().encode()).hexdigest()[:16]


def page_script() -> str:
    """An element that draws the charts of all the snapshots on a page with no kernel."""
    return f'<script type="module">const PREF_WIDGETS_PAGE = true;{source()}</script>'


def notices() -> str:
    """The licences of the libraries that the runtime bundles."""
    return (STATIC / "THIRD_PARTY_NOTICES.txt").read_text(encoding="utf-8")


class Runtime(ipywidgets.Widget):
    """A model that is never displayed. It holds text because JupyterLab cannot save bytes."""

    source = traitlets.Unicode().tag(sync=True)


_lock = threading.Lock()
_shared: Runtime | None = None


def _was_closed(comm: object) -> bool:
    """marimo closes the comm, but not the widget, when it reruns the cell that made it.

    Where there is no kernel, ipykernel 6.17 never opens one.
    """
    return getattr(comm, "_closed", False) and getattr(comm, "kernel", True) is not None


def reference() -> str:
    """The shared model's address, as anywidget's `host.getModel` takes it."""
    global _shared
    with _lock:
        if _shared is None or _shared.comm is None or _was_closed(_shared.comm):
            _shared = Runtime(source=source())
        return f"anywidget:{_shared.model_id}"
