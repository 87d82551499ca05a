"""What all models share, and the reductions that let any of them run on any task."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports
from pref_widgets.base.outcomes import by_outcome as by_outcome
from pref_widgets.base.progress import Progress as Progress
from pref_widgets.base.progress import reporting as reporting
from pref_widgets.base.reduction import LUCE as LUCE
from pref_widgets.base.reduction import Alternatives, Pairs
from pref_widgets.base.reduction import aggregate as aggregate
from pref_widgets.base.tags import Note, Tags

if TYPE_CHECKING:
    from pref_widgets.base.model import Model
    from pref_widgets.base.reducer import ClassificationReducer

__all__ = ["Alternatives", "ClassificationReducer", "Model", "Note", "Pairs", "Tags"]

# Loaded on first use, so that importing a widget does not import scikit-learn.
__getattr__, __dir__ = lazy_exports(globals(), Model="model", ClassificationReducer="reducer")
