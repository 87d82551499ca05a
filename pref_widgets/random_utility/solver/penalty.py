"""The one place where the penalty is added."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pref_widgets.random_utility.likelihoods import Curvature, Likelihood

# With no `alpha`: next to nothing where the likelihood has a maximum, and for terms in which it has
# none, a normal prior with a standard deviation of 2.2 on the log-odds scale.
NEGLIGIBLE_ALPHA = 1e-6
WEAK_ALPHA = 0.1


@dataclass(frozen=True)
class Penalty:
    """alpha * |strengths + shift @ rest|^2 + term_alpha * |units @ rest|^2, and any `prior`.

    `shift` and `units` turn the solver's scaled parameters into the ones that are penalised.
    """

    alpha: float
    shift: np.ndarray
    units: np.ndarray
    term_alpha: float
    prior: Any = None  # A `Prior`. Only its `block` is used here.

    def with_prior(self, prior: Any) -> Self:
        return replace(self, prior=prior)

    def gradient(self, params: np.ndarray) -> np.ndarray:
        """Also the curvature times `params`, which may have several columns."""
        strengths, rest = params[: len(self.shift)], params[len(self.shift) :]
        upper = 2 * self.alpha * (strengths + self.shift @ rest)
        lower = self.shift.T @ upper + 2 * self.term_alpha * self.units.T @ (self.units @ rest)
        if self.prior is not None:
            upper += self.prior.block.dot(strengths.reshape(len(upper), -1)).reshape(upper.shape)
        return np.concatenate([upper, lower])

    def added_to(self, curvature: Curvature) -> Curvature:
        cross = 2 * self.alpha * self.shift
        rest = self.shift.T @ cross + 2 * self.term_alpha * self.units.T @ self.units
        total = replace(
            curvature,
            cross=curvature.cross + cross,
            rest=curvature.rest + rest,
            ridge=2 * self.alpha,
        )
        return total if self.prior is None else total.plus(self.prior.block)

    def levelled(self, params: np.ndarray, components: np.ndarray) -> np.ndarray:
        """Move each component to the level with the least ridge; no likelihood notices."""
        n = len(self.shift)
        shift = self.shift @ params[n:]
        strengths = centred(params[:n] + shift, components[:n]) - shift
        return np.concatenate([strengths, params[n:]])


def default_penalty(likelihood: Likelihood, weak: bool = False) -> Penalty:
    """On the scaled parameters. A `weak` one keeps them all finite, whatever the data."""
    n, n_rest = likelihood.n_strengths, likelihood.n_params - likelihood.n_strengths
    # A ladder resists being flattened only as 1 / n^2, so what is negligible shrinks likewise.
    alpha = WEAK_ALPHA if weak else NEGLIGIBLE_ALPHA * (100 / max(n, 100)) ** 2
    term_alpha = WEAK_ALPHA if weak else NEGLIGIBLE_ALPHA
    return Penalty(alpha, np.zeros((n, n_rest)), np.eye(n_rest), term_alpha)


def centred(values: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Subtract each component's mean from its rows."""
    if not components.any():
        return values - values.mean(axis=0) if len(values) else values
    totals = np.zeros((components.max() + 1, *values.shape[1:]))
    np.add.at(totals, components, values)
    return values - (totals.T / np.bincount(components)).T[components]
