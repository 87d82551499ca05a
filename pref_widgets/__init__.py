"""Predictive Power Scores and preference rankings, explored live in Jupyter."""

import sys
import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pref_widgets.widgets.builder import TaskBuilder
    from pref_widgets.widgets.explorer import PPSExplorer
    from pref_widgets.widgets.viewer import RankingViewer

__version__ = "0.1.0"
__all__ = ["PPSExplorer", "RankingViewer", "TaskBuilder"]

# Loaded on first use, so that the engines import no UI library.
_WIDGET_MODULES = {"PPSExplorer": "explorer", "RankingViewer": "viewer", "TaskBuilder": "builder"}


def _start_slowest_import() -> threading.Thread:
    """Altair needs jsonschema, which builds parsers on import where Jupyter's extras are installed.

    That takes twice as long at the bottom of Altair's own imports as on a thread's short stack.
    """
    thread = threading.Thread(target=import_module, args=["jsonschema"], daemon=True)
    thread.start()
    return thread


def __getattr__(name: str) -> Any:
    if name not in _WIDGET_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if "jsonschema" not in sys.modules:
        _start_slowest_import().join()
    return getattr(import_module(f"{__name__}.widgets.{_WIDGET_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def load_ipython_extension(ipython: Any) -> None:
    """Called by `%load_ext pref_widgets`."""
    from pref_widgets.magic import PPSMagics

    ipython.register_magics(PPSMagics)
    _start_slowest_import()  # While the user types, not at the first `%pps`.
