"""Thurstone's case V: normal noise on the gap between two utilities."""

from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr

from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.likelihoods.pairs import PairLikelihood, probit
from pref_widgets.random_utility.paired import PairedModel


class Thurstone(PairedModel):
    """P(a beats b) = Phi(u_a - u_b). A draw is half a win for each side.

    See `UtilityModel` for the parameters. `method` may also be "EP".
    """

    task_kinds = ("pairwise",)
    _link = "probit"
    _log_odds_per_strength = 1.702  # The factor that brings the logistic curve closest to Phi.

    def __init__(
        self,
        alpha: float | None = None,
        method: str = "Newton-CG",
        initial_params: Any = None,
        max_iter: int | None = None,
        tol: float = 1e-5,
        *,
        position_effect: bool | str = "auto",
    ) -> None:
        self.alpha = alpha
        self.method = method
        self.initial_params = initial_params
        self.max_iter = max_iter
        self.tol = tol
        self.position_effect = position_effect

    def _likelihood(self, design: Design) -> Likelihood:
        return PairLikelihood(design, probit)

    def _log_odds(self, gaps: np.ndarray) -> np.ndarray:
        return log_ndtr(gaps) - log_ndtr(-gaps)

    def _win_chances(self, gaps: np.ndarray) -> np.ndarray:
        return ndtr(gaps)
