"""The one place where the penalty is added."""

from dataclasses import dataclass, replace

import numpy as np

from pref_widgets.random_utility.likelihoods import Curvature

# With no `alpha`: next to nothing where the likelihood has a maximum, and where it has none a
# normal prior with a standard deviation of 2.2 on the log-odds scale.
NEGLIGIBLE_ALPHA = 1e-6
WEAK_ALPHA = 0.1


@dataclass(frozen=True)
class Penalty:
    """alpha * (|strengths + shift @ rest|^2 + |units @ rest|^2).

    `shift` and `units` turn the solver's scaled parameters into the ones that are penalised.
    """

    alpha: float
    shift: np.ndarray
    units: np.ndarray

    def gradient(self, params: np.ndarray) -> np.ndarray:
        """Also the curvature times `params`, which may have several columns."""
        strengths, rest = params[: len(self.shift)], params[len(self.shift) :]
        strengths = strengths + self.shift @ rest
        rest = self.shift.T @ strengths + self.units.T @ (self.units @ rest)
        return 2 * self.alpha * np.concatenate([strengths, rest])

    def added_to(self, curvature: Curvature) -> Curvature:
        weight = 2 * self.alpha
        rest = self.shift.T @ self.shift + self.units.T @ self.units
        return replace(
            curvature,
            cross=curvature.cross + weight * self.shift,
            rest=curvature.rest + weight * rest,
            ridge=weight,
        )

    def levelled(self, params: np.ndarray, components: np.ndarray) -> np.ndarray:
        """Move each component to the level with the least penalty; no likelihood notices."""
        n = len(self.shift)
        shift = self.shift @ params[n:]
        strengths = centred(params[:n] + shift, components[:n]) - shift
        return np.concatenate([strengths, params[n:]])


def centred(values: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Subtract each component's mean from its rows."""
    if not components.any():
        return values - values.mean(axis=0) if len(values) else values
    totals = np.zeros((components.max() + 1, *values.shape[1:]))
    np.add.at(totals, components, values)
    return values - (totals.T / np.bincount(components)).T[components]
