"""scikit-learn's grid search, with decisions for rows."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from inspect import signature
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn import model_selection
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError

from pref_widgets._names import did_you_mean
from pref_widgets._problems import DataWarning, quiet
from pref_widgets.base import Model, Progress, Tags
from pref_widgets.data_processing import PosetVector
from pref_widgets.model_selection.folds import split_into_folds
from pref_widgets.model_selection.scoring import Scorer, make_scorer
from pref_widgets.task import PrefTask, require_task

_DEFAULTS = {"return_train_score": True, "error_score": "raise"}


class GridSearchCV(BaseEstimator):
    """Try each combination of parameters, and keep the best.

    Folds are shuffled, keep the task's groups and twins whole, and go forward in time if it has
    times. After a fit, the best model's methods and results are available here too.

    Parameters
    ----------
    estimator : Model
        The model to tune.
    param_grid : dict or list of dict
        The values to try for each parameter. A reducer's classifier takes its own names bare.
    scoring : str, callable, list or dict, optional
        A scikit-learn name or scorer, any `metric(y_true, y_pred)`, or several of these. A loss is
        negated. By default, the negative log loss.
    **kwargs
        Options of scikit-learn's `GridSearchCV`, such as `cv`, `n_jobs` and `refit`.
    """

    def __init__(
        self, estimator: Model, param_grid: Any, scoring: Any = None, **kwargs: Any
    ) -> None:
        known = signature(model_selection.GridSearchCV).parameters
        for name in kwargs.keys() - known.keys():
            raise TypeError(f"GridSearchCV has no argument {name!r}.{did_you_mean(name, known)}")
        self.estimator = estimator
        self.param_grid = param_grid
        self.scoring = scoring
        self.kwargs = kwargs

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self.kwargs}

    def set_params(self, **params: Any) -> Self:
        passed = signature(model_selection.GridSearchCV).parameters.keys() - self._get_param_names()
        self.kwargs = {**self.kwargs, **{name: params.pop(name) for name in passed & set(params)}}
        return super().set_params(**params)

    def fit_task(self, task: PrefTask, progress: Progress | None = None) -> Self:
        """Search, and refit the best model to the whole task.

        Parameters
        ----------
        task : PrefTask
            Decisions with their outcomes.
        progress : callable, optional
            `progress(done, total)` counts fits, in a search on one core.

        Returns
        -------
        GridSearchCV
            Itself.
        """
        task = require_task(task).answered()
        options = {**_DEFAULTS, **self.kwargs}
        parts, folds = split_into_folds(task.without_tables(), options.get("cv"))
        options["cv"] = folds
        fits = len(folds) * len(model_selection.ParameterGrid(self.param_grid))
        local = callable(progress) and effective_n_jobs(options.get("n_jobs")) == 1
        counter = _Counter(progress, fits + bool(options.get("refit", True))) if local else None
        search = model_selection.GridSearchCV(
            _OnDecisions(self.estimator, parts, task.without_tables(), counter),
            self.param_grid,
            scoring=_scorers(self.scoring, task),
            **options,
        ).fit(np.arange(len(parts)))
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        for name, value in vars(search).items():
            if name.endswith("_") and name != "scorer_":
                setattr(self, name, value)
        if hasattr(search, "best_estimator_"):
            self.best_estimator_: Any = search.best_estimator_.model
        if callable(progress) and not local:
            progress(fits, fits)
        return self

    @property
    def tags(self) -> Tags:
        """What the best model can do, or before the search what `estimator` can."""
        return vars(self).get("best_estimator_", self.estimator).tags

    def inspect_results(self) -> pd.DataFrame:
        """Tabulate the search.

        Returns
        -------
        DataFrame
            A row per candidate, best first: its parameters, then its scores and rank.
        """
        if "cv_results_" not in vars(self):
            raise NotFittedError("This GridSearchCV is not fitted. Call fit_task first.")
        results = self.cv_results_
        prefixes = ("mean_test_", "std_test_", "rank_test_", "mean_train_", "mean_fit_")
        scores = {
            key: results[key] for start in prefixes for key in results if key.startswith(start)
        }
        table = pd.DataFrame(results["params"]).assign(**scores)
        rank = f"rank_test_{self.kwargs.get('refit')}"
        rank = rank if rank in scores else next(key for key in scores if key.startswith("rank"))
        return table.sort_values(rank, kind="stable")

    def predict_task(self, task: PrefTask, *args: Any, **kwargs: Any) -> PosetVector:
        """Predict each decision with the best model.

        Parameters
        ----------
        task : PrefTask
            The decisions to predict.
        *args, **kwargs
            Further arguments of the best model's method.

        Returns
        -------
        PosetVector
            In the form of `task.truth`.
        """
        return self._best().predict_task(task, *args, **kwargs)

    def predict_choice_task(self, task: PrefTask, *args: Any, **kwargs: Any) -> np.ndarray:
        """Predict each decision's winner with the best model.

        Parameters
        ----------
        task : PrefTask
            The decisions to predict.
        *args, **kwargs
            Further arguments of the best model's method.

        Returns
        -------
        ndarray
            An entity for each decision.
        """
        return self._best().predict_choice_task(task, *args, **kwargs)

    def predict_proba_task(
        self, task: PrefTask, outcome: Any = None, column: Any = None, *args: Any, **kwargs: Any
    ) -> dict[Any, np.ndarray]:
        """Predict probabilities with the best model.

        Parameters
        ----------
        task : PrefTask
            The decisions to predict.
        outcome : hashable or list, optional
            The entities to give them for.
        column : hashable or list, optional
            The columns of alternatives to give them for instead.
        *args, **kwargs
            Further arguments of the best model's method.

        Returns
        -------
        dict
            For each name, an array with a value per decision.
        """
        return self._best().predict_proba_task(task, outcome, column, *args, **kwargs)

    def rank_entities(self, ascending: bool = True) -> np.ndarray:
        """Order the entities by the best model's strengths.

        Parameters
        ----------
        ascending : bool, default=True
            Whether the weakest comes first.

        Returns
        -------
        ndarray
            The entities.
        """
        return self._best().rank_entities(ascending)

    def __getattr__(self, name: str) -> Any:
        """The best model's other methods and results, such as `leaderboard` and `params_`."""
        model = vars(self).get("best_estimator_", vars(self).get("estimator"))
        if name.startswith("_") or name in ("fit", "predict") or not hasattr(model, name):
            raise AttributeError(f"GridSearchCV has no attribute {name!r}.")
        return getattr(self._best(), name)

    def __sklearn_is_fitted__(self) -> bool:
        return "cv_results_" in vars(self)

    def _best(self) -> Any:
        if "best_estimator_" not in vars(self):
            advice = (
                "It ran with refit=False." if self.__sklearn_is_fitted__() else "Call fit_task."
            )
            raise NotFittedError(f"This GridSearchCV has no fitted model. {advice}")
        return self.best_estimator_


