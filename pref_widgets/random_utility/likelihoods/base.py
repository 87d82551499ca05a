"""What a likelihood is given, and what it must provide."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility.likelihoods.curvature import Curvature, Gram


@dataclass(frozen=True)
class Design:
    """Row r has the utility strengths[truth.codes[r]] + coefficients @ features[:, r]."""

    truth: PosetVector
    features: np.ndarray  # Terms x rows, scaled.
    n_strengths: int  # 0 in a model with no intercepts.
    weights: np.ndarray  # Per decision.
    groups: np.ndarray | None
    # Sparse, the truth's entities x strengths, where an entity is a sum of several, as a team is.
    loadings: Any = None
    sampling_weights: np.ndarray | None = None  # The factor of `weights` that is no count.

    def utilities(self, strengths: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        if self.n_strengths == 0:
            return coefficients @ self.features
        totals = strengths if self.loadings is None else self.loadings @ strengths
        return totals[self.truth.codes] + coefficients @ self.features

    def take(self, decisions: np.ndarray) -> "Design":
        """Whole decisions, with the same entities and terms."""
        rows = self.truth.segments.take(decisions)[1]
        return Design(
            self.truth.take(decisions, keep_entities=True),
            self.features.take(rows, axis=1),
            self.n_strengths,
            self.weights[decisions],
            None if self.groups is None else self.groups[decisions],
            self.loadings,
            None if self.sampling_weights is None else self.sampling_weights[decisions],
        )


class Evaluation(NamedTuple):
    loss: float
    gradient: np.ndarray
    curvature: Callable[[], Curvature]  # Built only if asked for.


class UnitScores(NamedTuple):
    """The gradient of each unit's loss, at a weight of 1: a row per unit, in two blocks."""

    entities: Any  # Sparse, by rows.
    rest: np.ndarray

    def summed(
        self, into: np.ndarray, count: int, weights: np.ndarray | None = None
    ) -> "UnitScores":
        """Weighted sums of the rows, by the row of the result that each goes `into`."""
        if weights is None and np.array_equal(into, np.arange(count)):
            return self
        weights = np.ones(len(into)) if weights is None else weights
        adder = sparse.csr_array((weights, (into, np.arange(len(into)))), (count, len(into)))
        return UnitScores(adder @ self.entities, adder @ self.rest)

    def total(self, weights: np.ndarray) -> np.ndarray:
        return np.concatenate([self.entities.T @ weights, self.rest.T @ weights])

    def outer_product(self, weights: np.ndarray) -> Curvature:
        rest = self.rest * weights[:, None]
        return Curvature(Gram(self.entities, weights), self.entities.T @ rest, self.rest.T @ rest)


def entity_scores(
    units: np.ndarray, codes: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> Any:
    """The sparse block of `UnitScores`: sums of `values` by unit and entity."""
    if shape[1] == 0:
        return sparse.csr_array(shape)
    return sparse.csr_array((values.ravel(), (units.ravel(), codes.ravel())), shape)


class Likelihood(ABC):
    """The parameters are the strengths, the coefficients, then `n_extra` of the model's own.

    The loss is a weighted sum over units, which are the design's decisions, or its groups if
    `by_group`. Unless `convex`, the curvature is the outer product of the units' scores.
    """

    convex = True
    has_rival_optima = False  # Whether ordinary data give several, so that the start matters.
    by_group = False
    repeats_decisions = False  # Whether one decision counts as several, as if independent.
    n_extra = 0

    def __init__(self, design: Design) -> None:
        self.n_strengths = design.n_strengths
        self.n_terms = len(design.features)
        self.weights = design.weights
        self.structure: dict[str, Any] = {}  # For its curvatures.

    @property
    def n_params(self) -> int:
        return self.n_strengths + self.n_terms + self.n_extra

    def split(self, params: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        end = self.n_strengths + self.n_terms
        return params[: self.n_strengths], params[self.n_strengths : end], params[end:]

    @abstractmethod
    def evaluate(self, params: np.ndarray) -> Evaluation: ...

    @abstractmethod
    def scores(self, params: np.ndarray) -> UnitScores: ...

    def losses(self, params: np.ndarray) -> np.ndarray:
        """Each unit's, at a weight of 1. Latent classes can mix any likelihood that has them."""
        raise NotImplementedError

    def hessian(self, params: np.ndarray) -> np.ndarray:
        """The loss's second derivatives, where the curvature only stands in for them."""
        step, gradient = 1e-6, self.evaluate(params).gradient
        moved = [self.evaluate(params + unit).gradient for unit in step * np.eye(len(params))]
        hessian = (np.array(moved) - gradient) / step
        return (hessian + hessian.T) / 2

    def squared_scores(self, params: np.ndarray) -> tuple[Curvature, np.ndarray] | None:
        """The outer product of `scores` and each strength's units, where there is a short cut."""
        return None

    def reweighted(self, weights: np.ndarray) -> Self:
        likelihood = copy.copy(self)
        likelihood.weights = weights
        return likelihood

    def null_loss(self) -> float:
        """The loss when every outcome is as likely as any other."""
        return self.evaluate(np.zeros(self.n_params)).loss
