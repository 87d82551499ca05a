"""Ties for a likelihood that knows only strict orders: a tie is the sum over its orders.

One tie of up to four is summed exactly. Larger or several ties take a sample of the orders.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from math import factorial

import numpy as np
from scipy.special import gammaln

from pref_widgets._ragged import Segments
from pref_widgets.random_utility.likelihoods.base import Design, Evaluation, Likelihood, UnitScores

_LARGEST_EXACT_TIE = 4


class OrdersLikelihood(Likelihood):
    convex = False

    def __init__(self, design: Design, strict: Callable[[Design], Likelihood]) -> None:
        super().__init__(design)
        truth = design.truth
        order = truth.segments.argsort(truth.levels)
        tiers = truth.segments.split_by(truth.levels[order])
        owner = truth.segments.owner[tiers.starts]
        # The last tier is only known to come after the others, so its order plays no part.
        sizes = np.where(np.diff(owner, append=-1) == 0, tiers.sizes, 1)
        self.log_orders = np.bincount(owner, gammaln(sizes + 1))
        most = factorial(min(sizes.max(), _LARGEST_EXACT_TIE))
        self.copies = Segments.of_sizes(np.where(self.log_orders > 0, most, 1))

        copies = design.take(self.copies.owner)
        rows = truth.segments.take(self.copies.owner)[1]
        place = np.argsort(order)[rows]  # Among the rows sorted by level.
        tier, number = tiers.owner[place], copies.truth.segments.spread(self.copies.positions())
        first, size = tiers.starts[tier], sizes[tier]
        generator = np.random.default_rng(0)
        lots = generator.random(len(rows)) * (size > 1)
        turn = number + generator.integers(most, size=tiers.count)[tier]
        for count in range(2, _LARGEST_EXACT_TIE + 1):
            table, own = np.array(list(permutations(range(count)))), size == count
            lots[own] = table[turn[own] % len(table), (place - first)[own]] / count
        levels = copies.truth.segments.ranks(first + lots)
        start = first - truth.segments.starts[owner[tier]]
        broken = copies.truth.with_levels(np.where(size > 1, levels, start))
        self.strict = strict(replace(copies, truth=broken))
        self.n_extra = self.strict.n_extra

    def evaluate(self, params: np.ndarray) -> Evaluation:
        log_chances = -self.strict.losses(params)
        losses = np.log(self.copies.sizes) - self.log_orders - self.copies.logsumexp(log_chances)
        scores = self._scores(params, log_chances)
        weights = self.weights
        return Evaluation(
            weights @ losses, scores.total(weights), lambda: scores.outer_product(weights)
        )

    def scores(self, params: np.ndarray) -> UnitScores:
        return self._scores(params, -self.strict.losses(params))

    def _scores(self, params: np.ndarray, log_chances: np.ndarray) -> UnitScores:
        copies = self.copies
        return self.strict.scores(params).summed(
            copies.owner, copies.count, copies.softmax(log_chances)
        )
