"""The loop that learns a prior: fit under it, update it, and repeat."""

import numpy as np

from pref_widgets.random_utility.likelihoods import (
    BlockSum,
    Curvature,
    Evaluation,
    Likelihood,
    UnitScores,
    random_signs,
)
from pref_widgets.random_utility.solver.newton import Steps, minimise
from pref_widgets.random_utility.solver.penalty import Penalty
from pref_widgets.random_utility.solver.prior import Prior

_MOST_ROUNDS, _SETTLED = 50, 0.01
_STRENGTHS_FOR_ONE_PAIR = 500


def learn(
    likelihood: Likelihood,
    penalty: Penalty,
    start: np.ndarray,
    steps: Steps,
    averaged: bool = False,
) -> tuple[Penalty, np.ndarray]:
    """The penalty once its prior has settled, and a good start for the fit under it.

    Judged at its mode, an entity with few games looks nearer the middle than it is, and a variance
    comes out at half its size. So `averaged` judges by the loss over each strength's uncertainty.
    """
    prior: Prior = penalty.prior
    seen = likelihood
    for _ in range(_MOST_ROUNDS):
        solution = minimise(seen, penalty.with_prior(prior), start, steps.rough())
        curvature = penalty.with_prior(None).added_to(solution.curvature())
        start, before, prior = solution.params, prior, prior.updated(solution.params, curvature)
        if steps.progress:
            steps.progress(0.8 * min(_SETTLED / max(prior.distance(before), 1e-9), 1) ** 0.5)
        if prior.distance(before) < _SETTLED and (seen is not likelihood or not averaged):
            break
        if averaged:
            seen = _Averaged(likelihood, curvature.plus(prior.block).entities.diagonal() ** -0.5)
    return penalty.with_prior(prior), start


class _Averaged(Likelihood):
    """The mean loss with each strength moved up or down by its error: variational Bayes, by a few
    antithetic points.
    """

    def __init__(self, likelihood: Likelihood, errors: np.ndarray) -> None:
        self.likelihood, self.weights = likelihood, likelihood.weights
        self.convex = likelihood.convex
        count = 1 if len(errors) >= _STRENGTHS_FOR_ONE_PAIR else 2
        moves = errors * random_signs(np.random.default_rng(0), (count, len(errors)))
        self.moves = np.pad([*moves, *-moves], [(0, 0), (0, likelihood.n_params - len(errors))])

    def evaluate(self, params: np.ndarray) -> Evaluation:
        losses, gradients, curvatures = zip(
            *(self.likelihood.evaluate(params + move) for move in self.moves), strict=True
        )

        def curvature() -> Curvature:
            parts = [one() for one in curvatures]
            return Curvature(
                BlockSum([part.entities for part in parts], 1 / len(parts)),
                np.mean([part.cross for part in parts], axis=0),
                np.mean([part.rest for part in parts], axis=0),
                structure=self.likelihood.structure,
            )

        return Evaluation(float(np.mean(losses)), np.mean(gradients, axis=0), curvature)

    def scores(self, params: np.ndarray) -> UnitScores:
        return self.likelihood.scores(params)
