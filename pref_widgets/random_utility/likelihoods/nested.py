"""Nested logit, in the utility-consistent form.

P(j) = exp(u_j / l) / exp(I) * exp(l * I) / (the sum of exp(l * I) over nests), where l is the
lambda of j's nest and I = log(sum(exp(u / l))) over that nest. The parameters hold log(lambda).
"""

import numpy as np
from scipy import sparse

from pref_widgets._ragged import Segments
from pref_widgets.random_utility.likelihoods.base import (
    Design,
    Evaluation,
    Likelihood,
    UnitScores,
)
from pref_widgets.random_utility.likelihoods.picks import single_picks


class Nesting:
    """Rows sorted by nest within each decision. Nest -1 has a lambda of 1: no nest at all."""

    def __init__(self, decisions: Segments, nest_of_row: np.ndarray) -> None:
        self.order = decisions.argsort(nest_of_row)
        self.nests = decisions.split_by(nest_of_row[self.order])
        self.nest = nest_of_row[self.order][self.nests.starts]
        self.decisions = Segments.of_sizes(np.bincount(decisions.owner[self.nests.starts]))

    def log_chances(self, utilities: np.ndarray, lambdas: np.ndarray) -> tuple[np.ndarray, ...]:
        """For sorted rows: log P(row | nest), log P(nest), and each nest's lambda."""
        spread = np.append(lambdas, 1)[self.nest]
        scaled = utilities / self.nests.spread(spread)
        inclusive = self.nests.logsumexp(scaled)
        appeal = spread * inclusive
        log_nest = appeal - self.decisions.spread(self.decisions.logsumexp(appeal))
        return scaled - self.nests.spread(inclusive), log_nest, spread


class NestedLikelihood(Likelihood):
    convex = False

    def __init__(self, design: Design, nest_of_entity: np.ndarray, n_nests: int) -> None:
        super().__init__(design)
        self.n_extra = n_nests
        self.picks = picks = single_picks(design.truth)
        self.nesting = Nesting(picks.segments, nest_of_entity[design.truth.codes[picks.rows]])
        rows = picks.rows[self.nesting.order]
        self.codes, self.features = design.truth.codes[rows], design.features[:, rows]
        self.chosen = np.flatnonzero(picks.segments.positions()[self.nesting.order] == 0)

    def evaluate(self, params: np.ndarray) -> Evaluation:
        losses, by_utility, by_lambda = self._derivatives(params)
        weights = self.weights[self.picks.decision]
        by_row = by_utility * self.picks.segments.spread(weights)
        by_strength = np.bincount(self.codes, by_row, self.n_strengths)[: self.n_strengths]
        gradient = np.concatenate([by_strength, self.features @ by_row, weights @ by_lambda])
        return Evaluation(
            weights @ losses,
            gradient,
            lambda: self._scores(by_utility, by_lambda).outer_product(self.weights),
        )

    def scores(self, params: np.ndarray) -> UnitScores:
        return self._scores(*self._derivatives(params)[1:])

    def losses(self, params: np.ndarray) -> np.ndarray:
        return np.bincount(self.picks.decision, self._derivatives(params)[0], len(self.weights))

    def _scores(self, by_utility: np.ndarray, by_lambda: np.ndarray) -> UnitScores:
        segments = self.picks.segments
        entities = sparse.csr_array((segments.count, 0))
        if self.n_strengths:
            cells = by_utility, self.codes, segments.offsets
            entities = sparse.csr_array(cells, (segments.count, self.n_strengths))
        rest = np.column_stack([*map(segments.sum, self.features * by_utility), by_lambda])
        return UnitScores(entities, rest).summed(self.picks.decision, len(self.weights))

    def _derivatives(self, params: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pick's loss, and its derivatives by each row's utility and by each log(lambda)."""
        strengths, coefficients, log_lambdas = self.split(params)
        utilities = coefficients @ self.features + (strengths[self.codes] if len(strengths) else 0)
        nests, chosen, share = self.nesting.nests, self.chosen, self.picks.share
        log_within, log_nest, spread = self.nesting.log_chances(utilities, np.exp(log_lambdas))
        within, own = np.exp(log_within), nests.owner[chosen]
        entropy = -nests.sum(within * log_within)
        pull = np.exp(log_nest)
        pull[own] += 1 / spread[own] - 1
        by_utility = within * nests.spread(pull)
        by_utility[chosen] -= 1 / spread[own]
        by_nest = spread * pull * entropy
        by_nest[own] += log_within[chosen]
        by_lambda = np.zeros((len(chosen), self.n_extra + 1))
        by_lambda[self.nesting.decisions.owner, self.nesting.nest] = by_nest
        return (
            -share * (log_within[chosen] + log_nest[own]),
            by_utility * self.picks.segments.spread(share),
            by_lambda[:, :-1] * share[:, None],
        )
