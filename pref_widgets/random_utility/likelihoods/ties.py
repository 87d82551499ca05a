"""Rankings with ties, and chosen subsets, by their exact probability.

A tied set T comes first if each of its members beats all the rest R, in whatever order. With
Gumbel noise that has the probability

    integral over t > 0 of exp(-t) * prod(1 - exp(-t * ratio_j) for j in T),

where ratio_j = exp(u_j) / sum(exp(u) over R). What follows is a fresh ranking of R.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pref_widgets._ragged import chunks, equal_groups
from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility.likelihoods.base import Design
from pref_widgets.random_utility.likelihoods.stages import (
    StageBlock,
    StageLikelihood,
    StageState,
    running_total,
)

_CELLS_IN_CACHE = 1 << 16
_RANK = 4  # Of the covariance, over t, of the members' slopes. More moves an error by under 0.1%.


def has_ties(truth: PosetVector) -> bool:
    """Whether any decision has several alternatives at one level above its last."""
    if truth.paired:
        return False
    segments, levels = truth.segments, truth.levels
    if levels.max() <= 1:
        chosen = segments.sum(levels == 0)
        return bool(((chosen > 1) & (chosen < segments.sizes)).any())
    levels = levels[segments.argsort(levels)]
    above_last = levels < segments.spread(segments.max(levels))
    return bool((above_last[:-1] & (levels[:-1] == levels[1:])).any())


@cache
def _nodes(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The trapezium rule for a tie of this size: its even grid, t there, and the log weights.

    The grid is even in log(t) where t is small and in sqrt(t) where it is large, as the integrand
    is. It does not move with the parameters, so the derivatives are exactly those of the loss.
    """
    step = 0.55 / np.sqrt(1 + np.log(size))
    grid = np.arange(-4.5, np.sqrt(size + 1) + 2.8, step)
    squeeze = np.exp(-grid - 3.2)
    root = np.logaddexp(0, grid - squeeze)
    log_weights = np.log(root * expit(grid - squeeze) * (1 + squeeze)) - root**2
    return grid, root**2, log_weights - np.logaddexp.reduce(log_weights)


def _first_as_a_set(ratios: np.ndarray) -> tuple[np.ndarray, ...]:
    """For sets x members: each set's loss, and its derivatives by the members' log ratios.

    The first derivatives are -`pull`. The second are diag(`own`) - `shared` @ `shared`.T.
    """
    if ratios.shape[1] == 1:
        pull = 1 / (1 + ratios)
        return np.log1p(1 / ratios[:, 0]), pull, pull * (1 - pull), np.zeros(_RANK)
    grid, times, log_weights = _nodes(ratios.shape[1])
    rates = np.minimum(ratios[..., None] * times, 700)
    finished = -np.expm1(-rates)
    log_terms = np.log(finished).sum(axis=1) + log_weights
    largest = log_terms.max(axis=1, keepdims=True)
    posterior = np.exp(log_terms - largest)
    total = posterior.sum(axis=1, keepdims=True)
    posterior /= total
    hazards = np.divide(rates, finished, out=finished)
    slopes = np.subtract(hazards, rates, out=rates)
    moments = slopes @ _weighted_polynomials(grid, posterior)
    pull = moments[..., 0]
    own = np.vecdot(np.multiply(hazards, slopes, out=hazards), posterior[:, None]) - pull
    return -(largest + np.log(total))[:, 0], pull, own, moments[..., 1:]


def _weighted_polynomials(grid: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sets x nodes x degrees: those orthonormal under each set's weights, times the weights."""
    roots = np.sqrt(weights)
    basis = [roots]
    for degree in range(_RANK):
        raised = basis[-1] * grid
        for lower in basis[max(0, degree - 1) :]:
            raised -= np.vecdot(raised, lower)[:, None] * lower
        basis.append(raised / np.sqrt(np.vecdot(raised, raised) + 1e-30)[:, None])
    return (np.array(basis) * roots).transpose(1, 2, 0)


class _Tiers(NamedTuple):
    """Of one block, whose arrays are positions x decisions."""

    start: np.ndarray  # The position at which each row's tier starts,
    end: np.ndarray  # and the one after it ends.
    sets: list[np.ndarray]  # The flat cells of the tiers above the last, as tiers x members.

    def after(self, values: np.ndarray) -> np.ndarray:
        """For each row, the sum over the rows of later tiers."""
        totals = np.zeros((len(values) + 1, values.shape[1]))
        totals[:-1] = running_total(values[::-1])[::-1]
        return np.take_along_axis(totals, self.end, axis=0)

    def before(self, values: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(values) + 1, values.shape[1]))
        totals[1:] = running_total(values)
        return np.take_along_axis(totals, self.start, axis=0)


