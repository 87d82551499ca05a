"""The variance of the total score, which is the middle of the sandwich.

Where many groups bear on every parameter, it is the textbook sum of the groups' outer products.
Elsewhere `design_effects` says how much of that to trade for the model's variance. Strengths trade
whole units, since a unit's scores must still sum to 0. The other terms trade one by one, after the
strengths have taken up what they can.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.inference.dependence import Clustering, DataSample
from pref_widgets.random_utility.inference.design_effects import (
    ENOUGH_GROUPS,
    Blend,
    Columns,
    GroupCells,
    blend,
    degrees_of,
    ratio,
    textbook,
    trust,
)
from pref_widgets.random_utility.inference.information import information
from pref_widgets.random_utility.likelihoods import BlockSum, Curvature, Gram
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.solver import Estimate, centred, solver_for

_NEGLIGIBLE_LEVERAGE = 0.02
_PRIOR_DEGREES = 10  # A dispersion is near 1 or below it, however few the data.


class ScoreVariance(NamedTuple):
    matrix: Curvature
    degrees: np.ndarray  # For each parameter.
    groups: np.ndarray  # The effective number that bear on each strength.
    shares: list[float]  # How much of each grouping's variance is in the strengths'.


def of_ample_games(fit: Estimate) -> ScoreVariance | None:
    """What `Sandwich` gives for independent games if every entity has many, ten times sooner."""
    if not (found := fit.likelihood.squared_scores(fit.params)):
        return None
    matrix, games = found
    if games.min() <= ENOUGH_GROUPS or games.mean() * _NEGLIGIBLE_LEVERAGE <= 1:
        return None
    return ScoreVariance(matrix, degrees_of(games, games.sum() / 2), games, [1.0])


class _Part(NamedTuple):
    """One grouping's estimate. The terms' part is in the units of their own covariance."""

    entity_scores: Any  # Groups x strengths, sparse.
    model_weights: np.ndarray  # By unit: the weight of its curvature in the strengths' block.
    influences: np.ndarray  # Groups x terms.
    model_scales: np.ndarray  # By term: the share of its model variance that is added.
    variances: np.ndarray  # By parameter, over the model's.
    degrees: np.ndarray
    groups: np.ndarray


class Sandwich:
    """`curvature` is the likelihood's own, without the prior."""

    def __init__(
        self, fit: Estimate, curvature: Curvature, sample: DataSample, scaling: Scaling
    ) -> None:
        self.fit, self.sample, self.scaling = fit, sample, scaling
        self.curvature, self.bread = curvature, fit.penalty.added_to(curvature)
        self.n, self.weights = sample.likelihood.n_strengths, sample.sampling_weights
        # Off the estimate by a hair, a score is 0 only where a unit has no part in a parameter.
        hair = 1e-11 * np.random.default_rng(0).standard_normal(len(fit.params))
        scores = sample.likelihood.scores(fit.params + hair)
        # SciPy sorts cells in place, and these may share their arrays with the likelihood.
        self.scores = scores._replace(entities=scores.entities.copy())
        self.scores.entities.sum_duplicates()

    def score_variance(self) -> ScoreVariance:
        """Crossed groupings add up, less what an earlier one has counted (Cameron and others)."""
        n, groupings = self.n, self.sample.groupings
        parts = [self._part(grouping) for grouping in groupings]
        shares = np.ones((len(parts), len(self.fit.params)))
        for place, grouping in enumerate(groupings[1:], 1):
            overlaps = [self._part(grouping.crossed_with(it)).variances for it in groupings[:place]]
            own, counted = parts[place].variances, np.max(overlaps, axis=0)
            shares[place] = 1 - ratio(counted, own, 1)
            shares[place, :n] = 1 - ratio(counted[:n].sum(), own[:n].sum(keepdims=True), 1)
        shares = shares.clip(0)
        variances = np.array([part.variances for part in parts])
        total = (shares * variances).sum(axis=0)
        # A share that the strengths learnt together adds little doubt to any one of them.
        variances[:, :n] *= np.sqrt(shares[:, :n] ** 2 + (1 - shares[:, :n] ** 2) / max(n - 1, 1))
        doubt = (variances**2 / [part.degrees for part in parts]).sum(axis=0)
        fewest = np.min([part.degrees for part in parts], axis=0)
        degrees = np.maximum(ratio(total**2, doubt, 0), fewest) if len(parts) > 1 else fewest
        groups = np.min([part.groups for part in parts], axis=0)
        return ScoreVariance(self._assembled(parts, shares), degrees, groups, list(shares[:, 0]))

    def _assembled(self, parts: list[_Part], shares: np.ndarray) -> Curvature:
        n, (stand_ins, precision, _) = self.n, self._elimination
        level = shares[:, 0] if n else np.zeros(len(parts))
        pairs = list(zip(parts, level, shares[:, n:], strict=True))
        rows = [part.entity_scores * np.sqrt(share) for part, share, _ in pairs]
        entities = sparse.vstack(rows, format="csr")
        rest = np.vstack([part.influences * np.sqrt(share) for part, _, share in pairs]) @ precision
        rest += entities @ stand_ins
        matrix = Curvature(
            Gram(entities, np.ones(entities.shape[0])), entities.T @ rest, rest.T @ rest
        )
        if (scales := np.sqrt(sum(part.model_scales * share for part, _, share in pairs))).any():
            scaled = precision * scales
            matrix.rest += scaled @ self._model_covariance @ scaled.T
        if (weights := level @ [part.model_weights for part in parts]).any():
            block = self._curvature_at(weights).entities
            pulls = block.dot(stand_ins) if stand_ins.size else stand_ins
            cross, rest = matrix.cross + pulls, matrix.rest + stand_ins.T @ pulls
            matrix = Curvature(BlockSum([matrix.entities, block]), cross, rest)
        return matrix

    def _part(self, grouping: Clustering) -> _Part:
        strengths, terms, weights = self._strengths, self._terms, self.weights
        by_entity, cells = self._blend(strengths, grouping, self._left_by_rivals)
        pooled = float(np.mean(by_entity.correlation)) if self.n else 0.0
        by_term, _ = self._blend(terms, grouping, self._left_by_fit, pooled)
        kept, model_weights = self._traded_units(by_entity, cells, grouping)
        sizes = np.sqrt(grouping.repeats)[grouping.codes]
        entity_scores = grouping.summed(strengths.scores, weights * np.sqrt(kept) * sizes)
        influences = grouping.summed(terms.scores, weights * sizes)
        influences *= np.sqrt(by_term.residual_weight)
        shown = np.append(np.bincount(entity_scores.indices, entity_scores.data**2, self.n), (influences**2).sum(axis=0))
        model = np.append(strengths.model_variance, terms.model_variance)
        variances = ratio(shown, model, 0)
        variances += np.append(by_entity.model_weight, by_term.model_weight)
        degrees = np.append(by_entity.degrees, by_term.degrees)
        return _Part(
            entity_scores,
            model_weights,
            influences,
            by_term.model_weight,
            variances,
            degrees,
            by_entity.groups,
        )

    def _blend(
        self, columns: Columns, grouping: Clustering, left: float, pooled: float | None = None
    ) -> tuple[Blend, GroupCells]:
        cells = GroupCells.of(columns, grouping, self.weights)
        groups = cells.effective_groups(cells.alone)
        if cells.shared.any():
            groups = np.minimum(groups, cells.effective_groups(cells.alone + cells.shared))
        if (trust(groups, grouping) == 1).all() and left == 1:
            return textbook(grouping, groups), cells
        squares = np.empty(0)  # They serve only to learn a correlation.
        if cells.shared.any():
            sums = sparse.csr_array(grouping.summed(columns.scores, self.weights))
            sums.sort_indices()
            squares = sums[cells.group, cells.column] ** 2
        return blend(cells, grouping, squares, self._dispersion, left, pooled), cells

    def _traded_units(
        self, blend: Blend, cells: GroupCells, grouping: Clustering
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weights of each unit's residual and curvature, set by its least seen entity."""
        exposure, count = self._strengths.exposure, len(self.weights)
        if not blend.model_share.any():
            return np.full(count, blend.residual_weight.max(initial=0)), np.zeros(count)
        units, columns = exposure.tocoo().coords
        kept, traded = np.full(count, blend.residual_weight.max()), np.zeros(count)
        np.minimum.at(kept, units, blend.residual_weight[columns])
        np.maximum.at(traded, units, blend.model_share[columns])
        effects = np.full(count, self._dispersion[0])
        if cells.shared.any():
            excess = blend.correlation[cells.column] * ratio(cells.shared, cells.alone, 0)
            shape = len(grouping.repeats), self.n
            by_cell = sparse.csr_array((excess, (cells.group, cells.column)), shape)
            # In a game the less seen side decides. In a long ranking the others would suffer.
            say = blend.model_share[columns] + (1 - 2 / self._sizes[units]).clip(1e-9)
            said = np.bincount(units, say * by_cell[grouping.codes[units], columns], count)
            effects += ratio(said, np.bincount(units, say, count), 0)
        return kept, traded * effects * self._model_weights

    def _curvature_at(self, weights: np.ndarray) -> Curvature:
        likelihood = self.sample.likelihood
        if np.array_equal(weights, likelihood.weights):
            return self.curvature
        return information(likelihood.reweighted(weights), self.fit.params, self.fit.components)

    @cached_property
    def _sizes(self) -> np.ndarray:
        """Each unit's alternatives."""
        if self.sample.likelihood.by_group:
            return np.full(len(self.weights), 2)
        return self.sample.task.truth.segments.sizes

    @cached_property
    def _model_weights(self) -> np.ndarray:
        """Under which the curvature is the scores' variance, but for the dispersion."""
        weights = self.sample.counts * self.weights**2
        if self.sample.likelihood.repeats_decisions:
            # A ranking's pairs vary together, by this factor among equals (Kendall).
            return weights * (self._sizes + 1) / 3
        return weights

    @cached_property
    def _model(self) -> Curvature:
        return self._curvature_at(self._model_weights)

    @cached_property
    def _elimination(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The strengths that stand in for each term; the precision left, and its inverse."""
        bread, components = self.bread, self.fit.components[: self.n]
        stand_ins = bread.cross
        if stand_ins.size:
            entities = replace(bread, cross=bread.cross[:, :0], rest=bread.rest[:0, :0])
            stand_ins = solver_for(entities, 1e-10)(centred(bread.cross, components))
        precision = bread.rest - bread.cross.T @ stand_ins
        scale = np.sqrt(np.abs(bread.rest.diagonal())).clip(1e-150)
        sizes, directions = np.linalg.eigh(precision / scale / scale[:, None])
        # What the data leave open has no scores, so nothing is lost by leaving it out here.
        directions = directions[:, sizes > 1e-10] / scale[:, None]
        return stand_ins, precision, directions / sizes[sizes > 1e-10] @ directions.T

    @cached_property
    def _model_covariance(self) -> np.ndarray:
        stand_ins, _, inverse = self._elimination
        if not inverse.size:
            return inverse
        columns = np.vstack([-stand_ins @ inverse, inverse])
        return columns.T @ self._model.dot(columns)

    @cached_property
    def _data_shares(self) -> np.ndarray:
        return ratio(self.curvature.diagonal(), self.bread.diagonal(), 0).clip(0, 1)

    @cached_property
    def _strengths(self) -> Columns:
        scores, n = self.scores.entities, self.n
        told = self._model_weights / (self.sample.counts * self.weights**2)
        exposure = told.repeat(np.diff(scores.indptr)), scores.indices, scores.indptr
        exposure = sparse.csr_array(exposure, scores.shape)
        return Columns(scores, exposure, self._model.diagonal()[:n], self._data_shares[:n])

    @cached_property
    def _terms(self) -> Columns:
        stand_ins, _, inverse = self._elimination
        influences = (self.scores.rest - self.scores.entities @ stand_ins) @ inverse
        exposure, likelihood = np.ones(influences.shape), self.sample.likelihood
        if likelihood.convex and (k := likelihood.n_terms):
            rows = (inverse[:k, :k] @ self.scaling.apply(self.sample.task).features) ** 2
            exposure[:, :k] = np.transpose([self.sample.task.truth.segments.sum(x) for x in rows])
        variances = self._model_covariance.diagonal().clip(0)
        return Columns(influences, exposure, variances, self._data_shares[self.n :])

    @cached_property
    def _leverages(self) -> tuple[float, float, float]:
        """The observations; the share of them that the fit absorbs; and one strength's own part."""
        task, shares, n = self.sample.task, self._data_shares, self.n
        counts = np.ones(len(task)) if task.counts is None else task.counts
        observations = counts @ (task.truth.segments.sizes - 1)
        levels = (self.fit.components.max() + 1) * shares[:n].mean() if n else 0
        appearances = self.sample.counts @ np.diff(self.scores.entities.indptr)
        own = shares[:n].sum() / appearances if n else 1 / self.sample.counts.sum()
        whole = max(own, (shares.sum() - levels) / observations)
        return observations, min(whole, 0.9), min(own, 0.9)

    @cached_property
    def _left_by_rivals(self) -> float:
        _, whole, own = self._leverages
        return 1.0 if whole - own < _NEGLIGIBLE_LEVERAGE else (1 - whole) / (1 - own)

    @cached_property
    def _left_by_fit(self) -> float:
        observations, whole, _ = self._leverages
        absorbed = (self._data_shares.sum() - 1) / observations
        return 1.0 if absorbed < _NEGLIGIBLE_LEVERAGE else 1 - min(absorbed, whole)

    @cached_property
    def _dispersion(self) -> tuple[float, float]:
        """The scores' variance over the model's, with its degrees of freedom."""
        (observations, whole, _), counts = self._leverages, self.sample.counts
        squares = counts * self.weights**2
        if self.n:
            shown = squares @ self.scores.entities.power(2).sum(axis=1)
            found = ratio(shown, self._strengths.model_variance.sum(keepdims=True), 1)
        else:
            found = ratio(squares @ self._terms.scores**2, self._terms.model_variance, 1)
        evenness = squares.sum() ** 2 / (counts @ self.weights**4) / counts.sum()
        degrees = max(observations * (1 - whole) - 1, 0) * evenness
        # One observation at the model's own variance keeps a perfect fit from looking certain.
        return (degrees * found.mean() / (1 - whole) + 1) / (degrees + 1), degrees + _PRIOR_DEGREES
