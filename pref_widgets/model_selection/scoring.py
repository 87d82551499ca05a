"""Whatever is given as `scoring` becomes a function of a model and a task; higher is better."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import Parameter, signature
from typing import Any

import numpy as np
import sklearn.metrics
from sklearn.base import BaseEstimator, ClassifierMixin

from pref_widgets import metrics
from pref_widgets._names import did_you_mean
from pref_widgets._problems import quiet
from pref_widgets.base import Model, by_outcome
from pref_widgets.data_processing import PosetVector
from pref_widgets.task import PrefTask

Scorer = Callable[[Model, PrefTask], float]

_RANKING_METRICS = {"kendall_tau": metrics.kendall_tau, "top_k_accuracy": metrics.top_k_accuracy}
_LOG_LOSS_NAMES = (None, "neg_log_loss", "log_loss", metrics.log_loss, sklearn.metrics.log_loss)


def make_scorer(scoring: Any, task: PrefTask) -> Scorer:
    if any(scoring == name for name in _LOG_LOSS_NAMES):
        return _negative_log_loss
    if isinstance(scoring, str):
        if scoring in _RANKING_METRICS or scoring == "f1_score":
            return make_scorer(getattr(metrics, scoring), task)
        if scoring not in sklearn.metrics.get_scorer_names():
            hint = did_you_mean(scoring, [*_RANKING_METRICS, *sklearn.metrics.get_scorer_names()])
            raise ValueError(f"{scoring!r} is not a known scoring.{hint}")
        scoring = sklearn.metrics.get_scorer(scoring)
    if not callable(scoring):
        raise ValueError(f"scoring must be a name, a scorer or a metric, not {scoring!r}.")
    parameters = signature(scoring).parameters.values()
    if sum(p.default is Parameter.empty and p.kind < p.VAR_POSITIONAL for p in parameters) == 3:
        return _adapted(scoring, task)
    return _directed(scoring, task, getattr(scoring, "func", scoring) in _RANKING_METRICS.values())


def _negative_log_loss(model: Model, task: PrefTask) -> float:
    losses = metrics.decision_log_losses(task.truth, model.predict_proba_rows(task))
    return -float(np.average(losses, weights=task.weights))


def _binary_rows(task: PrefTask) -> np.ndarray:
    """For scikit-learn's metrics, a case is one side of a decided game, or else an alternative."""
    if task.truth.paired:
        return 2 * np.flatnonzero(task.truth.first_share != 0.5) + task.positive_position
    return np.arange(len(task.truth.codes))


def _weighed(function: Callable[..., Any], task: PrefTask, rows: Any = None) -> dict[str, Any]:
    if task.weights is None or "sample_weight" not in signature(function).parameters:
        return {}
    decisions = slice(None) if rows is None else task.truth.segments.owner[rows]
    return {"sample_weight": task.weights[decisions]}


class _AsClassifier(ClassifierMixin, BaseEstimator):
    """A fitted model as scikit-learn's scorers expect one, with row numbers for X."""

    def __init__(self, model: Model, task: PrefTask) -> None:
        self.model, self.task, self.classes_ = model, task, np.array([0, 1])

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.model.predict_task(self.task).chosen[rows].astype(int)

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        chances = self.model.predict_proba_rows(self.task)
        if self.task.truth.paired:  # Only decided games are scored.
            chances = chances / self.task.truth.segments.spread(chances[::2] + chances[1::2])
        return np.column_stack([1 - chances[rows], chances[rows]])


def _adapted(scorer: Any, task: PrefTask) -> Scorer:
    """A scikit-learn scorer gets arrays, unless it wraps a metric that takes only vectors."""

    def metric(truth: Any, predicted: Any, sample_weight: Any = None) -> float:
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return scorer(_Echo(), predicted, truth, **weights)

    try:
        with quiet():
            _with_scorer(scorer, _Fixed(right=True), task.take(slice(2000)))
    except (TypeError, AttributeError):
        with suppress(ValueError):
            return _directed(metric, task, ranks=task.kind != "subset" and not task.truth.paired)
    except ValueError:  # The sample is at fault, or else the search will say what is.
        pass
    return partial(_with_scorer, scorer)


