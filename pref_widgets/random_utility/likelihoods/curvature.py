"""Second derivatives.

Parameters are the entities' strengths, then the rest. Entities can be many, so their block of the
matrix is an operator, formed densely only on request.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy import sparse


class EntityBlock(Protocol):
    @property
    def cheap_to_form(self) -> bool: ...

    def dense(self) -> np.ndarray: ...

    def diagonal(self) -> np.ndarray: ...

    def dot(self, columns: np.ndarray) -> np.ndarray: ...

    def noise(self, generator: np.random.Generator) -> np.ndarray:
        """A random vector whose covariance is this block."""


@dataclass
class Laplacian:
    """The sum over pairs of weight * (e_first - e_second)(e_first - e_second)'."""

    size: int
    first: np.ndarray
    second: np.ndarray
    weights: np.ndarray
    cheap_to_form = True

    def dense(self) -> np.ndarray:
        cells = np.bincount(self.first * self.size + self.second, self.weights, self.size**2)
        return laplacian_of(cells.reshape(self.size, self.size))

    def diagonal(self) -> np.ndarray:
        return self._degrees

    def dot(self, columns: np.ndarray) -> np.ndarray:
        links = self._links if columns.shape[1] == 1 else self._sorted_links
        linked = links[0] @ columns + links[1] @ columns
        return self._degrees[:, None] * columns - linked.reshape(columns.shape)

    def noise(self, generator: np.random.Generator) -> np.ndarray:
        pulls = np.sqrt(self.weights) * random_signs(generator, len(self.weights))
        return np.bincount(self.first, pulls, self.size) - np.bincount(
            self.second, pulls, self.size
        )

    @cached_property
    def _degrees(self) -> np.ndarray:
        first, second = (
            np.bincount(ends, self.weights, self.size) for ends in (self.first, self.second)
        )
        return first + second

    @cached_property
    def _links(self) -> tuple[Any, Any]:
        links = sparse.coo_array((self.weights, (self.first, self.second)), (self.size, self.size))
        return links, links.T

    @cached_property
    def _sorted_links(self) -> tuple[Any, Any]:
        """Worth its sort only when many columns are multiplied."""
        links = self._links[0].tocsr()
        return links, links.T


def laplacian_of(links: np.ndarray) -> np.ndarray:
    matrix = -(links + links.T).astype(float, copy=False)
    matrix.flat[:: len(matrix) + 1] -= matrix.sum(axis=1)
    return matrix


def random_signs(generator: np.random.Generator, shape: Any) -> np.ndarray:
    return 2.0 * generator.integers(2, size=shape, dtype=bool) - 1


@dataclass
class OuterProduct:
    """root' @ root, for a sparse root."""

    root: Any
    cheap_to_form = True

    def dense(self) -> np.ndarray:
        if self.root.shape[0] * self.root.shape[1] > 4 * self.root.nnz:
            return (self.root.T @ self.root).toarray()
        root = self.root.toarray()
        return root.T @ root

    def diagonal(self) -> np.ndarray:
        return np.bincount(self.root.indices, self.root.data**2, self.root.shape[1])

    def dot(self, columns: np.ndarray) -> np.ndarray:
        return self.root.T @ (self.root @ columns)

    def noise(self, generator: np.random.Generator) -> np.ndarray:
        return self.root.T @ random_signs(generator, self.root.shape[0])


@dataclass
class Curvature:
    """The symmetric matrix [[entities + ridge * I, cross], [cross', rest]]."""

    entities: EntityBlock
    cross: np.ndarray
    rest: np.ndarray
    ridge: float = 0.0

    def dense(self) -> np.ndarray:
        n = len(self.cross)
        if n == 0:
            return self.rest.copy()
        entities = self.entities.dense()
        entities.flat[:: n + 1] += self.ridge
        if len(self.rest) == 0:
            return entities
        return np.block([[entities, self.cross], [self.cross.T, self.rest]])

    def diagonal(self) -> np.ndarray:
        return np.concatenate([self.entities.diagonal() + self.ridge, self.rest.diagonal()])

    def dot(self, columns: np.ndarray) -> np.ndarray:
        top, bottom = np.split(columns, [len(self.cross)])
        upper = self.entities.dot(top) + self.ridge * top + self.cross @ bottom
        return np.concatenate([upper, self.cross.T @ top + self.rest @ bottom])
