"""The one solver: damped Newton or quasi-Newton steps on a penalised likelihood."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pref_widgets.random_utility.likelihoods import Curvature, Evaluation, Likelihood
from pref_widgets.random_utility.solver.linear import solver_for
from pref_widgets.random_utility.solver.penalty import Penalty
from pref_widgets.random_utility.solver.preconditioners import Solve

_ROUNDING = 1e-14
_NO_DESCENT = 1e-17  # As a share of the value: only rounding is left in the gradient.
_MEMORY = 30
_NEAR = 0.1
_MOST_STEPS = 500


@dataclass(frozen=True)
class Steps:
    """How the solver moves, and when it stops."""

    newton: bool = True
    max_iter: int | None = None
    tol: float = 1e-5  # On the largest move of a scaled parameter.
    progress: Callable[[float], object] | None = None  # Told the share of the work that is done.
    accuracy: float = 1e-3  # Of each step's linear solve.

    def rough(self) -> "Steps":
        """For a fit on the way to the real one. It reports no progress, but can be cancelled."""
        report = self.progress
        return Steps(
            tol=0.1, max_iter=50, progress=report and (lambda _: report(0)), accuracy=self.accuracy
        )


class Solution(NamedTuple):
    params: np.ndarray
    loss: float  # Of the likelihood alone, as is the curvature.
    curvature: Callable[[], Curvature]
    n_iter: int
    converged: bool


class _Point(NamedTuple):
    params: np.ndarray
    value: float
    gradient: np.ndarray
    evaluation: Evaluation


def minimise(likelihood: Likelihood, penalty: Penalty, start: np.ndarray, steps: Steps) -> Solution:
    """Newton's method where the curvature is exact, and L-BFGS on top of it otherwise."""

    def at(params: np.ndarray) -> _Point:
        with np.errstate(all="ignore"):  # A trial step may overflow; it is then not taken.
            evaluation = likelihood.evaluate(params)
        pull = penalty.gradient(params)
        value = evaluation.loss + params @ pull / 2
        return _Point(params, value, evaluation.gradient + pull, evaluation)

    point = at(start)
    if len(start) == 0:
        return Solution(start, point.evaluation.loss, point.evaluation.curvature, 0, True)
    newton = steps.newton and likelihood.convex
    # Quasi-Newton steps shrink more slowly, so each says less about the distance left.
    tol = steps.tol if newton else steps.tol / 10
    # Without convexity a flat valley can curve, and steps along it never get short.
    least_descent = _NO_DESCENT if likelihood.convex else steps.tol / max(point.value, 100)
    history: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=0 if newton else _MEMORY)
    total_weight, length = likelihood.weights.sum(), np.inf
    for iteration in range(1, (steps.max_iter or _MOST_STEPS) + 1):
        loss, gradient, curvature = point.evaluation
        # Near the optimum an approximate curvature hardly changes, and the history refines it.
        if newton or (not likelihood.convex and length > _NEAR) or iteration % _MEMORY == 1:
            solve = solver_for(penalty.added_to(curvature()), steps.accuracy)
        step = -_inverse_times(point.gradient, solve, history)
        length, descent = np.abs(step).max(), -point.gradient @ step
        converged = length < tol or descent < least_descent * point.value
        if steps.progress:
            steps.progress(1 if converged else _share_done(length, tol))
        if converged:  # The last step is so short that its effect on the loss is known.
            loss += gradient @ step + descent / 2
            return Solution(point.params + step, loss, curvature, iteration, True)
        noise = _ROUNDING * (point.value + total_weight)
        if (moved := _line_search(at, point, step, descent, noise)) is not None:
            change = (moved.params - point.params, moved.gradient - point.gradient)
            if change[0] @ change[1] > 0:
                history.append(change)
            point = moved
        elif history:
            history.clear()
        else:
            break
    loss, _, curvature = point.evaluation
    return Solution(point.params, loss, curvature, iteration, False)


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
    at: Callable[[np.ndarray], _Point],
    point: _Point,
    step: np.ndarray,
    descent: float,
    noise: float,
) -> _Point | None:
    """Shorten the step until the value falls, as far as rounding can show."""
    # Far from the optimum the curvature can vanish, and the step with it explodes.
    reach = 5 + 2 * np.abs(point.params).max()
    share = min(1.0, reach / max(np.abs(step).max(), 1e-300))
    for _ in range(40):
        trial = at(point.params + share * step)
        enough = point.value - 1e-4 * share * descent + noise
        if trial.value <= enough and np.isfinite(trial.gradient).all():
            return trial
        share /= 3
    return None


def _share_done(step_length: float, tol: float) -> float:
    """Steps shrink by about a constant factor, so their logarithm measures progress."""
    return np.log(step_length) / np.log(min(tol, 0.5))
