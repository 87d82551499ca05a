"""Odds that allow for the doubt in a lead."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pref_widgets.random_utility.likelihoods import Derivatives, Tally


def tempering(variances: np.ndarray) -> np.ndarray:
    """The log-odds of a win are about this share of a lead that is normal with these variances."""
    return 1 / np.sqrt(1 + np.pi / 8 * variances)


@dataclass(frozen=True)
class Tempered:
    """The derivatives of each game's mean loss over the doubt in its gap, after known `offsets`.

    The least such loss is at the posterior's mean. Its mode is too near the middle where games are
    few, and so makes strengths seem to move too little.
    """

    derivatives: Callable[..., Derivatives]
    offsets: Any
    shares: Any = 1.0

    def __call__(self, gap: np.ndarray, tally: Tally, extra: np.ndarray) -> Derivatives:
        shares = self.shares
        tally = Tally(*(results / shares if len(results) else results for results in tally))
        loss, slope, hessian, tie = self.derivatives(shares * (gap + self.offsets), tally, extra)
        tie = tie and (tie[0], shares * tie[1], tie[2])
        return Derivatives(loss, shares * slope, shares**2 * hessian, tie)
