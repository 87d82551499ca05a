"""Choosing a model's parameters by cross-validation on whole decisions."""

from pref_widgets.model_selection.search import GridSearchCV

__all__ = ["GridSearchCV"]
