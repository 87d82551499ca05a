"""The one solver: damped Newton or quasi-Newton steps on a penalised likelihood."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pref_widgets.random_utility.curvature import Solve
from pref_widgets.random_utility.likelihoods import Evaluation, Likelihood
from pref_widgets.random_utility.penalty import Penalty

_ROUNDING = 1e-14
_STEP_ACCURACY = 1e-3


@dataclass(frozen=True)
class Settings:
    newton: bool = True
    max_iter: int = 500
    tol: float = 1e-5  # On the largest move of a scaled parameter.
    progress: Callable[[int, int], object] | None = None


class Solution(NamedTuple):
    params: np.ndarray
    evaluation: Evaluation  # Of the likelihood alone.
    n_iter: int
    converged: bool


class _Point(NamedTuple):
    params: np.ndarray
    value: float
    gradient: np.ndarray
    evaluation: Evaluation


def minimise(
    likelihood: Likelihood, penalty: Penalty, start: np.ndarray, settings: Settings
) -> Solution:
    """Newton's method where the curvature is exact, and L-BFGS on top of it otherwise."""

    def at(params: np.ndarray) -> _Point:
        with np.errstate(all="ignore"):  # A trial step may overflow; it is then not taken.
            evaluation = likelihood.evaluate(params)
        pull = penalty.gradient(params)
        value = evaluation.loss + params @ pull / 2
        return _Point(params, value, evaluation.gradient + pull, evaluation)

    point = at(start)
    if len(start) == 0:
        return Solution(start, point.evaluation, 0, True)
    newton = settings.newton and likelihood.convex
    history: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=0 if newton else 30)
    done = 0
    for iteration in range(1, settings.max_iter + 1):
        if newton or not likelihood.convex or iteration % 30 == 1:
            solve = penalty.added_to(point.evaluation.curvature()).solver(_STEP_ACCURACY)
        step = -_inverse_times(point.gradient, solve, history)
        length, descent = np.abs(step).max(), -point.gradient @ step
        # Quasi-Newton steps shrink more slowly, so each says less about the distance left.
        close = length < settings.tol * (1 if newton else 0.1)
        close = close or descent < _ROUNDING**1.25 * abs(point.value)
        moved = _line_search(at, point, step, descent)
        if moved is not None:
            change = (moved.params - point.params, moved.gradient - point.gradient)
            if change[0] @ change[1] > 0:
                history.append(change)
            point = moved
        if settings.progress:
            done = 100 if close else max(done, _percent(length, settings.tol))
            settings.progress(done, 100)
        if close or (moved is None and not history):
            return Solution(point.params, point.evaluation, iteration, bool(close))
        if moved is None:
            history.clear()
    return Solution(point.params, point.evaluation, settings.max_iter, False)


def _inverse_times(
    gradient: np.ndarray, solve: Solve, history: deque[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """The L-BFGS recursion, which with no history is Newton's step."""
    shares = []
    for step, change in reversed(history):
        shares.append(step @ gradient / (step @ change))
        gradient = gradient - shares[-1] * change
    direction = solve(gradient)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        direction = direction + (share - change @ direction / (step @ change)) * step
    return direction


def _line_search(
    at: Callable[[np.ndarray], _Point], point: _Point, step: np.ndarray, descent: float
) -> _Point | None:
    """Shorten the step until the value falls, as far as rounding can show."""
    # Far from the optimum the curvature can vanish, and the step with it explodes.
    reach = 5 + 2 * np.abs(point.params).max()
    share = min(1.0, reach / max(np.abs(step).max(), 1e-300))
    for _ in range(40):
        trial = at(point.params + share * step)
        enough = point.value - 1e-4 * share * descent + _ROUNDING * abs(point.value)
        if trial.value <= enough and np.isfinite(trial.gradient).all():
            return trial
        share /= 3
    return None


def _percent(step_length: float, tol: float) -> int:
    """Steps shrink by about a constant factor, so their logarithm measures progress."""
    return int(np.clip(100 * np.log(step_length + 1e-300) / np.log(min(tol, 0.5) / 10), 0, 99))
