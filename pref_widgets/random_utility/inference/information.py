"""A likelihood's true second derivatives, which only a convex one gives directly."""

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.likelihoods import Curvature, Gram, Likelihood
from pref_widgets.random_utility.solver import centred

_STEP = 1e-6


def information(likelihood: Likelihood, params: np.ndarray, components: np.ndarray) -> Curvature:
    at_optimum = likelihood.evaluate(params)
    if likelihood.convex:
        return at_optimum.curvature()
    moved = [likelihood.evaluate(params + _STEP * unit).gradient for unit in np.eye(len(params))]
    hessian = (np.array(moved) - at_optimum.gradient) / _STEP
    hessian, n = (hessian + hessian.T) / 2, likelihood.n_strengths
    # A component's level moves no likelihood, so along it the differences are pure noise.
    top = centred(hessian[:n], components[:n])
    sizes, directions = np.linalg.eigh(centred(top[:, :n].T, components[:n]))
    return Curvature(
        Gram(sparse.csr_array(directions.T), sizes.clip(0)), top[:, n:], hessian[n:, n:]
    )
