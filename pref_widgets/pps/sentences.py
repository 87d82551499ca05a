"""Results in plain words."""

from typing import Any

from pref_widgets.pps.cases import CASE_REASONS, REGRESSION


def model_sentence(result: dict[str, Any], naive: str) -> str:
    """The model against the baseline, which guesses `naive`, or why there is no model."""
    if result["metric"] is None:
        return result["error"] or CASE_REASONS[result["case"]]
    x, y = result["x"], result["y"]
    model, baseline = result["model_score"], result["baseline_score"]
    if result["case"] == REGRESSION:
        performance = f"is off by {number(model)} on average, against {number(baseline)}"
    else:
        metric = "an AUC" if result["metric"] == "ROC AUC" else "a weighted F1"
        performance = f"reaches {metric} of {model:.2f}, against {baseline:.2f}"
    return f"Predicting {y} from {x} {performance} for guessing {naive}."


def number(value: float) -> str:
    """Three significant digits, with no exponent for everyday sizes."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
