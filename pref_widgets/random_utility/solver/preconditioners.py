"""Approximate inverses of the entities' block, which let conjugate gradients finish early."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import reverse_cuthill_mckee

from pref_widgets.random_utility.likelihoods import Curvature

Solve = Callable[[np.ndarray], np.ndarray]

_WIDEST_BAND, _MOST_BAND_CELLS = 400, 20_000_000
_WIDEST_PRIOR_BAND = 64


@runtime_checkable
class Preconditioning(Protocol):
    """A prior's block that knows enough of the data to do this itself."""

    def precondition(self, columns: np.ndarray) -> np.ndarray: ...


def by_diagonal(diagonal: np.ndarray) -> Solve:
    scale = 1 / np.where(diagonal > 0, diagonal, 1)[:, None]
    return lambda columns: scale * columns


def by_prior(matrix: Curvature, diagonal: np.ndarray) -> Solve:
    """The diagonal, with a prior's links if those join only neighbours, as steps in time do."""
    links = None if matrix.prior is None else matrix.prior.sparse()
    if links is None or links.nnz <= np.count_nonzero(links.diagonal()):
        return by_diagonal(diagonal)
    return _banded(links, diagonal, None, _WIDEST_PRIOR_BAND) or by_diagonal(diagonal)


def by_links(matrix: Curvature, diagonal: np.ndarray) -> Solve | None:
    """For entities that meet only their neighbours, where news travels one link in each step."""
    links = matrix.entities.sparse()
    if links is None:
        return None
    if "order" not in matrix.structure:
        matrix.structure["order"] = reverse_cuthill_mckee(links, symmetric_mode=True)
    order = matrix.structure["order"]
    banded = _banded(links, diagonal, order, _WIDEST_BAND, matrix.ridge)
    return banded or _multilevel(links, diagonal)


def _banded(
    links: Any, diagonal: np.ndarray, order: Any, widest: int, ridge: float = 0
) -> Solve | None:
    """By Cholesky, if in that `order` every link is near the diagonal."""
    n, cells = len(diagonal), links.tocoo()
    place = np.arange(n)
    if order is not None:
        place[order] = np.arange(n)
    row, column = place[cells.row], place[cells.col]
    below = row > column
    width = (row - column).max(initial=0)
    if width > widest or width * n > _MOST_BAND_CELLS:
        return None
    band = np.zeros((width + 1, n), order="F")
    band[(row - column)[below], column[below]] = cells.data[below]
    # Damping keeps the factor positive. Where a ridge does that, more would only cost steps.
    band[0, place] = np.where(diagonal > 0, diagonal + (1e-13 * diagonal - ridge).clip(0), 1)
    factor, failed = lapack.dpbtrf(band, lower=True, overwrite_ab=True)
    if failed:
        return None
    if order is None:
        return lambda columns: lapack.dpbtrs(factor, columns, lower=True)[0]

    def solve(columns: np.ndarray) -> np.ndarray:
        # LAPACK keeps each column together, and whole rows are much the quicker to shuffle.
        solved = lapack.dpbtrs(factor, columns.take(order, axis=0), lower=True)[0]
        return np.ascontiguousarray(solved).take(place, axis=0)

    return solve


def _multilevel(links: Any, diagonal: np.ndarray) -> Solve:
    """The diagonal, plus the same again for clumps of neighbours that move as one."""
    n, fine = len(diagonal), by_diagonal(diagonal)
    links = (links + sparse.diags_array(diagonal - links.diagonal() + 1e-300)).tocsr()
    priority = np.random.default_rng(0).permutation(n)
    leaders = np.maximum.reduceat(priority[links.indices], links.indptr[:-1])
    clumps = np.unique(leaders, return_inverse=True)[1]
    if clumps.max() + 1 > 0.8 * n:
        return fine
    merge = sparse.csr_array((np.ones(n), (clumps, np.arange(n))))
    links = (merge @ links @ merge.T).tocsr()
    totals = links.diagonal() + 1e-13 * (merge @ diagonal)  # What rounding may have lost.
    order = reverse_cuthill_mckee(links, symmetric_mode=True)
    coarse = _banded(links, totals, order, _WIDEST_BAND // 4) or _multilevel(links, totals)
    return lambda columns: fine(columns) + coarse(merge @ columns)[clumps]
