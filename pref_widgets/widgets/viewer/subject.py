"""The models and the task on view, and which views they allow."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import base, model_selection
from pref_widgets.charts.data import labels_for
from pref_widgets.evaluation.abilities import has_probabilities, has_strengths, unwrapped
from pref_widgets.task import PrefTask
from pref_widgets.task.core import require_task
from pref_widgets.task.features import Features
from pref_widgets.widgets.name_traits import Labels

VIEWS = {
    "leaderboard": "Leaderboard",
    "head_to_head": "Head to head",
    "what_if": "What if",
    "coefficients": "Coefficients",
    "evaluation": "Evaluation",
    "tuning": "Tuning",
}


class Subject:
    """`models` go by their labels, and `keys` gives each one's key in the user's dictionary."""

    def __init__(self, models: Any, task: PrefTask | None) -> None:
        named = models if isinstance(models, Mapping) else {_title(models): models}
        if not named:
            raise ValueError("RankingViewer needs at least one model.")
        for model in named.values():
            _require_fitted(model)
        if task is not None:
            require_task(task).require_outcomes()
        self.keys = {label: key for key, label in labels_for(named).items()}
        self.models = {label: named[key] for label, key in self.keys.items()}
        self.task = task
        sources = [self.trained(label) for label in self.models] + ([] if task is None else [task])
        self.entities = Labels(
            dict.fromkeys(e for t in sources for e in t.entities.tolist()), "entity"
        )
        self._leaderboards: dict[tuple[str, str], pd.DataFrame] = {}

    def trained(self, label: str) -> PrefTask:
        return unwrapped(self.models[label]).task_

    def evidence(self, label: str) -> PrefTask:
        """The decisions that models are held against: the given task, or those of this one's fit.

        The latter get the features that any other model was given for the same decisions.
        """
        if self.task is not None:
            return self.task
        task = self.trained(label)
        for other in map(self.trained, self.models):
            if other.features and _same_decisions(task, other):
                ours, theirs = task.features, other.features
                merged = theirs.alternative | ours.alternative, theirs.decision | ours.decision
                task = task.replace(features=Features(*merged))
        return task

    def views(self, label: str) -> list[str]:
        model = self.models[label]
        allowed = {
            "leaderboard": has_strengths(model),
            "head_to_head": has_probabilities(model),
            "what_if": has_probabilities(model),
            "coefficients": has_strengths(model) and bool(unwrapped(model)._term_names),
            "evaluation": True,
            "tuning": isinstance(model, model_selection.GridSearchCV),
        }
        return [view for view in VIEWS if allowed[view]]

    def leaderboard(self, label: str, scale: str) -> pd.DataFrame:
        if (label, scale) not in self._leaderboards:
            self._leaderboards[label, scale] = self.models[label].leaderboard(scale=scale)
        return self._leaderboards[label, scale]

    def best_first(self, label: str) -> list[Any]:
        """By strength, or for a model with none by the share of decisions that it expects."""
        model = self.models[label]
        if has_strengths(model):
            return model.rank_entities(ascending=False).tolist()
        trained = self.trained(label)
        offered = pd.Series(trained.truth.codes).value_counts().sort_index().to_numpy()
        shares = model.predict_shares(trained) / offered
        return shares.sort_values(ascending=False, kind="stable").index.tolist()


def _same_decisions(task: PrefTask, other: PrefTask) -> bool:
    return task.entities.equals(other.entities) and np.array_equal(
        task.truth.codes, other.truth.codes
    )


def _title(model: Any) -> str:
    return type(
        unwrapped(model) if isinstance(model, model_selection.GridSearchCV) else model
    ).__name__


def _require_fitted(model: Any) -> None:
    if not isinstance(model, base.Model | model_selection.GridSearchCV):
        raise TypeError(
            "RankingViewer takes a fitted model, or a dictionary of them, "
            f"not a {type(model).__name__}."
        )
    best = unwrapped(model)
    if not (isinstance(best, base.Model) and best.__sklearn_is_fitted__()):
        from sklearn.exceptions import NotFittedError

        raise NotFittedError(f"This {type(model).__name__} has no fitted model. Call fit_task.")
