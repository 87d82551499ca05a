"""What a fitted model can tell."""

from typing import Any

from pref_widgets import base, random_utility


def unwrapped(model: Any) -> Any:
    """A grid search's best model, or the model itself."""
    return vars(model).get("best_estimator_", model)


def has_strengths(model: Any) -> bool:
    return isinstance(unwrapped(model), random_utility.UtilityModel)


def has_probabilities(model: Any) -> bool:
    model = unwrapped(model)
    return not isinstance(model, base.ClassificationReducer) or hasattr(
        model.model, "predict_proba"
    )


def predicts_draws(model: Any) -> bool:
    model = unwrapped(model)
    drawing = isinstance(model, random_utility.BradleyTerry) and model.ties.casefold() == "davidson"
    return drawing and model.task_.truth.paired
