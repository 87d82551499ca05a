"""Features together: which to keep, and which pairs interact."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports
from pref_widgets.pps.selection.api import interactions, select
from pref_widgets.pps.selection.joint import JointScorer
from pref_widgets.pps.selection.two_way import TwoWay

if TYPE_CHECKING:
    from pref_widgets.pps.selection.selector import PPSSelector

__getattr__, __dir__ = lazy_exports(globals(), PPSSelector="selector")

__all__ = ["JointScorer", "PPSSelector", "TwoWay", "interactions", "select"]
