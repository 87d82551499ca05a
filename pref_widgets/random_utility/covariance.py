"""The uncertainty of an estimate, as a root R of its covariance R @ R.T.

A linear function A of the parameters then has standard errors equal to the row norms of A @ R, and
directions that the data leave open cancel before they are squared.
"""

import numpy as np
from scipy.linalg import lapack, orth
from sklearn.exceptions import ConvergenceWarning

from pref_widgets._problems import warn
from pref_widgets.random_utility.curvature import cholesky, cholesky_solve
from pref_widgets.random_utility.estimation import Estimate
from pref_widgets.random_utility.likelihoods import Scores

MOST_ENTITIES_FOR_EXACT_ERRORS = 4000


def covariance_root(fit: Estimate, scores: tuple[Scores, np.ndarray] | None) -> np.ndarray:
    """The inverse curvature or, given independent scores and their weights, the sandwich.

    The penalty counts as a prior on both sides of the sandwich, so that an unbeaten entity, whose
    residuals are all small, does not look certain.
    """
    if len(fit.params) == 0:
        return np.zeros((0, 0))
    try:
        factor = cholesky(_information(fit), most_damping=1e-6)
    except np.linalg.LinAlgError:
        warn("The fit is not at a maximum, so it has no standard errors.", ConvergenceWarning)
        return np.full((len(fit.params), 1), np.nan)
    if scores is None:
        return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0].T
    spread = fit.penalty.added_to(scores[0].outer_product(scores[1]))
    return cholesky_solve(factor, cholesky(spread.dense()))


def _information(fit: Estimate) -> np.ndarray:
    likelihood, params = fit.likelihood, fit.params
    at_optimum = likelihood.evaluate(params)
    if likelihood.convex:
        return fit.penalty.added_to(at_optimum.curvature()).dense()
    step, identity = 1e-6, np.eye(len(params))
    moved = np.array([likelihood.evaluate(params + step * unit).gradient for unit in identity])
    hessian = (moved - at_optimum.gradient) / step
    hessian = (hessian + hessian.T) / 2 + fit.penalty.gradient(identity)
    # Along open directions the differences are pure noise, of either sign. Pin those directions.
    n = likelihood.n_strengths
    levels = identity[:, :n] @ (fit.components[:n, None] == np.unique(fit.components[:n]))
    open_directions = np.hstack([levels, fit.flat])
    if open_directions.size == 0:
        return hessian
    basis = orth(open_directions)
    inside = identity - basis @ basis.T
    return inside @ hessian @ inside + (identity - inside) * np.abs(hessian).max()
