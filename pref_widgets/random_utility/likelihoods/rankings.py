"""The likelihood that suits a design's choices, subsets, rankings or best-worst picks."""

from dataclasses import replace
from typing import Self

import numpy as np

from pref_widgets._ragged import Segments
from pref_widgets.random_utility.likelihoods.base import Design, Evaluation, Likelihood, UnitScores
from pref_widgets.random_utility.likelihoods.curvature import BlockSum, Curvature
from pref_widgets.random_utility.likelihoods.stages import StageLikelihood
from pref_widgets.random_utility.likelihoods.ties import TiedLikelihood, has_ties


def ranking_likelihood(
    design: Design, best_worst: bool = False
) -> "StageLikelihood | BestWorstLikelihood":
    if best_worst and not design.truth.paired:
        return BestWorstLikelihood(design)
    return _best_first(design)


def _best_first(design: Design) -> StageLikelihood:
    return TiedLikelihood(design) if has_ties(design.truth) else StageLikelihood(design)


class BestWorstLikelihood(Likelihood):
    """The best is picked by its utility, then the worst of the rest by the negative of its own."""

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        truth, segments = design.truth, design.truth.segments
        above_last = truth.levels < segments.spread(segments.max(truth.levels))
        # A top tier of several, beside one worst, is all that is left where no best was named.
        no_best = (segments.sum(truth.chosen) > 1) & (segments.sum(~truth.chosen) == 1)
        best = truth.chosen & above_last & ~segments.spread(no_best)
        levels = np.where(segments.spread(segments.max(best)), ~best, False).view(np.int8)
        self.best = _best_first(replace(design, truth=truth.with_levels(levels)))
        rest = np.flatnonzero(~best)
        offers = Segments.of_sizes(segments.sum(~best))
        worst = truth.from_arrays(
            truth.entities, offers, truth.codes[rest], above_last[rest].view(np.int8)
        )
        features = design.features.take(rest, axis=1)
        self.worst = _best_first(replace(design, truth=worst, features=features))

    def reweighted(self, weights: np.ndarray) -> Self:
        likelihood = super().reweighted(weights)
        likelihood.best = self.best.reweighted(weights)
        likelihood.worst = self.worst.reweighted(weights)
        return likelihood

    def evaluate(self, params: np.ndarray) -> Evaluation:
        best, worst = self.best.evaluate(params), self.worst.evaluate(-params)

        def curvature() -> Curvature:
            one, other = best.curvature(), worst.curvature()
            entities = BlockSum([one.entities, other.entities])
            cross, rest = one.cross + other.cross, one.rest + other.rest
            return Curvature(entities, cross, rest, structure=self.structure)

        return Evaluation(best.loss + worst.loss, best.gradient - worst.gradient, curvature)

    def scores(self, params: np.ndarray) -> UnitScores:
        best, worst = self.best.scores(params), self.worst.scores(-params)
        return UnitScores(best.entities - worst.entities, best.rest - worst.rest)

    def losses(self, params: np.ndarray) -> np.ndarray:
        return self.best.losses(params) + self.worst.losses(-params)
