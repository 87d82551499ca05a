"""How much each group knows of each parameter, and the variance that a simple model gives that.

Residuals show the variance of a score only if many groups bear on its parameter: the fit absorbs
all that a lone group says. What they cannot show comes from Kish's model, in which a group's n
decisions have the variance n * (dispersion + correlation * (n - 1)), in units of the likelihood's
own. Those two numbers are learnt from all the parameters together.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.inference.dependence import Clustering

ENOUGH_GROUPS = 30  # From this many, a parameter's own residuals are taken as they are.
_EVEN = 0.8  # Groups whose effective number is this share of their count are as good as equal.
_FEWEST_DEGREES = 4
_SLIGHT = 0.01


class Columns(NamedTuple):
    """Some of the parameters. The matrices are units x parameters, sparse or dense."""

    scores: Any
    exposure: Any  # What a unit tells of a parameter, up to a factor for each parameter.
    model_variance: np.ndarray  # Of the total score, if the model were right and units independent.
    data_share: np.ndarray  # The share of a parameter's precision that is not the prior's.
    left_by_others: float  # The share of a residual's variance that the other parameters leave.


class Dispersion(NamedTuple):
    """The variance of independent units' scores over the model's."""

    value: float
    degrees: float


@dataclass
class GroupCells:
    """The pairs of a group and a parameter that it bears on, as flat arrays."""

    column: np.ndarray
    group: np.ndarray
    repeats: np.ndarray
    alone: np.ndarray  # The variance of the cell's score at a dispersion of 1.
    shared: np.ndarray  # What a correlation of 1 adds to it.
    leverage: np.ndarray
    columns: Columns
    grouping: Clustering
    weights: np.ndarray  # By unit.

    @classmethod
    def of(cls, columns: Columns, grouping: Clustering, weights: np.ndarray) -> "GroupCells":
        exposure = sparse.csr_array(columns.exposure)
        # These three sums have the same cells, in the same order.
        pulls = grouping.summed(exposure, weights).tocoo()
        alone = grouping.summed(exposure, weights**2).data
        shared = np.zeros(len(alone))
        if not grouping.is_trivial:
            together = grouping.summed(exposure.sqrt(), weights).data ** 2
            shared = np.where(together > (1 + 1e-9) * alone, together - alone, 0)
        repeats, size = grouping.repeats[pulls.row], exposure.shape[1]
        totals = [np.bincount(pulls.col, repeats * x, size)[pulls.col] for x in (alone, pulls.data)]
        scale = columns.model_variance[pulls.col] / totals[0]
        parts = alone * scale, shared * scale, pulls.data / totals[1]
        return cls(pulls.col, pulls.row, repeats, *parts, columns, grouping, weights)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.column, self.repeats * values, len(self.columns.data_share))

    def left_by_fit(self, variances: np.ndarray) -> np.ndarray:
        """The expected square of each cell's score at the estimate, from its variance."""
        absorbed = self.leverage * (
            2 * variances - self.leverage * self.total(variances)[self.column]
        )
        return (variances - absorbed * self.columns.data_share[self.column]).clip(0)

    def effective_groups(self, variances: np.ndarray) -> np.ndarray:
        """For each parameter, the number of equal groups that would tell as much."""
        return ratio(self.total(variances) ** 2, self.total(variances**2), np.inf)

    @cached_property
    def fewest_groups(self) -> np.ndarray:
        """The effective number at a correlation of 0 or of 1, whichever is less."""
        groups = self.effective_groups(self.alone)
        if not self.shared.any():
            return groups
        return np.minimum(groups, self.effective_groups(self.alone + self.shared))

    def squared_scores(self) -> np.ndarray:
        sums = sparse.csr_array(self.grouping.summed(self.columns.scores, self.weights))
        sums.sort_indices()
        return sums[self.group, self.column] ** 2 / self.columns.left_by_others


class Blend(NamedTuple):
    """For each parameter, how its variance is made of its residuals' and the model's."""

    residual_weight: np.ndarray
    model_share: np.ndarray  # Of Kish's variance.
    model_weight: np.ndarray  # The same, as a multiple of the likelihood's own variance.
    shown_weight: np.ndarray  # What the residuals are expected to show, as such a multiple.
    correlation: np.ndarray
    degrees: np.ndarray
    groups: np.ndarray


def is_ample(cells: GroupCells) -> bool:
    """Whether every parameter's residuals can be taken as they are."""
    trusted = (_trust(cells.fewest_groups, cells.grouping) == 1).all()
    return bool(trusted) and (cells.columns.left_by_others == 1 or not len(cells.column))