class _Echo(BaseEstimator):
    """Lets a scorer grade predictions that are already made."""

    def predict(self, predictions: Any) -> Any:
        return predictions


def _with_scorer(scorer: Any, model: Any, task: PrefTask) -> float:
    rows = _binary_rows(task)
    chosen = task.truth.chosen[rows].astype(int)
    return scorer(_AsClassifier(model, task), rows, chosen, **_weighed(scorer, task, rows))


class _Fixed:
    """Stands in for a model that is always right, or always wrong."""

    def __init__(self, right: bool) -> None:
        self.right = right

    def predict_task(self, task: PrefTask) -> PosetVector:
        levels, segments = task.truth.levels, task.truth.segments
        wrong = segments.spread(segments.max(levels)) - levels
        return task.truth.with_levels(levels if self.right else wrong)

    predict_ranking_task = predict_task

    def predict_proba_rows(self, task: PrefTask) -> np.ndarray:
        return task.truth.segments.softmax(3.0 * self.predict_task(task).chosen)

    def predict_proba_task(self, task: PrefTask) -> dict[Any, np.ndarray]:
        return by_outcome(task.truth, self.predict_proba_rows(task), None, task.entities)


def _takes_probabilities(metric: Callable[..., Any]) -> bool:
    """By its parameter's name, or because it grades fractions but insists on labels as truth."""
    if [*signature(metric).parameters, "", ""][1].startswith(("y_prob", "y_score", "prob")):
        return True
    labels, fractions = np.array([0, 1, 0, 1]), np.array([0.1, 0.8, 0.3, 0.6])

    def grades(truth: np.ndarray) -> bool:
        try:
            with np.errstate(all="ignore"):
                return bool(metric(truth, fractions) != metric(truth, 1 - fractions))
        except Exception:  # The user's function, given a form that it may not take.
            return False

    return grades(labels) and not grades(fractions)


def _on_arrays(chances: bool, metric: Callable[..., Any], model: Any, task: PrefTask) -> Any:
    rows, classifier = _binary_rows(task), _AsClassifier(model, task)
    guess = classifier.predict_proba(rows)[:, 1] if chances else classifier.predict(rows)
    return metric(task.truth.chosen[rows].astype(int), guess, **_weighed(metric, task, rows))


def _on_vectors(ranks: bool, metric: Callable[..., Any], model: Any, task: PrefTask) -> Any:
    predicted = model.predict_ranking_task(task) if ranks else model.predict_task(task)
    return metric(task.truth, predicted, **_weighed(metric, task))


def _on_probabilities(metric: Callable[..., Any], model: Any, task: PrefTask) -> Any:
    return metric(task.truth, model.predict_proba_task(task), **_weighed(metric, task))


def _signed(
    sign: float, form: Callable[..., Any], metric: Any, model: Any, task: PrefTask
) -> float:
    value = form(metric, model, task)
    return sign * float(np.mean(list(value.values())) if isinstance(value, dict) else value)


def _directed(metric: Callable[..., Any], task: PrefTask, ranks: bool) -> Scorer:
    """Try the metric on right and on wrong predictions, to learn its arguments and direction."""
    sample = task.take(slice(None, None, 1 + len(task) // 2000))
    failures = []
    on_arrays = partial(_on_arrays, _takes_probabilities(metric))
    for form in (on_arrays, partial(_on_vectors, ranks), _on_probabilities):
        try:
            with quiet(), np.errstate(all="ignore"):
                right, wrong = (
                    _signed(1, form, metric, _Fixed(ok), sample) for ok in (True, False)
                )
        except Exception as error:  # The user's function, given a form that it may not take.
            failures.append(f"{type(error).__name__}: {error}")
            continue
        if right > wrong or right < wrong:
            return partial(_signed, 1 if right > wrong else -1, form, metric)
        failures.append(f"it scores right and wrong predictions alike ({right})")
    raise ValueError(
        f"Cannot tell the direction of the metric {getattr(metric, '__name__', metric)}, whether "
        f"higher or lower is better. On arrays of 1 and 0: {failures[0]}. On vectors: "
        f"{failures[1]}. Pass sklearn.metrics.make_scorer(metric, greater_is_better=...)."
    )
