"""From the solver's scaled parameters to terms and strengths, with their uncertainty."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from pref_widgets.base import Model
from pref_widgets.random_utility.estimation import Estimate
from pref_widgets.random_utility.inference import Inference
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.penalty import centred
from pref_widgets.random_utility.scaling import Scaling


class Parameters(Model):
    """Functions of the scaled parameters take one set per column, and return one per column."""

    _scaling: Scaling
    _estimate: Estimate
    _inference: Inference
    _values: np.ndarray  # The estimates of all terms, in raw units.

    # What a model may redefine.

    def _likelihood(self, design: Design) -> Likelihood:
        raise NotImplementedError

    @property
    def _extra_terms(self) -> list[str]:
        return []

    @property
    def _no_effect(self) -> np.ndarray:
        return np.zeros(len(self._term_names))

    def _estimates(self, rest: np.ndarray) -> np.ndarray:
        """The terms as they are reported, from the scaled parameters beyond the strengths."""
        n_kept = len(self._scaling.kept)
        return np.vstack([self._scaling.units @ rest[:n_kept], rest[n_kept:]])

    def _mean_effects(self, rest: np.ndarray) -> np.ndarray:
        """How much one unit of each feature's term adds to a utility, on average."""
        return self._estimates(rest)[: len(self._scaling.units)]

    def _gaps_between(self, strengths: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return strengths[codes, None] - strengths[codes]

    def _win_chances(self, gaps: np.ndarray) -> np.ndarray:
        return expit(gaps)

    # Terms and strengths.

    @property
    def _term_names(self) -> list[str]:
        return self._scaling.terms.names + self._extra_terms

    @property
    def _solved_terms(self) -> np.ndarray:
        """The term that each scaled parameter beyond the strengths stands for."""
        extra = np.arange(len(self._scaling.units), len(self._term_names))
        return np.concatenate([self._scaling.kept, extra])

    @property
    def _tangled(self) -> np.ndarray:
        return np.count_nonzero(self._estimate.flat[self._scaling.n_strengths :], axis=1) > 0

    @property
    def _identified(self) -> np.ndarray:
        return np.isin(np.arange(len(self._term_names)), self._solved_terms[~self._tangled])

    def _own_strengths(self, params: np.ndarray) -> np.ndarray:
        n, shift = self._scaling.n_strengths, self._scaling.shift
        return params[:n] + shift @ params[n : n + shift.shape[1]]

    def _total_strengths(self, params: np.ndarray) -> np.ndarray:
        """With what features that are constant for an entity add to it."""
        n = self._scaling.n_strengths
        added = self._scaling.profiles @ self._mean_effects(params[n:])
        return added + self._own_strengths(params) if n else added

    def _standings(self) -> np.ndarray:
        fit = self._estimate
        return centred(self._total_strengths(fit.params[:, None]), fit.components)[:, 0]

    def _strength_root(self, errors: str | None, anchor: int | None) -> np.ndarray:
        root, profiles = self._inference.root(errors, anchor), self._scaling.profiles
        total = self._own_strengths(root) if self._scaling.n_strengths else np.zeros(1)
        if profiles.any() or not self._scaling.n_strengths:
            total = total + profiles @ self._inference.delta(self._mean_effects, root)
        return centred(total, self._estimate.components)

    def _errors_of(
        self, function: Callable[[np.ndarray], np.ndarray], errors: str | None
    ) -> np.ndarray:
        """Standard errors for a function with one value per term."""
        if not len(self._solved_terms):
            self._inference.kind(errors)
            return np.full(len(self._term_names), np.nan)
        error = np.linalg.norm(
            self._inference.delta(function, self._inference.root(errors)), axis=1
        )
        return np.where(self._identified[: len(error)], error, np.nan)
