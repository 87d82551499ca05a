"""Each unit's scores at the estimate, with what the likelihood itself expects of them."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.inference.dependence import DataSample
from pref_widgets.random_utility.inference.design_effects import Columns, Dispersion, ratio
from pref_widgets.random_utility.inference.information import information
from pref_widgets.random_utility.likelihoods import Curvature
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.solver import Estimate, centred, solver_for

NEGLIGIBLE_LEVERAGE = 0.02
_MOST_LEVERAGE = 0.9
_PRIOR_DEGREES = 10  # A dispersion is near 1 or below it, however few the data.


class Elimination(NamedTuple):
    """The terms, once the strengths have taken up what they can."""

    stand_ins: np.ndarray  # Strengths x terms.
    precision: np.ndarray
    inverse: np.ndarray


class Residuals:
    """`curvature` is the likelihood's own, without the prior."""

    def __init__(
        self, fit: Estimate, curvature: Curvature, sample: DataSample, scaling: Scaling
    ) -> None:
        self.fit, self.sample, self.scaling = fit, sample, scaling
        self.curvature, self.precision = curvature, fit.penalty.added_to(curvature)
        self.n, self.weights = sample.likelihood.n_strengths, sample.sampling_weights
        # Off the estimate by a hair, a score is 0 only where a unit has no part in a parameter.
        hair = 1e-11 * np.random.default_rng(0).standard_normal(len(fit.params))
        scores = sample.likelihood.scores(fit.params + hair)
        # SciPy sorts cells in place, and these may share their arrays with the likelihood.
        self.scores = scores._replace(entities=scores.entities.copy())
        self.scores.entities.sum_duplicates()

    @cached_property
    def strengths(self) -> Columns:
        scores, n = self.scores.entities, self.n
        exposure = self._pair_factors.repeat(np.diff(scores.indptr)), scores.indices, scores.indptr
        own, whole = self._own_leverage, self._whole_leverage
        left = 1.0 if whole - own < NEGLIGIBLE_LEVERAGE else (1 - whole) / (1 - own)
        variances, shares = self._model.diagonal()[:n], self._data_shares[:n]
        return Columns(scores, sparse.csr_array(exposure, scores.shape), variances, shares, left)

    @cached_property
    def terms(self) -> Columns:
        """Their scores are each unit's influence on them."""
        stand_ins, _, inverse = self.elimination
        influences = (self.scores.rest - self.scores.entities @ stand_ins) @ inverse
        exposure, likelihood = np.ones(influences.shape), self.sample.likelihood
        if likelihood.convex and (k := likelihood.n_terms):
            rows = (inverse[:k, :k] @ self.scaling.apply(self.sample.task).features) ** 2
            exposure[:, :k] = np.transpose([self.sample.task.truth.segments.sum(x) for x in rows])
        absorbed = (self._data_shares.sum() - 1) / self._observations
        left = 1.0 if absorbed < NEGLIGIBLE_LEVERAGE else 1 - min(absorbed, self._whole_leverage)
        variances = self.model_covariance.diagonal().clip(0)
        return Columns(influences, exposure, variances, self._data_shares[self.n :], left)

    @cached_property
    def elimination(self) -> Elimination:
        whole, components = self.precision, self.fit.components[: self.n]
        stand_ins = whole.cross
        if stand_ins.size:
            entities = replace(whole, cross=whole.cross[:, :0], rest=whole.rest[:0, :0])
            stand_ins = solver_for(entities, 1e-10)(centred(whole.cross, components))
        precision = whole.rest - whole.cross.T @ stand_ins
        scale = np.sqrt(np.abs(whole.rest.diagonal())).clip(1e-150)
        sizes, directions = np.linalg.eigh(precision / scale / scale[:, None])
        # What the data leave open has no scores, so nothing is lost by leaving it out here.
        directions = directions[:, sizes > 1e-10] / scale[:, None]
        return Elimination(stand_ins, precision, directions / sizes[sizes > 1e-10] @ directions.T)

    @cached_property
    def model_weights(self) -> np.ndarray:
        """Under which the curvature is the scores' variance, but for the dispersion."""
        return self.sample.counts * self.weights**2 * self._pair_factors

    @cached_property
    def model_covariance(self) -> np.ndarray:
        """Of the terms, if the model were right and the units independent."""
        stand_ins, _, inverse = self.elimination
        if not inverse.size:
            return inverse
        columns = np.vstack([-stand_ins @ inverse, inverse])
        return columns.T @ self._model.dot(columns)

    @cached_property
    def dispersion(self) -> Dispersion:
        counts, left = self.sample.counts, 1 - self._whole_leverage
        squares = counts * self.weights**2
        if self.n:
            shown = squares @ self.scores.entities.power(2).sum(axis=1)
            found = ratio(shown, self.strengths.model_variance.sum(keepdims=True), 1)
        else:
            found = ratio(squares @ self.terms.scores**2, self.terms.model_variance, 1)
        evenness = squares.sum() ** 2 / (counts @ self.weights**4) / counts.sum()
        degrees = max(self._observations * left - 1, 0) * evenness
        # One observation at the model's own variance keeps a perfect fit from looking certain.
        value = (degrees * found.mean() / left + 1) / (degrees + 1)
        return Dispersion(value, degrees + _PRIOR_DEGREES)

    def curvature_at(self, weights: np.ndarray) -> Curvature:
        likelihood = self.sample.likelihood
        if np.array_equal(weights, likelihood.weights):
            return self.curvature
        return information(likelihood.reweighted(weights), self.fit.params, self.fit.components)

    @cached_property
    def _model(self) -> Curvature:
        return self.curvature_at(self.model_weights)

    @cached_property
    def _pair_factors(self) -> np.ndarray:
        """A ranking's pairs vary together, by this factor among equals (Kendall)."""
        if self.sample.likelihood.repeats_decisions:
            return (self.sample.task.truth.segments.sizes + 1) / 3
        return np.ones(len(self.weights))

    @cached_property
    def _data_shares(self) -> np.ndarray:
        return ratio(self.curvature.diagonal(), self.precision.diagonal(), 0).clip(0, 1)

    @cached_property
    def _observations(self) -> float:
        task = self.sample.task
        comparisons = task.truth.segments.sizes - 1
        return float(comparisons.sum() if task.counts is None else task.counts @ comparisons)

    @cached_property
    def _own_leverage(self) -> float:
        """The share of a residual's variance that its own parameter absorbs."""
        counts = self.sample.counts
        if not self.n:
            return min(1 / counts.sum(), _MOST_LEVERAGE)
        appearances = counts @ np.diff(self.scores.entities.indptr)
        return min(self._data_shares[: self.n].sum() / appearances, _MOST_LEVERAGE)

    @cached_property
    def _whole_leverage(self) -> float:
        """The share that all the parameters absorb."""
        shares, n = self._data_shares, self.n
        levels = (self.fit.components.max() + 1) * shares[:n].mean() if n else 0
        whole = (shares.sum() - levels) / self._observations
        return float(np.clip(whole, self._own_leverage, _MOST_LEVERAGE))
