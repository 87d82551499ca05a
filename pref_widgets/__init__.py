"""Predictive Power Scores and preference rankings, explored live in Jupyter."""

from typing import TYPE_CHECKING, Any

from pref_widgets._lazy import lazy_exports

if TYPE_CHECKING:
    from pref_widgets.widgets.builder import TaskBuilder
    from pref_widgets.widgets.explorer import PPSExplorer
    from pref_widgets.widgets.viewer import RankingViewer

__version__ = "0.1.0"
__all__ = ["PPSExplorer", "RankingViewer", "TaskBuilder"]

# Loaded on first use, so that the engines import no UI library.
__getattr__, __dir__ = lazy_exports(
    globals(),
    PPSExplorer="widgets.explorer",
    RankingViewer="widgets.viewer",
    TaskBuilder="widgets.builder",
)


def load_ipython_extension(ipython: Any) -> None:
    """Called by `%load_ext pref_widgets`."""
    from pref_widgets.magic import PPSMagics

    ipython.register_magics(PPSMagics)
