"""Long rankings and wide offers as games, a block of pairs at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Self

import numpy as np
from scipy import sparse

from pref_widgets._ragged import Segments
from pref_widgets.random_utility.likelihoods.base import Design, Evaluation, Likelihood, UnitScores
from pref_widgets.random_utility.likelihoods.curvature import Curvature, Laplacian
from pref_widgets.random_utility.likelihoods.pairs import Derivatives, PairLikelihood

_PAIRS_HELD_AT_ONCE, _PAIRS_HELD_PER_ROW = 1 << 20, 4
_MOST_ENTITIES_TO_TALLY = 3000


def pair_likelihood(design: Design, derivatives: Callable[..., Derivatives]) -> Likelihood:
    truth = design.truth
    most = max(_PAIRS_HELD_AT_ONCE, _PAIRS_HELD_PER_ROW * len(truth.codes))
    few = truth.paired or truth.segments.sizes @ truth.segments.sizes <= 2 * most
    if few or truth.count_pairs(decided=True) <= most:
        return PairLikelihood(design, derivatives)
    return BlockedPairLikelihood(design, derivatives)


class BlockedPairLikelihood(Likelihood):
    """With no features the pairs are tallied once. Otherwise each pass makes them again."""

    repeats_decisions = True

    def __init__(self, design: Design, derivatives: Callable[..., Derivatives]) -> None:
        super().__init__(design)
        self.design, self.derivatives = design, derivatives
        self.n_extra = next(self._blocks()).n_extra
        can_tally = self.n_terms == 0 and self.n_strengths <= _MOST_ENTITIES_TO_TALLY
        self.tallied = self._tallied() if can_tally else None

    def reweighted(self, weights: np.ndarray) -> Self:
        return type(self)(replace(self.design, weights=weights), self.derivatives)

    def evaluate(self, params: np.ndarray) -> Evaluation:
        if self.tallied is not None:
            return self.tallied.evaluate(params)
        n, width = self.n_strengths, self.n_params - self.n_strengths
        loss, gradient, links = 0.0, np.zeros(self.n_params), sparse.csr_array((n, n))
        cross, rest = np.zeros((n, width)), np.zeros((width, width))
        for block in self._blocks():
            part = block.evaluate(params)
            curvature = part.curvature()
            loss, gradient = loss + part.loss, gradient + part.gradient
            cross, rest = cross + curvature.cross, rest + curvature.rest
            links += curvature.entities.sparse()
        upper = sparse.triu(links, 1)
        entities = Laplacian(n, upper.row.astype(np.intp), upper.col, -upper.data)
        total = Curvature(entities, cross, rest, structure=self.structure)
        return Evaluation(loss, gradient, lambda: total)

    def scores(self, params: np.ndarray) -> UnitScores:
        blocks = (block.scores(params) for block in self._blocks())
        entities, rest = next(blocks)
        for scores in blocks:
            entities, rest = entities + scores.entities, rest + scores.rest
        return UnitScores(entities, rest)

    def _blocks(self) -> Iterator[PairLikelihood]:
        for pairs in self.design.truth.pair_blocks(decided=True):
            yield PairLikelihood(self.design, self.derivatives, pairs)

    def _tallied(self) -> PairLikelihood:
        """One weighted game for each winner and loser."""
        n, truth = self.n_strengths, self.design.truth
        wins, codes = np.zeros(n * n), truth.codes.astype(np.intp)
        for first, second, decision, share in truth.pair_blocks(decided=True):
            one, other = codes[first], codes[second]
            cells = np.where(share == 1, one * n + other, other * n + one)
            np.add.at(wins, cells, self.weights[decision])
        keys = np.flatnonzero(wins)
        games = truth.from_arrays(
            truth.entities,
            Segments(len(keys), 2),
            np.column_stack(np.divmod(keys, n)).ravel(),
            np.tile(np.array([0, 1], np.int8), len(keys)),
            paired=True,
        )
        design = Design(games, np.empty((0, 2 * len(keys))), n, wins[keys], None)
        return PairLikelihood(design, self.derivatives)
