"""Choosing a model's parameters by cross-validation on whole decisions."""

from typing import TYPE_CHECKING

from pref_widgets._lazy import lazy_exports

if TYPE_CHECKING:
    from pref_widgets.model_selection.search import GridSearchCV

__all__ = ["GridSearchCV"]

# Loaded on first use, so that importing a widget does not import scikit-learn.
__getattr__, __dir__ = lazy_exports(globals(), GridSearchCV="search")
