"""The models and the task on view."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pref_widgets import base, evaluation, model_selection
from pref_widgets._names import a_kind, labels_for
from pref_widgets.evaluation.abilities import has_strengths, predicts_draws, unwrapped
from pref_widgets.task import PrefTask, require_task
from pref_widgets.widgets.traits import Labels


class Subject:
    """`models` go by their labels, and `keys` gives each one's key in the user's dictionary."""

    def __init__(self, models: Any, task: PrefTask | None) -> None:
        for model in models.values() if isinstance(models, Mapping) else [models]:
            _require_fitted(model)
        named = models if isinstance(models, Mapping) else {_title(models): models}
        if not named:
            raise ValueError("RankingViewer needs at least one model.")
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
        self._orders: dict[str, list[Any]] = {}
        self._overlaps: dict[tuple[int, int], str] = {}

    def trained(self, label: str) -> PrefTask:
        return unwrapped(self.models[label]).task_

    def evidence(self, label: str) -> PrefTask:
        """The decisions that models are held against: the given task, or those of this fit."""
        if self.task is not None:
            return self.task
        return evaluation.fitted_task(self.models[label], self.models)

    def evidence_name(self, label: str) -> str:
        is_fitted = self.evidence(label).truth is self.trained(label).truth
        return "the fitted data" if is_fitted else "the test data"

    def overlap(self, trained: PrefTask, task: PrefTask) -> str:
        key = id(trained.truth), id(task.truth)
        if key not in self._overlaps:
            self._overlaps[key] = evaluation.overlap(trained, task)
        return self._overlaps[key]

    def leaderboard(self, label: str, scale: str) -> pd.DataFrame:
        if (label, scale) not in self._leaderboards:
            self._leaderboards[label, scale] = self.models[label].leaderboard(scale=scale)
        return self._leaderboards[label, scale]

    def best_first(self, label: str) -> list[Any]:
        """By strength, or for a model with none by the share of decisions that it expects."""
        if label not in self._orders:
            self._orders[label] = _best_first(self.models[label], self.trained(label))
        return self._orders[label]


def _best_first(model: Any, trained: PrefTask) -> list[Any]:
    if has_strengths(model):
        return model.rank_entities(ascending=False).tolist()
    offered = pd.Series(trained.truth.codes).value_counts().sort_index().to_numpy()
    shares = model.predict_shares(trained) / offered
    return shares.sort_values(ascending=False, kind="stable").index.tolist()


def _title(model: Any) -> str:
    return "Davidson" if predicts_draws(model) else type(unwrapped(model)).__name__


def _require_fitted(model: Any) -> None:
    if not isinstance(model, base.Model | model_selection.GridSearchCV):
        raise TypeError(
            f"RankingViewer takes a fitted model, or a dictionary of them, not {a_kind(model)}."
        )
    best = unwrapped(model)
    if not (isinstance(best, base.Model) and best.__sklearn_is_fitted__()):
        from sklearn.exceptions import NotFittedError

        raise NotFittedError(f"This {type(model).__name__} has no fitted model. Call fit_task.")
