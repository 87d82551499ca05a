"""The models and the task on view."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from pref_widgets import base, evaluation, model_selection
from pref_widgets._names import a_kind, labels_for
from pref_widgets.task import PrefTask, require_task
from pref_widgets.widgets.traits import Labels


class Subject:
    """`models` go by their labels, and `keys` gives each one's key in the user's dictionary."""

    def __init__(self, models: Any, task: PrefTask | None) -> None:
        for model in models.values() if isinstance(models, Mapping) else [models]:
            _require_fitted(model)
        named = models if isinstance(models, Mapping) else {models.tags.title: models}
        if not named:
            raise ValueError("RankingViewer needs at least one model.")
        if task is not None:
            task = require_task(task).answered()
        self.keys = {label: key for key, label in labels_for(named).items()}
        self.models = {label: named[key] for label, key in self.keys.items()}
        self.task = task
        tasks = [model.task_ for model in named.values()] + ([] if task is None else [task])
        entities = dict.fromkeys(entity for one in tasks for entity in one.entities.tolist())
        self.entities = Labels(entities, "entity")
        self._results: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """A result that outlasts its page, or that several pages need."""
        if key not in self._results:
            self._results[key] = compute()
        return self._results[key]

    def evidence(self, label: str) -> PrefTask:
        """The decisions that models are held against: the given task, or those of this fit."""
        if self.task is not None:
            return self.task
        return evaluation.fitted_task(self.models[label], self.models)

    def evidence_name(self, label: str) -> str:
        is_fitted = self.evidence(label).truth is self.models[label].task_.truth
        return "the fitted data" if is_fitted else "the test data"

    def overlap(self, trained: PrefTask, task: PrefTask) -> str:
        key = "overlap", id(trained.truth), id(task.truth)
        return self.cached(key, lambda: evaluation.overlap(trained, task))

    def best_first(self, label: str) -> list[Any]:
        """By strength, or for a model with none by the share of decisions that it expects."""
        return self.cached(("order", label), lambda: _best_first(self.models[label]))


def _best_first(model: Any) -> list[Any]:
    if model.tags.leaderboard:
        return evaluation.strongest_first(model)
    shares = model.predict_shares(model.task_) / np.bincount(model.task_.truth.codes)
    return shares.sort_values(ascending=False, kind="stable").index.tolist()


def _require_fitted(model: Any) -> None:
    if not isinstance(model, base.Model | model_selection.GridSearchCV):
        raise TypeError(
            f"RankingViewer takes a fitted model, or a dictionary of them, not {a_kind(model)}."
        )
    if not hasattr(model, "task_"):
        from sklearn.exceptions import NotFittedError

        raise NotFittedError(f"This {type(model).__name__} has no fitted model. Call fit_task.")
