"""A likelihood's true second derivatives, which only a convex one gives directly."""

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.likelihoods import Curvature, Gram, Likelihood
from pref_widgets.random_utility.solver import centred


def information(likelihood: Likelihood, params: np.ndarray, components: np.ndarray) -> Curvature:
    if likelihood.convex:
        return likelihood.evaluate(params).curvature()
    hessian, n = likelihood.hessian(params), likelihood.n_strengths
    # A component's level moves no likelihood, so along it the differences are pure noise.
    top = centred(hessian[:n], components[:n])
    sizes, directions = np.linalg.eigh(centred(top[:, :n].T, components[:n]))
    return Curvature(
        Gram(sparse.csr_array(directions.T), sizes.clip(0)), top[:, n:], hessian[n:, n:]
    )
