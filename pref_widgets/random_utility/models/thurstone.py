"""Thurstone's case V: normal noise on the gap between two utilities."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr

from pref_widgets.random_utility.family import Family, PairFamily
from pref_widgets.random_utility.likelihoods import (
    probit,
)
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.scaling import Scaling


@dataclass(repr=False, eq=False)
class Thurstone(UtilityModel):
    """P(a beats b) = Phi(u_a - u_b). A draw is half a win for each side.

    Parameters
    ----------
    alpha : float or "learn", optional
        By default, maximum likelihood where that is sound, and elsewhere a prior that is learnt
        from the data. "learn" puts that prior on every strength. A number adds the penalty
        `alpha * sum(w**2)` on strengths and coefficients in raw units.
    method : {"Newton-CG", "BFGS", "EP"}, default="Newton-CG"
        The solver. "EP" fits a Bayesian posterior instead of its mode.
    initial_params : array-like, optional
        The strengths in sorted order of entity, then optionally the coefficients.
    max_iter : int, optional
        The most steps that the solver takes.
    tol : float, default=1e-5
        The solver stops when no scaled parameter moves by more than this.
    position_effect : bool or "auto", default="auto"
        Whether a game's first side has an advantage. "auto" fits one if the task has decision
        features and can identify it. Otherwise the fit warns if the games clearly show one.
    """

    alpha: float | str | None = None
    method: str = "Newton-CG"
    initial_params: Any = None
    max_iter: int | None = None
    tol: float = 1e-5
    _: KW_ONLY
    position_effect: bool | str = "auto"

    task_kinds = ("pairwise",)
    _methods = ("Newton-CG", "BFGS", "EP")

    def _family(self, scaling: Scaling) -> Family:
        return ProbitFamily(scaling)


class ProbitFamily(PairFamily):
    link = "probit"
    derivatives = staticmethod(probit)
    log_odds_per_strength = 1.702  # The factor that brings the logistic curve closest to Phi.

    def log_odds(self, gaps: np.ndarray) -> np.ndarray:
        return log_ndtr(gaps) - log_ndtr(-gaps)

    def win_chances(self, gaps: np.ndarray, values: np.ndarray) -> np.ndarray:
        return ndtr(gaps)
