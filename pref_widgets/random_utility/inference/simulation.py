"""A covariance root for many entities, in time and memory linear in the data.

Covariances with a few contrasts are exact: the coefficients, any reference entity and, on a
ladder, its slowest bends. What remains of the strengths' is simulated, then scaled so that each
entity's own part is exact too.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pref_widgets.random_utility.likelihoods import Curvature, random_signs
from pref_widgets.random_utility.solver import Solve, centred, solver_for

_BATCH, _MOST_BATCHES = 32, 8
_TYPICAL_ERROR = 0.025
_MOSTLY_SHARED = 0.12  # Beyond this error in one batch, most of a variance is not the entity's own.


@dataclass
class CovarianceOperator:
    """Products with the covariance of the centred strengths and the other parameters."""

    precision: Curvature
    score_variance: Curvature | None
    components: np.ndarray

    def times(self, columns: np.ndarray) -> np.ndarray:
        n = len(self.components)
        columns = np.vstack([centred(columns[:n], self.components), columns[n:]])
        columns = self._solve(columns)
        if self.score_variance is not None:
            columns = self._solve(self._balanced(self.score_variance.dot(columns)))
        return self._centred(columns)

    def sample(self, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Noise in the strengths' scores, and the error in the parameters that it would cause."""
        scatter = self.score_variance or self.precision
        noise = np.array([scatter.entities.noise(generator) for _ in range(_BATCH)]).T
        noise += np.sqrt(np.reshape(scatter.ridge, (-1, 1))) * random_signs(generator, noise.shape)
        # The coefficients' own noise is left out: their exact columns stand for it.
        pulls = self._balanced(np.pad(noise, [(0, len(scatter.rest)), (0, 0)]))
        return noise, self._centred(self._solve(pulls))

    def _balanced(self, pulls: np.ndarray) -> np.ndarray:
        """Without the pull on each component's level, which is slow to solve and then removed."""
        n, holds = len(self.components), self._holds[:, None]
        means = pulls[:n] - centred(pulls[:n], self.components)
        pulls[:n] -= holds * means
        return pulls

    def _centred(self, columns: np.ndarray) -> np.ndarray:
        n = len(self.components)
        columns[:n] = centred(columns[:n], self.components)
        return columns

    @cached_property
    def _holds(self) -> np.ndarray:
        """How hard the prior holds each strength's level, over its component's mean."""
        n = len(self.components)
        holds = self.precision.entities.dot(np.ones((n, 1)))[:, 0] + self.precision.ridge
        holds = holds.clip(0) + 1e-9 * self.precision.diagonal().mean()
        return holds / (holds - centred(holds, self.components))

    @cached_property
    def _solve(self) -> Solve:
        # A single game between two large camps leaves a tiny residual, and a large variance.
        return solver_for(self.precision, 1e-7)


def simulated_root(operator: CovarianceOperator, anchor: int | None = None) -> np.ndarray:
    n, size = len(operator.components), len(operator.components) + len(operator.precision.rest)
    known = [*range(n, size), *([] if anchor is None else [anchor])]
    contrasts = np.zeros((size, len(known)))
    contrasts[known, np.arange(len(known))] = 1
    generator = np.random.default_rng(0)
    noise, samples = operator.sample(generator)
    if np.median(_simulation_errors(samples[:n], noise)) > _MOSTLY_SHARED:
        # Such samples are mostly the few directions that hold most of the variance.
        contrasts = np.hstack([contrasts, np.linalg.qr(samples)[0]])
        noise, samples = operator.sample(generator)
    exact, contrasts = _exact_part(operator, contrasts)
    settled, batches, drawn = np.vecdot(exact[:n], exact[:n]), [], np.zeros(n)
    while True:
        batches.append((samples - exact @ (contrasts.T @ samples))[:n])
        drawn += np.vecdot(noise, noise)
        simulated = np.vecdot(batches[-1], batches[-1]) / _BATCH
        errors = _simulation_errors(batches[-1], noise) * simulated / (simulated + settled + 1e-300)
        enough = np.median(errors) / np.sqrt(len(batches)) < _TYPICAL_ERROR
        if enough or len(batches) == _MOST_BATCHES:
            break
        noise, samples = operator.sample(generator)
    own = (operator.score_variance or operator.precision).diagonal()[:n]
    width = exact.shape[1]
    root = np.zeros((size, width + _BATCH * len(batches)))
    root[:, :width] = exact
    np.concatenate(batches, axis=1, out=root[:n, width:])
    root[:n, width:] *= np.sqrt(own / np.where(drawn > 0, drawn, 1))[:, None]
    return root


def _exact_part(
    operator: CovarianceOperator, contrasts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The root's columns for these contrasts, and the contrasts made independent, of variance 1."""
    if not contrasts.size:
        return contrasts, contrasts
    columns = operator.times(contrasts)
    covariance = contrasts.T @ columns
    scale = np.sqrt(covariance.diagonal().clip(1e-300))
    sizes, directions = np.linalg.eigh(covariance / scale / scale[:, None])
    mixer = directions[:, sizes > 1e-12] / np.sqrt(sizes[sizes > 1e-12]) / scale[:, None]
    return columns @ mixer, contrasts @ mixer


def _simulation_errors(samples: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Of one batch's standard errors. Only what an entity's own noise does not explain adds any."""
    sizes = np.vecdot(samples, samples) * np.vecdot(noise, noise)
    explained = np.vecdot(samples, noise) ** 2 / np.where(sizes > 0, sizes, 1)
    return np.sqrt((1 - explained).clip(0) / _BATCH)
