"""The variance of the total score, which is the middle of the sandwich.

Where many groups bear on every parameter, it is the textbook sum of the groups' outer products.
Elsewhere `design_effects` says how much of that to trade for the model's variance. Strengths trade
whole units, since a unit's scores must still sum to 0. The other terms trade one by one.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.inference.dependence import Clustering
from pref_widgets.random_utility.inference.design_effects import (
    ENOUGH_GROUPS,
    Blend,
    GroupCells,
    blend,
    degrees_of,
    is_ample,
    ratio,
    textbook,
)
from pref_widgets.random_utility.inference.residuals import NEGLIGIBLE_LEVERAGE, Residuals
from pref_widgets.random_utility.likelihoods import BlockSum, Curvature, Gram
from pref_widgets.random_utility.solver import Estimate


class ScoreVariance(NamedTuple):
    matrix: Curvature
    tastes: np.ndarray  # The further variance of each strength, which it shares with no other.
    degrees: np.ndarray  # For each parameter.
    groups: np.ndarray  # The effective number that bear on each strength.
    shares: list[float]  # How much of each grouping's variance is in the strengths'.


class _Part(NamedTuple):
    """One grouping's estimate. The terms' part is in the units of their own covariance."""

    entity_scores: Any  # Groups x strengths, sparse.
    model_weights: np.ndarray  # By unit: the weight of its curvature in the strengths' block.
    tastes: np.ndarray
    influences: np.ndarray  # Groups x terms.
    model_scales: np.ndarray  # By term: the multiple of its model variance that is added.
    variances: np.ndarray  # By parameter, over the model's.
    degrees: np.ndarray
    groups: np.ndarray


def of_ample_games(fit: Estimate) -> ScoreVariance | None:
    """What `score_variance` gives for independent games if all have many, ten times sooner."""
    if not (found := fit.likelihood.squared_scores(fit.params)):
        return None
    matrix, games = found
    if games.min() <= ENOUGH_GROUPS or games.mean() * NEGLIGIBLE_LEVERAGE <= 1:
        return None
    return ScoreVariance(matrix, 0 * games, degrees_of(games, games.sum() / 2), games, [1.0])


def score_variance(residuals: Residuals) -> ScoreVariance:
    """Crossed groupings add up, less what an earlier one has counted (Cameron and others)."""
    n, groupings = residuals.n, residuals.sample.groupings
    parts = [_part(residuals, grouping) for grouping in groupings]
    shares = np.ones((len(parts), len(residuals.fit.params)))
    for place, grouping in enumerate(groupings[1:], 1):
        overlaps = [_part(residuals, grouping.crossed_with(it)) for it in groupings[:place]]
        own, counted = parts[place].variances, np.max([it.variances for it in overlaps], axis=0)
        shares[place] = 1 - ratio(counted, own, 1)
        shares[place, :n] = 1 - ratio(counted[:n].sum(), own[:n].sum(keepdims=True), 1)
    shares = shares.clip(0)
    return ScoreVariance(
        _assembled(residuals, parts, shares),
        shares[:, 0] @ [part.tastes for part in parts],
        _joint_degrees(parts, shares, n),
        np.min([part.groups for part in parts], axis=0),
        list(shares[:, 0]),
    )


def _joint_degrees(parts: list[_Part], shares: np.ndarray, n: int) -> np.ndarray:
    """Satterthwaite's, and never fewer than those of the coarsest grouping."""
    variances = np.array([part.variances for part in parts])
    degrees, total = np.array([part.degrees for part in parts]), (shares * variances).sum(axis=0)
    # A share that the strengths learnt together adds little doubt to any one of them.
    variances[:, :n] *= np.sqrt(shares[:, :n] ** 2 + (1 - shares[:, :n] ** 2) / max(n - 1, 1))
    return np.maximum(ratio(total**2, (variances**2 / degrees).sum(axis=0), 0), degrees.min(axis=0))


