"""What all models share, and the reductions that let any of them run on any task."""

from pref_widgets.base.model import Model
from pref_widgets.base.reducer import ClassificationReducer
from pref_widgets.base.reduction import Alternatives, Pairs

__all__ = ["Alternatives", "ClassificationReducer", "Model", "Pairs"]
