"""What all models share, and the reductions that let any of them run on any task."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports

if TYPE_CHECKING:
    from pref_widgets.base.model import Model
    from pref_widgets.base.reducer import ClassificationReducer
    from pref_widgets.base.reduction import Alternatives, Pairs

__all__ = ["Alternatives", "ClassificationReducer", "Model", "Pairs"]

# Loaded on first use, so that importing a widget does not import scikit-learn.
__getattr__, __dir__ = lazy_exports(
    globals(),
    Model="model",
    ClassificationReducer="reducer",
    Alternatives="reduction",
    Pairs="reduction",
)
