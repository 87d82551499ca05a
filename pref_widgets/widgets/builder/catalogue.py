"""The models that the builder offers."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pref_widgets import base, model_selection, random_utility
from pref_widgets.evaluation.scores import count_draws
from pref_widgets.task import PrefTask

MOST_NESTED_ENTITIES = 60
FOLDS = 5
ALPHAS = {"alpha": [0.001, 0.01, 0.1, 1, 10]}


@dataclass(frozen=True)
class ModelOptions:
    """The controls that only some models have."""

    position_effect: bool | str
    nests: Mapping[Hashable, list[Any]]
    random: Mapping[Any, str]


class Entry(NamedTuple):
    title: str
    hint: str
    suits: Callable[[PrefTask], bool]
    make: Callable[[ModelOptions], Any]
    grid: Callable[[], dict[str, list[Any]]] = lambda: ALPHAS


def _has_draws(task: PrefTask) -> bool:
    return task.truth.paired and count_draws(task) > 0


def _logistic(_options: ModelOptions) -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    steps = [("scale", StandardScaler()), ("classify", LogisticRegression(max_iter=1000))]
    return base.ClassificationReducer(Pipeline(steps))


def _logistic_grid() -> dict[str, list[Any]]:
    """scikit-learn is replacing `C` by `alpha`, a penalty on the mean loss."""
    from sklearn.linear_model import LogisticRegression

    if "alpha" in LogisticRegression().get_params():
        return {"classify__alpha": [0.0001, 0.001, 0.01, 0.1, 1]}
    return {"classify__C": [0.001, 0.01, 0.1, 1, 10]}


def _forest(_options: ModelOptions) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return base.ClassificationReducer(RandomForestClassifier(min_samples_leaf=10, random_state=0))


def _boosting(_options: ModelOptions) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return base.ClassificationReducer(HistGradientBoostingClassifier(max_depth=3, random_state=0))


def _always(_task: PrefTask) -> bool:
    return True


# The first that suits a task is its default.
CATALOGUE = {
    "conditional_logit": Entry(
        "Conditional logit",
        "The standard model of choices",
        lambda task: random_utility.ConditionalLogit.suits(task),
        lambda _: random_utility.ConditionalLogit(),
    ),
    "plackett_luce": Entry(
        "Plackett-Luce",
        "The standard model of rankings",
        lambda task: random_utility.PlackettLuce.suits(task),
        lambda _: random_utility.PlackettLuce(),
    ),
    "nested_logit": Entry(
        "Nested logit",
        "Alternatives in one nest are closer substitutes",
        lambda task: (
            random_utility.NestedLogit.suits(task) and len(task.entities) <= MOST_NESTED_ENTITIES
        ),
        lambda options: random_utility.NestedLogit(nests=dict(options.nests)),
    ),
    "mixed_logit": Entry(
        "Mixed logit",
        "Tastes differ between decision makers",
        lambda task: random_utility.MixedLogit.suits(task),
        lambda options: random_utility.MixedLogit(random=dict(options.random)),
    ),
    "bradley_terry": Entry(
        "Bradley-Terry",
        "The standard model of pairs. A draw is half a win",
        lambda task: random_utility.BradleyTerry.suits(task),
        lambda options: random_utility.BradleyTerry(position_effect=options.position_effect),
    ),
    "davidson": Entry(
        "Davidson",
        "Bradley-Terry that also predicts draws",
        _has_draws,
        lambda options: random_utility.BradleyTerry(
            ties="davidson", position_effect=options.position_effect
        ),
    ),
    "thurstone": Entry(
        "Thurstone",
        "Pairs, with normal noise in place of logistic",
        lambda task: random_utility.Thurstone.suits(task),
        lambda options: random_utility.Thurstone(position_effect=options.position_effect),
    ),
    "logistic_regression": Entry(
        "Logistic regression",
        "scikit-learn's classifier. It gives no strengths",
        _always,
        _logistic,
        _logistic_grid,
    ),
    "random_forest": Entry(
        "Random forest",
        "scikit-learn's classifier. It gives no strengths",
        _always,
        _forest,
        lambda: {"min_samples_leaf": [3, 10, 30]},
    ),
    "gradient_boosting": Entry(
        "Gradient boosting",
        "scikit-learn's classifier. It gives no strengths",
        _always,
        _boosting,
        lambda: {"learning_rate": [0.01, 0.03, 0.1, 0.3]},
    ),
}


def usual_model(task: PrefTask) -> Any:
    """The builder's default for a task, unfitted."""
    usual = next(entry for entry in CATALOGUE.values() if entry.suits(task))
    return usual.make(ModelOptions("auto", {}, {}))


def searching(model: Any, entry: Entry, train: PrefTask) -> Any:
    """Folds are shuffled, since tables are often sorted by entity. Groups stay whole."""
    from sklearn.model_selection import KFold

    groups = 0 if train.groups is None else int(np.count_nonzero(np.bincount(train.groups)))
    if groups >= FOLDS:
        return model_selection.GridSearchCV(model, entry.grid())
    if groups > 1:
        return model_selection.GridSearchCV(model, entry.grid(), cv=groups)
    folds = KFold(max(2, min(FOLDS, len(train))), shuffle=True, random_state=0)
    return model_selection.GridSearchCV(model, entry.grid(), cv=folds)
