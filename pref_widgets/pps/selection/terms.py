"""Each feature as a few *terms*: functions of its bins, which least squares can combine."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.learners import Single
from pref_widgets.pps.selection.target import TargetRows

# A pair's grid has a cell for each of 16 quantile bins and for missing, or for as many labels.
N_CELLS = 17
_DEGREE = 4
_MOST_TERMS = 8
_FEWEST_ROWS = 3
_ROUNDING = 1e-6


class FeatureTerms:
    """`values` is terms by rows. A feature's terms are uncorrelated, with mean 0 and variance 1.

    Those of a number are whether it is missing, and powers of its rank. Those of a label tell its
    commonest values apart.
    """

    def __init__(self, singles: Sequence[Single], target: TargetRows) -> None:
        self.n_features = len(singles)
        self.ordered = np.array([single.quantile is not None for single in singles])
        self.design_effects = np.array([single.design_effect for single in singles])
        self._leaves = [single.leaf.take(target.order) for single in singles]
        n_leaves = max(N_CELLS, *(len(it.quantile) for it in singles if it.quantile is not None), 0)
        sizes = np.zeros((self.n_features, n_leaves))
        self._cell_of_leaf = np.tile(np.arange(n_leaves), (self.n_features, 1))
        for at, single in enumerate(singles):
            if single.quantile is None:
                self._leaves[at] = _by_frequency(self._leaves[at])
            else:
                self._cell_of_leaf[at, : len(single.quantile)] = single.quantile
            sizes[at] = np.bincount(self._leaves[at], minlength=n_leaves)

        is_missing = self._cell_of_leaf == N_CELLS - 1
        shapes = np.where(self.ordered[:, None, None], _powers(sizes, is_missing), _labels(sizes))
        shapes = _orthonormal(shapes, sizes / target.n_rows).astype(np.float32)
        is_term = np.abs(shapes).max(axis=2) > 0
        self.counts = is_term.sum(axis=1)
        self.bounds = bounds_of(self.counts)
        self.owner = np.arange(self.n_features).repeat(self.counts)
        self.values = np.empty((len(self.owner), target.n_rows), np.float32)
        for at, leaf in enumerate(self._leaves):
            shapes[at, is_term[at]].take(leaf, axis=1, out=self.of(at), mode="clip")

    def of(self, feature: int) -> Array:
        return self.values[self.bounds[feature] : self.bounds[feature + 1]]

    def cells(self, feature: int) -> Array:
        """Of each row, along the feature's side of a pair's grid."""
        return self._cell_of_leaf[feature].take(self._leaves[feature])

    @cached_property
    def leverages(self) -> Array:
        """Features by rows: the sum of the squared terms."""
        blocks = map(self.of, range(self.n_features))
        return np.array([np.einsum("ij,ij->j", block, block) for block in blocks])


def _by_frequency(labels: Array) -> Array:
    """The commonest label is 0, and the last cell holds all that are too rare for their own."""
    rank = np.argsort(-np.bincount(labels), kind="stable").argsort()
    return np.minimum(rank, N_CELLS - 1).astype(np.uint8).take(labels)


def _powers(sizes: Array, is_missing: Array) -> Array:
    """Features by shapes by leaves."""
    present = sizes * ~is_missing
    others = present.sum(axis=1, keepdims=True) - present.max(axis=1, keepdims=True)
    present = np.minimum(present, np.maximum(others, 1))  # as for quantile bins
    ranks = (present.cumsum(axis=1) - present / 2) / np.maximum(present.sum(axis=1), 1)[:, None]
    # Between a flat scale and a normal one, so that a line on either needs few powers.
    scale = (np.sqrt(ranks) - np.sqrt(1 - ranks)) * ~is_missing
    shapes = np.zeros((len(sizes), _MOST_TERMS, sizes.shape[1]))
    shapes[:, 0] = is_missing
    shapes[:, 1 : _DEGREE + 1] = scale[:, None].repeat(_DEGREE, axis=1).cumprod(axis=1)
    return shapes


def _labels(sizes: Array) -> Array:
    return np.eye(_MOST_TERMS, sizes.shape[1]) * (sizes >= _FEWEST_ROWS)[:, None]


def _orthonormal(shapes: Array, shares: Array) -> Array:
    """Gram and Schmidt's process, for all features at once. A shape that adds nothing becomes 0."""
    shapes = shapes - shapes @ shares[:, :, None]
    for at in range(shapes.shape[1]):
        shape, later = shapes[:, at], shapes[:, at + 1 :]
        spread = np.sqrt((shape**2 * shares).sum(axis=1, keepdims=True))
        shape *= (spread > _ROUNDING) / np.maximum(spread, _ROUNDING)
        later -= later @ (shape * shares)[:, :, None] * shape[:, None]
    return shapes