class _TiedState(NamedTuple):
    """The curvature is the Laplacian of `links` between a decision's rows."""

    block: StageBlock
    tiers: _Tiers
    odds: np.ndarray
    degree: np.ndarray  # A row's links in all, with the one to itself.
    to_rest: np.ndarray  # A row's link to a later tier's row, over that row's odds.
    in_rest: np.ndarray  # What a row adds to a link between two later rows, over both their odds.
    shared: np.ndarray  # Within a tier, a link is the inner product of these.
    coupling: np.ndarray  # The sum of `in_rest` over the earlier tiers.
    stand_in: StageState

    def curvature_times(self, utilities: np.ndarray) -> np.ndarray:
        if utilities.ndim == 3:
            return np.array([self.curvature_times(term) for term in utilities])
        utilities = np.broadcast_to(utilities, self.odds.shape)
        later = self.tiers.after(self.odds * utilities)
        moved = self.degree * utilities - self.to_rest * later
        moved -= self.odds * self.tiers.before(self.in_rest * later + self.to_rest * utilities)
        shared, flat = self.shared.reshape(-1, _RANK), utilities.ravel()
        for cells in self.tiers.sets:
            if cells.shape[1] > 1:
                members = shared[cells]
                totals = flat[cells][:, None] @ members
                moved.ravel()[cells] -= np.vecdot(members, totals)
        return moved

    def links(self, place: int) -> np.ndarray:
        later, odds = slice(place + 1, None), self.odds
        in_tier = self.tiers.start[later] == self.tiers.start[place]
        within = np.vecdot(self.shared[later], self.shared[place])
        direct = np.where(in_tier, within, self.to_rest[place] * odds[later])
        return direct + odds[place] * self.coupling[place] * odds[later]

    def diagonal(self) -> np.ndarray:
        return self.degree - self.odds**2 * self.coupling - np.vecdot(self.shared, self.shared)

    def noise(self, generator: np.random.Generator) -> np.ndarray:
        """Only about right: that of picks one by one, resized to each row's own curvature."""
        sizes = self.diagonal().clip(0) / self.stand_in.diagonal().clip(1e-300)
        return self.stand_in.noise(generator) * np.sqrt(sizes)


class TiedLikelihood(StageLikelihood):
    """Time and memory are linear in a ranking's length."""

    sorts_by_level = True

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.tiers = {
            block.decisions[0]: _tiers_of(design.truth, block.decisions) for block in self.blocks
        }

    def _at(  # type: ignore[override]
        self, block: StageBlock, params: np.ndarray, weights: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray, _TiedState]:
        tiers, stand_in = self.tiers[block.decisions[0]], super()._at(block, params, weights)[2]
        odds = stand_in.odds
        rest = np.where(block.picked > 0, tiers.after(odds), 1)
        ratios = (odds / rest).ravel()
        losses, pull, own = np.zeros((3, odds.size))
        shared = np.zeros((odds.size, _RANK))
        row_sums = np.zeros(odds.size)
        for sets in tiers.sets:
            for part in chunks(len(sets), max(1, _CELLS_IN_CACHE // (32 * sets.shape[1]))):
                cells = sets[part]
                losses[cells[:, 0]], pull[cells], own[cells], shared[cells] = _first_as_a_set(
                    ratios[cells]
                )
                members = shared[cells]
                row_sums[cells] = own[cells] - np.vecdot(members, members.sum(1, keepdims=True))
        losses, pull, own, row_sums = (
            values.reshape(odds.shape) * weights for values in (losses, pull, own, row_sums)
        )
        shared = shared.reshape(*odds.shape, _RANK) * np.sqrt(weights)[..., None]
        expected = odds * tiers.before(pull / rest)
        in_rest = (pull - row_sums) / rest**2
        state = _TiedState(
            block,
            tiers,
            odds,
            expected + own,
            row_sums / rest,
            in_rest,
            shared,
            tiers.before(in_rest),
            stand_in,
        )
        return losses.sum(axis=0), expected - pull, state


def _tiers_of(truth: PosetVector, decisions: np.ndarray) -> _Tiers:
    segments, rows = truth.segments.take(decisions)
    levels = np.sort(truth.levels[rows].reshape(len(decisions), -1), axis=1)
    count, size = levels.shape
    tiers = segments.split_by(levels.ravel())
    decision, first = np.divmod(tiers.starts, size)
    start, end = (
        np.ascontiguousarray(tiers.spread(places).reshape(count, size).T)
        for places in (first, first + tiers.sizes)
    )
    picked = np.flatnonzero(first + tiers.sizes < size)
    sets = []
    for group in equal_groups(tiers.sizes[picked]):
        chosen = picked[group]
        places = first[chosen, None] + np.arange(tiers.sizes[chosen[0]])
        sets.append(places * count + decision[chosen, None])
    return _Tiers(start, end, sets)
