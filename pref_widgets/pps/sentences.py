"""Results in plain words."""

from typing import Any, NamedTuple

from pref_widgets.pps.cases import CASE_REASONS, REGRESSION

_STRENGTHS = ((0.95, "almost perfectly"), (0.6, "strongly"), (0.25, "moderately"), (0, "weakly"))
_SIGNIFICANCE = 0.05
_SECONDS = {"years": 31_557_600, "days": 86_400, "hours": 3_600, "minutes": 60}


class Wording(NamedTuple):
    naive: str = ""  # what the baseline guesses
    is_time: bool = False  # whether errors are in seconds


def model_sentence(result: dict[str, Any], wording: Wording) -> str:
    """The model against the baseline, or why there is no model."""
    if result["metric"] is None:
        return result["error"] or CASE_REASONS[result["case"]]
    return f"Predicting {result['y']} from {result['x']} {_performance(result, wording)}."


def report_sentence(result: dict[str, Any], wording: Wording, p_value: float) -> str:
    """A verdict with its evidence, which can stand alone in a report."""
    x, y, score = result["x"], result["y"], result["ppscore"]
    if result["metric"] is None:
        reason = model_sentence(result, wording)
        verdict = f"scores {score:g}" if result["is_valid_score"] else "cannot be scored"
        return f"{x} {verdict} as a predictor of {y}: {reason[0].lower()}{reason[1:]}"
    if p_value >= _SIGNIFICANCE:
        verdict = f"{x} shows no power to predict {y} beyond chance"
    elif score < 0.005:
        verdict = f"{x} is related to {y}, but not in a way that this model can use"
    else:
        strength = next(word for least, word in _STRENGTHS if score >= least)
        verdict = f"{x} predicts {y} {strength}"
    evidence = f"PPS {score:.2f}, p = {p_value:.3g}, {result['n_rows']:,} rows"
    return f"{verdict} ({evidence}): the model {_performance(result, wording)}."


def _performance(result: dict[str, Any], wording: Wording) -> str:
    model, baseline = result["model_score"], result["baseline_score"]
    if result["case"] == REGRESSION:
        spell = _duration if wording.is_time else _number
        scores = f"is off by {spell(model)} on average, against {spell(baseline)}"
    else:
        metric = "an AUC" if result["metric"] == "ROC AUC" else "a weighted F1"
        scores = f"reaches {metric} of {model:.2f}, against {baseline:.2f}"
    return f"{scores} for guessing {wording.naive}"


def _duration(seconds: float) -> str:
    unit = next((unit for unit, length in _SECONDS.items() if seconds >= 2 * length), "seconds")
    return f"{_number(seconds / _SECONDS.get(unit, 1))} {unit}"


def _number(value: float) -> str:
    """Three significant digits, with no exponent for everyday sizes."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