def textbook(cells: GroupCells) -> Blend:
    """The residuals alone."""
    groups, none = cells.fewest_groups, np.zeros(len(cells.fewest_groups))
    weights, degrees = none + _correction(cells.grouping), degrees_of(groups, cells.grouping.count)
    return Blend(weights, none, none, none, none, degrees, groups)


def _correction(grouping: Clustering) -> float:
    return 1.0 if grouping.is_trivial else grouping.count / (grouping.count - 1)


def degrees_of(groups: np.ndarray, count: float) -> np.ndarray:
    """Of the residuals' variance, from the effective and the whole number of groups."""
    return np.where(groups - 1 >= _EVEN * (count - 1), count - 1, groups - 1).clip(1)


def _trust(groups: np.ndarray, grouping: Clustering) -> np.ndarray:
    """The weight of a parameter's own residuals, from its effective number of groups.

    Where the whole task has few groups, they may differ in ways that no simple model knows. So a
    parameter that all of them bear on keeps its residuals, and pays in degrees of freedom.
    """
    few = not grouping.is_trivial and len(grouping.repeats) == grouping.count
    enough = min(ENOUGH_GROUPS, _EVEN * (grouping.count - 1)) if few else ENOUGH_GROUPS
    return ((groups - 1) / enough).clip(0, 1)


def blend(cells: GroupCells, dispersion: Dispersion, pooled: float | None = None) -> Blend:
    """Weigh each parameter's residuals against the model.

    The columns share one correlation, unless each has its own, drawn towards `pooled`.
    """
    (level, level_degrees), grouping = dispersion, cells.grouping
    left_by_others, correction = cells.columns.left_by_others, _correction(grouping)
    correlation, doubt = _correlation(cells, level, pooled)
    variances = level * cells.alone + correlation[cells.column] * cells.shared
    total, groups = cells.total(variances), cells.effective_groups(variances)
    own = _trust(groups, grouping)
    shown = ratio(cells.total(cells.left_by_fit(variances)), total, 1) * left_by_others
    missing = (1 - own * shown * correction).clip(0) * (own < 1)
    # Satterthwaite's sum, with each part's relative variance as 2 / its degrees of freedom.
    by_model = (level * cells.total(cells.alone)) ** 2 / level_degrees
    by_model += cells.total(cells.shared) ** 2 * doubt / 2
    by_model = ratio(by_model, total**2, 0).clip(max=1 / _FEWEST_DEGREES)
    inverse = (1 - missing) ** 2 / (groups - 1).clip(1) + missing * (2 - missing) * by_model
    degrees = np.where(own < 1, ratio(1, inverse, np.inf), degrees_of(groups, grouping.count))
    weight = correction * np.where(own < 1, own, 1 / left_by_others)
    if not grouping.is_trivial:
        degrees = degrees.clip(1, grouping.count - 1)
    effect = ratio(total, cells.columns.model_variance, 0)
    return Blend(weight, missing, missing * effect, shown * effect, correlation, degrees, groups)


def _correlation(
    cells: GroupCells, dispersion: float, pooled: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """By weighted least squares on the cells' squared scores; with the estimate's variance."""
    size = len(cells.columns.data_share)
    correlation, doubt = np.full(size, pooled or 0.0), np.zeros(size)
    if not cells.shared.any():
        return correlation, doubt
    squares = cells.squared_scores()
    base, slope = dispersion * cells.left_by_fit(cells.alone), cells.left_by_fit(cells.shared)
    # A cell that the fit absorbs says nothing, and what is left of it is rounding.
    slope *= cells.leverage < 0.99
    # Exposures are approximate, so a cell that has next to none must not count as precise.
    typical = ratio(cells.total(cells.alone**2), cells.total(cells.alone), 0)
    noise = base + _SLIGHT * typical[cells.column]
    for _ in range(4):
        weights = ratio(slope, (noise + correlation[cells.column] * slope) ** 2, 0)
        evidence, excess = cells.total(weights * slope), cells.total(weights * (squares - base))
        if pooled is None:
            evidence, excess = np.full(size, evidence.sum()), np.full(size, excess.sum())
        else:
            # The pooled value counts as one cell in which the parameter's own is in doubt by 1.
            evidence, excess = evidence + 1, excess + pooled
        # With no evidence at all, a group's decisions are taken to be one.
        correlation, doubt = ratio(excess, evidence, dispersion).clip(0), ratio(2, evidence, 0)
    return correlation, doubt


def ratio(top: Any, bottom: np.ndarray, otherwise: float) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(bottom.shape, float(otherwise)), where=bottom > 0)
