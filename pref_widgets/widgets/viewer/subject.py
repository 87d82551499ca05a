"""The models and the task on view."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from pref_widgets import base, codegen, evaluation, model_selection
from pref_widgets._names import a_kind, labels_for
from pref_widgets.codegen import Code
from pref_widgets.task import PrefTask, require_task
from pref_widgets.widgets.traits import Labels


class TaskChange(NamedTuple):
    """`function(task, *arguments)` gives the task to fit the models to again.

    Parameters
    ----------
    name : str
        A word for the result in generated code, as in `styled_task`.
    sentence : str
        What is said above each view of the new fits.
    function : callable
        A public function, so that the code shown is the code that ran.
    arguments : tuple
        Those after the task. They must have literals.
    undo_label, undo : str and dict
        The text of the link that calls the change off, and the settings that it sets.
    adds_features : bool, default=False
        Whether a task that the models are tested on needs the change too.
    """

    name: str
    sentence: str
    function: Callable[..., PrefTask]
    arguments: tuple[Any, ...]
    undo_label: str
    undo: dict[str, Any]
    adds_features: bool = False

    def __call__(self, task: PrefTask) -> PrefTask:
        return self.function(task, *self.arguments)

    def code(self, task: Code) -> Code:
        return codegen.call(self.function.__name__, task, *self.arguments)


class Variables(NamedTuple):
    """What generated code calls the model on view, all of them, and two tasks.

    `task` is the one that the models are judged on, and `data` the one that was fitted.
    """

    model: Code
    models: Code
    task: Code
    data: Code


class Subject:
    """`models` go by their labels, and `keys` gives each one's key in the user's dictionary.

    `data` is the task that they were fitted to, with the table that a model does not keep.
    """

    def __init__(self, models: Any, task: PrefTask | None, data: PrefTask | None = None) -> None:
        for model in models.values() if isinstance(models, Mapping) else [models]:
            _require_fitted(model)
        named = models if isinstance(models, Mapping) else {models.tags.title: models}
        if not named:
            raise ValueError("RankingViewer needs at least one model.")
        if task is not None:
            task = require_task(task).answered()
        self.keys = {label: key for key, label in labels_for(named).items()}
        self.models = {label: named[key] for label, key in self.keys.items()}
        self.task, self.data = task, task if data is None else data
        self.changes: list[TaskChange] = []  # Those that led from the user's models to these.
        self.parent: Subject | None = None
        self.variant: Subject | None = None  # The last one that was made from this.
        tasks = [model.task_ for model in named.values()] + ([] if task is None else [task])
        names = [one.entities for one in tasks] + [one.teams.players for one in tasks if one.teams]
        entities = dict.fromkeys(entity for index in names for entity in index.tolist())
        self.entities = Labels(entities, "entity")
        self._results: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """A result that outlasts its page, or that several pages need."""
        if key not in self._results:
            self._results[key] = compute()
        return self._results[key]

    def fitted_data(self, label: str) -> PrefTask:
        """The task of this model's fit: with its table, if that is at hand."""
        trained, data = self.models[label].task_, self.data
        if data is None or data.truth is not trained.truth:
            return trained
        return data if data.features.names == trained.features.names else trained

    def changed(self, change: TaskChange, fit: Callable[[str, PrefTask], Any]) -> "Subject":
        """With each model fitted again by `fit(label, task)`."""
        sources = {label: self.fitted_data(label) for label in self.models}
        made = {source: change(source) for source in dict.fromkeys(sources.values())}
        fits = {self.keys[label]: fit(label, made[source]) for label, source in sources.items()}
        task = self.task
        if task is not None and (task in made or change.adds_features):
            task = made[task] if task in made else change(task)
        variant = Subject(fits, task, made.get(self.data))  # type: ignore[arg-type]
        variant.changes, variant.parent = [*self.changes, change], self
        return variant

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
