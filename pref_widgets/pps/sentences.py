"""Results in plain words."""

from typing import Any

from pref_widgets.pps.cases import CASE_REASONS
from pref_widgets.pps.learners import Performance
from pref_widgets.pps.results import AUC, BRIER, MAE, RPS

_STRENGTHS = ("almost perfectly", "strongly", "moderately", "weakly")
# A forecast's skill is small by nature: correlations of 0.7 and 0.4 score 0.3 and 0.09.
_LEAST_SKILLS = (0.9, 0.28, 0.08, 0)
_LEAST_SCORES = (0.95, 0.6, 0.25, 0)
_SIGNIFICANCE = 0.05
_SECONDS = {"years": 31_557_600, "days": 86_400, "hours": 3_600, "minutes": 60}


def short_score(score: float) -> str:
    """A score as the explorer writes it.

    Parameters
    ----------
    score
        From 0 to 1.

    Returns
    -------
    Two decimals, or three where two would hide it.
    """
    if 0 < score < 0.0005:
        return "<0.001"
    return f"{score:.3f}" if 0 < score < 0.0095 else f"{score:.2f}"


def short_number(value: float, digits: int = 3) -> str:
    """With so many significant digits, or with all of a whole part that is not huge."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"  # which may be a year
    return f"{value + 0:.{digits}g}"


def performance_phrase(performance: Performance, is_time: bool) -> str:
    """Such as "reaches an AUC of 0.74, against 0.50 for guessing at random"."""
    metric, model, baseline, naive = performance
    if metric == MAE:
        spell = _duration if is_time else short_number
        scores = f"is off by {spell(model)} on average, against {spell(baseline)}"
    elif metric in (BRIER, RPS):
        scores = f"has a {metric} of {model:.3g}, against {baseline:.3g}"
    else:
        name = "an AUC" if metric == AUC else "a weighted F1"
        scores = f"reaches {name} of {model:.2f}, against {baseline:.2f}"
    return f"{scores} for guessing {naive}"


def model_sentence(result: dict[str, Any], performance: str) -> str:
    """The model against the baseline, or why there is no model."""
    x, y = result["x"], result["y"]
    if result["metric"] is None:
        return result["error"] or CASE_REASONS[result["case"]]
    if result["ppscore"] == 0 and _is_skill(result):
        return f"A forecast of {y} gains no more from {x} than chance could give."
    return f"Predicting {y} from {x} {performance}."


def report_sentence(result: dict[str, Any], performance: str, p_value: float) -> str:
    """A verdict with its evidence, which can stand alone in a report."""
    x, y, score = result["x"], result["y"], result["ppscore"]
    if result["metric"] is None:
        reason = model_sentence(result, performance)
        verdict = f"scores {score:g}" if result["is_valid_score"] else "cannot be scored"
        return f"{x} {verdict} as a predictor of {y}: {reason[0].lower()}{reason[1:]}"
    is_skill = _is_skill(result)
    if p_value >= _SIGNIFICANCE:
        verdict = f"{x} shows no power to predict {y} beyond chance"
    elif is_skill and score == 0:
        verdict = f"{x} is related to {y}, but not in a way that improves a forecast"
    elif not is_skill and score < 0.005:
        verdict = f"{x} is related to {y}, but not in a way that this model can use"
    else:
        bounds = _LEAST_SKILLS if is_skill else _LEAST_SCORES
        strength = next(
            word for word, least in zip(_STRENGTHS, bounds, strict=True) if score >= least
        )
        verdict = f"{x} predicts {y} {strength}"
    evidence = f"PPS {short_score(score)}, p = {p_value:.3g}, {result['n_rows']:,} rows"
    if is_skill and score == 0:
        return f"{verdict} ({evidence})."
    return f"{verdict} ({evidence}): the model {performance}."


def _is_skill(result: dict[str, Any]) -> bool:
    return result["metric"] in (BRIER, RPS)


def _duration(seconds: float) -> str:
    unit = next((unit for unit, length in _SECONDS.items() if seconds >= 2 * length), "seconds")
    return f"{short_number(seconds / _SECONDS.get(unit, 1))} {unit}"