def _assembled(residuals: Residuals, parts: list[_Part], shares: np.ndarray) -> Curvature:
    stand_ins, precision, _ = residuals.elimination
    by_term = list(zip(parts, shares[:, residuals.n :], strict=True))
    entities = sparse.vstack([part.entity_scores for part in parts], format="csr")
    weights = shares[:, 0].repeat([len(part.influences) for part in parts])
    rest = np.vstack([part.influences * np.sqrt(share) for part, share in by_term]) @ precision
    rest += np.sqrt(weights[:, None]) * (entities @ stand_ins)
    cross = entities.T @ (np.sqrt(weights[:, None]) * rest)
    matrix = Curvature(Gram(entities, weights), cross, rest.T @ rest)
    if (scales := np.sqrt(sum(part.model_scales * share for part, share in by_term))).any():
        scaled = precision * scales
        matrix.rest += scaled @ residuals.model_covariance @ scaled.T
    if (weights := shares[:, 0] @ [part.model_weights for part in parts]).any():
        block = residuals.curvature_at(weights).entities
        pulls = block.dot(stand_ins) if stand_ins.size else stand_ins
        cross, rest = matrix.cross + pulls, matrix.rest + stand_ins.T @ pulls
        matrix = Curvature(BlockSum([matrix.entities, block]), cross, rest)
    return matrix


def _part(residuals: Residuals, grouping: Clustering) -> _Part:
    strengths, terms, weights = residuals.strengths, residuals.terms, residuals.weights
    cells, term_cells = (GroupCells.of(it, grouping, weights) for it in (strengths, terms))
    by_entity = textbook(cells) if is_ample(cells) else blend(cells, residuals.dispersion)
    by_term = textbook(term_cells)
    if not is_ample(term_cells):
        pooled = by_entity.correlation.max(initial=0)
        by_term = blend(term_cells, residuals.dispersion, pooled)
    kept, model_weights, model_variances, tastes = _traded(residuals, by_entity, cells)
    sizes = weights * np.sqrt(grouping.repeats)[grouping.codes]
    entity_scores = grouping.summed(strengths.scores, sizes * np.sqrt(kept))
    influences = grouping.summed(terms.scores, sizes) * np.sqrt(by_term.residual_weight)
    shown = np.bincount(entity_scores.indices, entity_scores.data**2, residuals.n)
    variances = np.append(
        ratio(shown + model_variances, strengths.model_variance, 0),
        ratio((influences**2).sum(axis=0), terms.model_variance, 0) + by_term.model_weight,
    )
    degrees = np.append(by_entity.degrees, by_term.degrees)
    terms_part = influences, by_term.model_weight
    return _Part(
        entity_scores, model_weights, tastes, *terms_part, variances, degrees, by_entity.groups
    )


def _traded(residuals: Residuals, blend: Blend, cells: GroupCells) -> tuple[np.ndarray, ...]:
    """Each unit's weights for its residual and its curvature; each strength's variance from the
    model, as a score's; and the part of that which is its own, as an estimate's.

    A unit keeps as little of its residual as its least seen entity allows. It takes on the design
    effect that all its entities have. What one has beyond that is its groups' taste for it.
    """
    grouping, count, n = cells.grouping, len(residuals.weights), residuals.n
    kept = np.full(count, blend.residual_weight.max(initial=0))
    if not blend.model_share.any():
        return kept, np.zeros(count), np.zeros(n), np.zeros(n)
    exposure = residuals.strengths.exposure.tocoo()
    (units, columns), traded = exposure.coords, np.zeros(count)
    np.minimum.at(kept, units, blend.residual_weight[columns])
    np.maximum.at(traded, units, blend.model_share[columns])

    def mean_by_entity(values: np.ndarray) -> np.ndarray:
        parts = residuals.model_weights[units]
        return ratio(
            np.bincount(columns, parts * values[units], n), np.bincount(columns, parts, n), 0
        )

    effects, tastes = np.full(count, residuals.dispersion.value), np.zeros(n)
    if cells.shared.any():
        excess = blend.correlation[cells.column] * ratio(cells.shared, cells.alone, 0)
        by_cell = sparse.csr_array(
            (excess, (cells.group, cells.column)), (len(grouping.repeats), n)
        )
        common = np.full(count, excess.max())
        np.minimum.at(common, units, by_cell[grouping.codes[units], columns])
        effects += common
    supplied = mean_by_entity(traded * effects)
    if cells.shared.any():
        lost = (blend.residual_weight - mean_by_entity(np.sqrt(kept)) ** 2) * blend.shown_weight
        tastes = (blend.model_weight + lost - supplied).clip(0)
    model_variance, precision = residuals.strengths.model_variance, residuals.precision.diagonal()
    own = ratio(tastes * model_variance, precision[:n] ** 2, 0)
    return (
        kept,
        traded * effects * residuals.model_weights,
        (supplied + tastes) * model_variance,
        own,
    )