def _scorers(scoring: Any, task: PrefTask) -> Any:
    if isinstance(scoring, list | tuple | set):
        scoring = {getattr(one, "__name__", str(one)): one for one in scoring}
    if isinstance(scoring, Mapping):
        return {name: partial(_score, make_scorer(one, task)) for name, one in scoring.items()}
    return partial(_score, make_scorer(scoring, task))


def _score(scorer: Scorer, fitted: "_OnDecisions", decisions: np.ndarray, _: None = None) -> float:
    with _quiet():
        return scorer(fitted.model, fitted.task.take(decisions))


def _quiet() -> Any:
    """A fold often leaves an entity unbeaten or unseen, which says nothing about the data."""
    return quiet(DataWarning)


class _Counter:
    def __init__(self, progress: Any, total: int) -> None:
        self.progress, self.done, self.total = progress, 0, total

    def __call__(self) -> None:
        self.done += 1
        self.progress(self.done, self.total)


class _OnDecisions(BaseEstimator):
    """A model and its task as one estimator, whose X is a list of decision numbers."""

    def __init__(
        self, model: Any, task: PrefTask, whole: PrefTask, after_fit: _Counter | None
    ) -> None:
        self.model, self.task, self.whole, self.after_fit = model, task, whole, after_fit

    def __sklearn_clone__(self) -> "_OnDecisions":
        return _OnDecisions(clone(self.model), self.task, self.whole, self.after_fit)

    def set_params(self, **params: Any) -> Self:
        own = self.model.get_params(deep=False)
        if hasattr(own.get("model"), "set_params"):  # A wrapped classifier's keys are given bare.
            params = {
                key if key.split("__")[0] in own else f"model__{key}": value
                for key, value in params.items()
            }
        self.model.set_params(**params)
        return self

    def fit(self, decisions: np.ndarray, _: None = None) -> Self:
        whole = np.array_equal(decisions, np.arange(len(self.task)))
        options = (
            {"progress": False} if "progress" in signature(self.model.fit_task).parameters else {}
        )
        with nullcontext() if whole else _quiet():
            self.model.fit_task(self.whole if whole else self.task.take(decisions), **options)
        if self.after_fit:
            self.after_fit()
        return self
