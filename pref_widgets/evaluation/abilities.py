"""What a fitted model can tell."""

from typing import Any

from pref_widgets.base import ClassificationReducer
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.random_utility.model import UtilityModel


def unwrapped(model: Any) -> Any:
    """A grid search's best model, or the model itself."""
    return vars(model).get("best_estimator_", model)


def has_strengths(model: Any) -> bool:
    return isinstance(unwrapped(model), UtilityModel)


def has_probabilities(model: Any) -> bool:
    model = unwrapped(model)
    return not isinstance(model, ClassificationReducer) or hasattr(model.model, "predict_proba")


def predicts_draws(model: Any) -> bool:
    model = unwrapped(model)
    drawing = isinstance(model, BradleyTerry) and model.ties.casefold() == "davidson"
    return drawing and model.task_.truth.paired
