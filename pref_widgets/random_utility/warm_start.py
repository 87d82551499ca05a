"""A large fit starts from the optimum of a part of its data, which saves about half its steps."""

from collections.abc import Callable

import numpy as np

from pref_widgets.random_utility.estimation import default_penalty
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.solver import Settings, minimise

_THINNING = 17  # A prime, so that few patterns in the rows keep step with it.
_FEWEST_DECISIONS = 3_000
_DECISIONS_PER_PARAMETER = 50


def warm_start(
    design: Design, likelihood_of: Callable[[Design], Likelihood], start: np.ndarray
) -> np.ndarray:
    """Not for a likelihood with rival optima, among which the row order would then choose."""
    decisions = np.arange(0, len(design.truth), _THINNING)
    enough = max(_FEWEST_DECISIONS, _DECISIONS_PER_PARAMETER * len(start))
    if not len(design.features) or len(decisions) < enough:
        return start
    return rough_optimum(likelihood_of(design.take(decisions)), start)


def rough_optimum(likelihood: Likelihood, start: np.ndarray) -> np.ndarray:
    """Under the weak prior, which keeps it finite whatever the data."""
    penalty = default_penalty(likelihood, strengths_exist=False)
    return minimise(likelihood, penalty, start, Settings(tol=1e-2)).params
