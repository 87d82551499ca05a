"""McFadden's conditional logit."""

from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np

from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.likelihoods.stages import StageLikelihood
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.warm_start import rough_optimum


class ConditionalLogit(UtilityModel):
    """P(j is chosen) = exp(u_j) / sum(exp(u)) over the alternatives on offer.

    intercepts: whether each entity has a strength of its own; `leaderboard` reports them.
    per_alternative: features that get a coefficient for each entity, named `feature:entity`.

    See `UtilityModel` for the other parameters.
    """

    task_kinds: ClassVar[Collection[str]] = ("choice", "subset")

    def __init__(
        self,
        alpha: float | None = None,
        method: str = "Newton-CG",
        initial_params: Any = None,
        max_iter: int | None = None,
        tol: float = 1e-5,
        *,
        intercepts: bool = True,
        per_alternative: Any = None,
        position_effect: bool | str = "auto",
    ) -> None:
        self.alpha = alpha
        self.method = method
        self.initial_params = initial_params
        self.max_iter = max_iter
        self.tol = tol
        self.position_effect = position_effect
        self.intercepts = intercepts
        self.per_alternative = per_alternative

    def _likelihood(self, design: Design) -> Likelihood:
        return StageLikelihood(design)

    def _start(self, design: Design, likelihood: Likelihood) -> np.ndarray:
        """A richer model, which may have several optima, starts from this one's."""
        start = super()._start(design, likelihood)
        if not likelihood.convex and self.initial_params is None:
            plain = StageLikelihood(design)
            linear = start[: plain.n_params]
            linear[:] = rough_optimum(plain, linear)
        return start
