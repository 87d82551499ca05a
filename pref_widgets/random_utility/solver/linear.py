"""Linear systems in a curvature."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import lapack

from pref_widgets.random_utility.likelihoods import Curvature

MOST_ENTITIES_FOR_CHOLESKY = 400

Solve = Callable[[np.ndarray], np.ndarray]


def solver_for(matrix: Curvature, tolerance: float) -> Solve:
    """By Cholesky when that is cheap, else by conjugate gradients to a relative `tolerance`."""
    n = len(matrix.cross)
    if n == 0 or (n <= MOST_ENTITIES_FOR_CHOLESKY and matrix.entities.cheap_to_form):
        return partial(cholesky_solve, cholesky(matrix.dense()))
    return partial(_conjugate_gradients, matrix, tolerance)


def cholesky(matrix: np.ndarray, most_damping: float = 1e3) -> np.ndarray:
    """The lower factor, raising the diagonal by as small a share as rounding makes necessary."""
    diagonal = matrix.diagonal().copy()
    damping = 1e-13
    while damping <= most_damping:
        matrix.flat[:: len(matrix) + 1] = diagonal + damping * (np.abs(diagonal) + damping)
        factor, failed = lapack.dpotrf(matrix.T, lower=True)
        if not failed:
            return factor
        damping *= 100
    raise np.linalg.LinAlgError("The curvature is not positive definite.")


def cholesky_solve(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    return lapack.dpotrs(factor, right, lower=True)[0]


def _conjugate_gradients(matrix: Curvature, tolerance: float, right: np.ndarray) -> np.ndarray:
    """Preconditioned by the diagonal. SciPy's takes one column at a time; this takes many."""
    diagonal = matrix.diagonal()[:, None]
    scale = 1 / np.where(diagonal > 0, diagonal, 1)
    residual = right.reshape(len(right), -1).copy()
    solution, direction = np.zeros_like(residual), scale * residual
    size = np.einsum("ij,ij->j", residual, direction)
    target = tolerance**2 * size
    for _ in range(2 * len(right) + 20):
        if (size <= target).all():
            break
        moved = matrix.dot(direction)
        curvature = np.einsum("ij,ij->j", direction, moved)
        active = (size > target) & (curvature > 0)
        step = np.divide(size, curvature, out=np.zeros_like(size), where=active)
        solution += step * direction
        residual -= step * moved
        scaled = scale * residual
        previous, size = size, np.einsum("ij,ij->j", residual, scaled) * active
        direction = (
            scaled + np.divide(size, previous, out=np.zeros_like(size), where=active) * direction
        )
    return solution.reshape(right.shape)
