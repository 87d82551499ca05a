"""Where a simulated likelihood looks: quasi-random draws, moved to where each panel's tastes lie.

A long panel is likely only under a small part of the population's tastes, which plain draws mostly
miss. Importance sampling around its posterior mode needs far fewer for the same accuracy.
"""

from inspect import signature
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

_MOST_POINTS = 1 << 16  # Beyond this, panels take turns with the sets of draws.
_WIDENING = 0.55  # A posterior's tail can be longer than its curvature says.


class _ExactSeed(np.random.SeedSequence):
    """Sobol scrambles with a child of the generator that it gets. This seed is its own child."""

    def spawn(self, n_children: int) -> list[Self]:
        return [self] * n_children


def normal_draws(n_sets: int, dimensions: int, draws: int, seed: int) -> np.ndarray:
    """Sets x dimensions x draws, from scrambled Sobol points."""
    from scipy.stats import qmc

    run = 1 << (draws - 1).bit_length()  # Sobol points are even in runs of a power of 2.
    keyword = "rng" if "rng" in signature(qmc.Sobol).parameters else "seed"  # Before SciPy 1.15.
    sobol = qmc.Sobol(dimensions, **{keyword: np.random.default_rng(_ExactSeed(seed))})
    points = sobol.random_base2((n_sets * run - 1).bit_length())
    points = points.reshape(-1, run, dimensions)[:n_sets, :draws].transpose(0, 2, 1)
    return ndtri(np.ascontiguousarray(points).clip(1e-10, 1 - 1e-10))


def mirrored_draws(n_sets: int, dimensions: int, draws: int, seed: int) -> np.ndarray:
    """Half of them are the others negated, so that whatever is odd in a draw cancels."""
    half = normal_draws(n_sets, dimensions, (draws + 1) // 2, seed)
    return np.concatenate([half, -half], axis=2)[..., :draws]


class Draws(NamedTuple):
    """Points of a standard normal for each panel, as centre + root @ points, with weights."""

    points: np.ndarray  # Sets x dimensions x draws.
    log_density: np.ndarray  # Sets x draws, up to a constant.
    centres: np.ndarray | None = None  # Panels x dimensions; None leaves the points as they are.
    roots: np.ndarray | None = None  # Panels x dimensions x dimensions, triangular.

    @classmethod
    def shared(cls, dimensions: int, count: int, seed: int) -> Self:
        """One set for all: a single decision says little, and row order then changes nothing."""
        return cls(mirrored_draws(1, dimensions, count, seed), np.zeros((1, 1)))

    @classmethod
    def around(cls, centres: np.ndarray, roots: np.ndarray, count: int, seed: int) -> Self:
        n_panels, dimensions = centres.shape
        n_sets = min(n_panels, max(16, _MOST_POINTS // count))
        points = mirrored_draws(n_sets, dimensions, count, seed)
        wider = roots * (1 + _WIDENING / np.sqrt(dimensions))
        return cls(points, -(points**2).sum(axis=1) / 2, centres, wider)

    @property
    def size(self) -> int:
        return self.points.shape[2]

    def of(self, panels: np.ndarray, dtype: type = float) -> tuple[np.ndarray, np.ndarray]:
        """Panels (or 1) x dimensions x draws, and the logarithm of each draw's weight."""
        if self.centres is None or self.roots is None:
            return self.points.astype(dtype), self.log_density.astype(dtype)
        sets, roots = panels % len(self.points), self.roots[panels].astype(dtype)
        z = roots @ self.points[sets].astype(dtype, copy=False)
        z += self.centres[panels, :, None].astype(dtype)
        log_volume = np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True)
        log_prior = np.einsum("pdr,pdr->pr", z, z) / -2
        return z, log_volume + log_prior - self.log_density[sets].astype(dtype)
