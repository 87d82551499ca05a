"""What all models share, and the reductions that let any of them run on any task."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports
from pref_widgets.base.outcomes import by_outcome
from pref_widgets.base.progress import Progress, reporting
from pref_widgets.base.reduction import LUCE, Alternatives, Pairs, aggregate
from pref_widgets.base.tags import Note, Tags

if TYPE_CHECKING:
    from pref_widgets.base.model import Model
    from pref_widgets.base.reducer import ClassificationReducer

__all__ = [
    "LUCE",
    "Alternatives",
    "ClassificationReducer",
    "Model",
    "Note",
    "Pairs",
    "Progress",
    "Tags",
    "aggregate",
    "by_outcome",
    "reporting",
]

# Loaded on first use, so that importing a widget does not import scikit-learn.
__getattr__, __dir__ = lazy_exports(globals(), Model="model", ClassificationReducer="reducer")
