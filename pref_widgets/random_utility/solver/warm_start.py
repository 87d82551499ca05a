"""A large fit starts from the optimum of a part of its data, which saves about half its steps."""

import numpy as np

from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.solver.newton import Steps, minimise
from pref_widgets.random_utility.solver.penalty import default_penalty

_THINNING = 17  # A prime, so that few patterns in the rows keep step with it.
_FEWEST_DECISIONS = 3_000
_DECISIONS_PER_PARAMETER = 50


def subsample(design: Design, likelihood: Likelihood) -> Design | None:
    """None if a part is too small to help, or would let the row order choose between optima."""
    decisions = np.arange(0, len(design.truth), _THINNING)
    enough = max(_FEWEST_DECISIONS, _DECISIONS_PER_PARAMETER * likelihood.n_params)
    if likelihood.has_rival_optima or not len(design.features) or len(decisions) < enough:
        return None
    return design.take(decisions)


def rough_optimum(likelihood: Likelihood, start: np.ndarray) -> np.ndarray:
    """Under the weak prior, which keeps it finite whatever the data."""
    penalty = default_penalty(likelihood, weak=True)
    return minimise(likelihood, penalty, start, Steps(tol=1e-2)).params
