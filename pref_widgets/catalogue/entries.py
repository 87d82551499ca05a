"""The package's own models. scikit-learn is imported only when one is asked about."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pref_widgets import base, random_utility
from pref_widgets.catalogue.controls import (
    EntityNests,
    FeatureMenus,
    ModelControl,
    ModelMenu,
    ModelSwitch,
)
from pref_widgets.catalogue.registry import ModelEntry, register_model
from pref_widgets.task import PrefTask

MOST_NESTED_ENTITIES = 60
FEWEST_GAMES_OVER_TIME = 200

POSITION = ModelSwitch(
    "position_effect",
    "First side has an advantage",
    "Such as playing at home, or being shown first",
    lambda task: random_utility.needs_position(task) if task.has_sides else None,
)
PRIOR = ModelSwitch(
    "learn_prior",
    "Steady thin data",
    "Draws strengths towards the middle, by an amount learnt from the data",
    lambda task: None if task.teams else random_utility.has_few_games(task),
)
NESTS = EntityNests("nests", "Nests", "")
_DISTRIBUTIONS = {
    None: "Fixed",
    "normal": "Normal",
    "lognormal": "Log-normal, positive",
    "negative lognormal": "Log-normal, negative",
}
RANDOM = FeatureMenus(
    "random", "Random coefficients", "", _DISTRIBUTIONS, "Give at least one feature a distribution."
)
RANDOM_INTERCEPTS = ModelSwitch(
    "random_intercepts",
    "Random constants",
    "People also differ in how much they like each alternative",
    lambda task: None if task.groups is None else not task.features.alternative,
)
CORRELATED = ModelSwitch(
    "correlated", "Correlated tastes", "Who cares more for one thing may care more for another"
)
_COUNTS: dict[Any, str] = {"bic": "The best by BIC"} | {n: str(n) for n in range(2, 9)}
CLASSES = ModelMenu("n_classes", "Classes", "", _COUNTS)


def _utility(
    title: str,
    hint: str,
    class_name: str,
    *controls: ModelControl,
    only_if: Callable[[PrefTask], bool] = lambda _: True,
    needs: str = "",
    **fixed: Any,
) -> None:
    def make(learn_prior: bool = False, **options: Any) -> Any:
        if learn_prior:
            options["alpha"] = "learn"
        return getattr(random_utility, class_name)(**fixed, **options)

    def suits(task: PrefTask) -> bool:
        return getattr(random_utility, class_name).suits(task) and only_if(task)

    grid = {"alpha": [0.001, 0.01, 0.1, 1, 10]}
    controls += (PRIOR,)
    register_model(
        ModelEntry(_key(title), title, hint, make, suits, controls, grid.copy, needs=needs)
    )


def _dynamic(title: str, hint: str, has_draws: bool) -> None:
    def make(**options: Any) -> Any:
        return random_utility.DynamicBradleyTerry("davidson" if has_draws else "half", **options)

    def suits(task: PrefTask) -> bool:
        return random_utility.DynamicBradleyTerry.suits(task) and (
            not has_draws or _has_draws(task)
        )

    preferred = None if has_draws else _spans_enough_time
    register_model(ModelEntry(_key(title), title, hint, make, suits, (POSITION,), None, preferred))


def _spans_enough_time(task: PrefTask) -> bool:
    """Games over more than a year, or three seasons, and enough of them to show a change."""
    assert task.time is not None
    if not task.truth.paired or task.slices is not None or len(task) < FEWEST_GAMES_OVER_TIME:
        return False
    if task.time.dtype.kind == "M":
        early, late = np.quantile(task.time.astype("datetime64[D]").astype(int), [0.02, 0.98])
        return bool(late - early > 365)
    return len(np.unique(task.time)) >= 3


def _classifier(title: str, classifier: Callable[[], Any], grid: Callable[[], Any]) -> None:
    def make() -> Any:
        return base.ClassificationReducer(classifier())

    hint = "scikit-learn's classifier. It gives no strengths"
    register_model(ModelEntry(_key(title), title, hint, make, grid=grid))


def _key(title: str) -> str:
    return title.lower().replace(" ", "_").replace("-", "_")


def _has_draws(task: PrefTask) -> bool:
    return task.truth.paired and int(np.count_nonzero(task.truth.levels)) < len(task)


def _few_entities(task: PrefTask) -> bool:
    return len(task.entities) <= MOST_NESTED_ENTITIES


def _can_vary(task: PrefTask) -> bool:
    return bool(task.features.alternative) or _few_entities(task)


def _logistic() -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    return Pipeline([("scale", StandardScaler()), ("classify", LogisticRegression(max_iter=1000))])


def _logistic_grid() -> dict[str, list[Any]]:
    """scikit-learn is replacing `C` by `alpha`, a penalty on the mean loss."""
    from sklearn.linear_model import LogisticRegression

    if "alpha" in LogisticRegression().get_params():
        return {"classify__alpha": [0.0001, 0.001, 0.01, 0.1, 1]}
    return {"classify__C": [0.001, 0.01, 0.1, 1, 10]}


def _forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(min_samples_leaf=10, random_state=0)


def _boosting() -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(max_depth=3, random_state=0)


_utility("Conditional logit", "The standard model of choices", "ConditionalLogit")
_utility("MaxDiff", "The standard model of best-worst surveys", "MaxDiff")
_utility("Plackett-Luce", "The standard model of rankings", "PlackettLuce")
_hint = "Alternatives in one nest are closer substitutes"
_utility("Nested logit", _hint, "NestedLogit", NESTS, only_if=_few_entities)
_hint = "Tastes differ between decision makers"
_utility(
    "Mixed logit", _hint, "MixedLogit", RANDOM, RANDOM_INTERCEPTS, CORRELATED, only_if=_can_vary
)
_hint = "Finds segments of people with tastes of their own"
_needs = f"groups that each made several choices, among up to {MOST_NESTED_ENTITIES} entities"
_utility(
    "Latent class logit", _hint, "LatentClassLogit", CLASSES, only_if=_few_entities, needs=_needs
)
_hint = "The standard model of pairs. A draw is half a win"
_utility("Bradley-Terry", _hint, "BradleyTerry", POSITION)
_hint = "Bradley-Terry that also predicts draws"
_utility("Davidson", _hint, "BradleyTerry", POSITION, only_if=_has_draws, ties="davidson")
_utility("Thurstone", "Pairs, with normal noise in place of logistic", "Thurstone", POSITION)
_dynamic("Dynamic Bradley-Terry", "Strengths that move through time: who is best now", False)
_dynamic("Dynamic Davidson", "Strengths that move through time. It also predicts draws", True)
_classifier("Logistic regression", _logistic, _logistic_grid)
_classifier("Random forest", _forest, lambda: {"min_samples_leaf": [3, 10, 30]})
_classifier("Gradient boosting", _boosting, lambda: {"learning_rate": [0.01, 0.03, 0.1, 0.3]})
