"""The uncertainty of an estimate, as a root R of its covariance R @ R.T.

A linear function A of the parameters then has standard errors equal to the row norms of A @ R, and
directions that the data leave open cancel before they are squared.
"""

from contextlib import nullcontext

import numpy as np
from scipy.linalg import lapack, orth, solve_triangular
from sklearn.exceptions import ConvergenceWarning

from pref_widgets._problems import warn
from pref_widgets.random_utility.likelihoods import Curvature, random_signs
from pref_widgets.random_utility.solver import (
    Estimate,
    centred,
    cholesky,
    cholesky_solve,
    single_threaded,
    solver_for,
)

MOST_ENTITIES_FOR_EXACT_ERRORS = 5000
_BATCH, _MOST_BATCHES = 32, 16
_TYPICAL_ERROR = 0.025


def is_exact(fit: Estimate) -> bool:
    return fit.likelihood.n_strengths <= MOST_ENTITIES_FOR_EXACT_ERRORS


def covariance_root(fit: Estimate, spread: Curvature | None, anchor: int | None) -> np.ndarray:
    """The inverse curvature or, given the `spread` of the scores, the sandwich.

    The penalty counts as a prior on both sides of the sandwich, so that an unbeaten entity, whose
    residuals are all small, does not look certain.
    """
    spread = None if spread is None else fit.penalty.added_to(spread)
    if len(fit.params) == 0:
        return np.zeros((0, 0))
    if not is_exact(fit):
        return _sampled_root(fit, spread, anchor)
    with single_threaded() if len(fit.params) < 1000 else nullcontext():
        try:
            factor = cholesky(_information(fit), most_damping=1e-6)
        except np.linalg.LinAlgError:
            warn("The fit is not at a maximum, so it has no standard errors.", ConvergenceWarning)
            return np.full((len(fit.params), 1), np.nan)
        if spread is None:
            return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0].T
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
    open_directions = np.hstack([levels, fit.null_space])
    if open_directions.size == 0:
        return hessian
    basis = orth(open_directions)
    inside = identity - basis @ basis.T
    return inside @ hessian @ inside + (identity - inside) * np.abs(hessian).max()


def _sampled_root(fit: Estimate, spread: Curvature | None, anchor: int | None) -> np.ndarray:
    """For many entities, in time and memory linear in the data.

    Covariances with the coefficients, and with the entity `anchor`, are exact. What remains of the
    strengths' is simulated, then scaled so that each entity's own part is exact too.
    """
    curvature = fit.penalty.added_to(fit.likelihood.evaluate(fit.params).curvature())
    n, components = fit.likelihood.n_strengths, fit.components
    known = [*range(n, len(fit.params)), *([] if anchor is None else [anchor])]
    contrasts = np.zeros((len(fit.params), len(known)))
    contrasts[known, np.arange(len(known))] = 1
    contrasts[:n] = centred(contrasts[:n], components)
    exact = contrasts
    if known:
        solve = solver_for(curvature, 1e-9)
        columns = solve(contrasts) if spread is None else solve(spread.dot(solve(contrasts)))
        factor = cholesky(contrasts.T @ columns)
        exact, contrasts = (
            solve_triangular(factor, x.T, lower=True).T for x in (columns, contrasts)
        )

    scatter, generator = spread or curvature, np.random.default_rng(0)
    batches: list[np.ndarray] = []
    drawn = np.zeros(n)
    while len(batches) < _MOST_BATCHES:
        noise = np.array([scatter.entities.noise(generator) for _ in range(_BATCH)]).T
        noise += np.sqrt(scatter.ridge) * random_signs(generator, noise.shape)
        # The coefficients' own noise is left out: their exact columns stand for it.
        pulls = np.pad(centred(noise, components), [(0, len(fit.params) - n), (0, 0)])
        samples = solver_for(curvature, 1e-6)(pulls)
        batches.append(centred((samples - exact @ (contrasts.T @ samples))[:n], components))
        drawn += np.vecdot(noise, noise)
        if _simulation_error(batches[-1], noise) / np.sqrt(len(batches)) < _TYPICAL_ERROR:
            break
    scale = np.sqrt(scatter.diagonal()[:n] / np.where(drawn > 0, drawn, 1))
    root = np.zeros((len(fit.params), len(known) + _BATCH * len(batches)))
    root[:, : len(known)] = exact
    np.concatenate(batches, axis=1, out=root[:n, len(known) :])
    root[:n, len(known) :] *= scale[:, None]
    return root


def _simulation_error(samples: np.ndarray, noise: np.ndarray) -> float:
    """Of one batch's standard errors. Only what an entity's own noise does not explain adds any."""
    sizes = np.vecdot(samples, samples) * np.vecdot(noise, noise)
    explained = np.vecdot(samples, noise) ** 2 / np.where(sizes > 0, sizes, 1)
    return float(np.sqrt(np.median(1 - explained).clip(0) / _BATCH))
