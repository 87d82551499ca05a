"""Mixed logit: coefficients that vary between decision makers."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from scipy.special import softmax

from pref_widgets._names import did_you_mean
from pref_widgets._problems import option
from pref_widgets.random_utility.conditional_logit import ConditionalLogit
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.likelihoods.mixed import MixedLikelihood, Mixing, normal_draws
from pref_widgets.task import PrefTask

_SIGNS = {"normal": 0, "lognormal": 1, "log-normal": 1, "negative lognormal": -1}


class MixedLogit(ConditionalLogit):
    """random: a distribution for each random term: "normal", "lognormal" (always positive) or
        "negative lognormal". Each gets the term `sd:NAME`. For a log-normal coefficient, both
        terms describe the logarithm of its size.
    draws, random_state: the number of Sobol draws, and their seed.

    A task's `groups` are panels, which keep their coefficients from one decision to the next.
    Predictions average over the population. See `ConditionalLogit` for the other parameters.
    """

    task_kinds = ("choice", "ranking")
    _mixing: Mixing

    def __init__(
        self,
        random: Mapping[str, str] | None = None,
        draws: int = 600,
        alpha: float | None = None,
        method: str = "Newton-CG",
        initial_params: Any = None,
        max_iter: int | None = None,
        tol: float = 1e-5,
        *,
        random_state: int = 0,
        intercepts: bool = True,
        per_alternative: Any = None,
        position_effect: bool | str = "auto",
    ) -> None:
        super().__init__(
            alpha,
            method,
            initial_params,
            max_iter,
            tol,
            intercepts=intercepts,
            per_alternative=per_alternative,
            position_effect=position_effect,
        )
        self.random = random
        self.draws = draws
        self.random_state = random_state

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        return super().suits(task) and bool(task.features.alternative)

    def predict(self, task: PrefTask) -> np.ndarray:
        """The log probability of each offered alternative."""
        strengths, features = self._inputs(task)
        mixing, (means, spreads) = self._mixing, np.split(self._values, [len(features)])
        terms = self._random_terms
        z = normal_draws(1, len(terms), mixing.draws, mixing.seed)[0]
        values = mixing.coefficients(means[self._scaling.kept], spreads, z)
        fixed = strengths + np.delete(means, terms) @ np.delete(features, terms, axis=0)
        random, chances = features[terms].T, np.empty(len(fixed))
        for _, rows in task.truth.segments.blocks(max(1, (1 << 16) // mixing.draws)):
            utilities = random[rows] @ values + fixed[rows, None]
            chances[rows] = softmax(utilities, axis=1).mean(axis=2)
        return np.log(chances.clip(1e-300))

    def _likelihood(self, design: Design) -> Likelihood:
        if not isinstance(self.random, Mapping) or not self.random:
            raise ValueError("MixedLogit needs random terms, as in random={'price': 'normal'}.")
        if not isinstance(self.draws, Integral) or self.draws < 1:
            raise ValueError(f"draws must be a whole number above 0, not {self.draws!r}.")
        terms = [self._scaling.terms.terms[number] for number in self._scaling.kept]
        usable = {term.name: n for n, term in enumerate(terms) if term.level == "alternative"}
        signs = {}
        for feature, distribution in self.random.items():
            names = [str(feature)]
            if feature in self.encoding_.alternative:
                columns = self.encoding_.column_names(feature)
                names = [name for name, n in usable.items() if terms[n].column in columns] or names
            for name in names:
                if name not in usable:
                    raise ValueError(
                        f"random names {feature!r}, which is not a feature that varies between "
                        f"alternatives.{did_you_mean(name, usable)}"
                    )
                signs[usable[name]] = _SIGNS[option(distribution, "A distribution", _SIGNS)]
        places = np.array(sorted(signs))
        signed = np.array([signs[place] for place in places])
        self._mixing = Mixing(places, signed, int(self.draws), self.random_state)
        return MixedLikelihood(design, self._mixing)

    def _start(self, design: Design, likelihood: Likelihood) -> np.ndarray:
        start, mixing = super()._start(design, likelihood), self._mixing
        _, means, spreads = likelihood.split(start)
        sizes = np.abs(means[mixing.terms])
        spreads[:] = np.where(mixing.signs, 0.5, 0.3 + sizes / 2)
        logged = mixing.terms[mixing.signs != 0]
        means[logged] = np.log(np.maximum(means[mixing.terms] * mixing.signs, 0.1))[
            mixing.signs != 0
        ]
        return start

    @property
    def _random_terms(self) -> np.ndarray:
        return self._scaling.kept[self._mixing.terms]

    @property
    def _extra_terms(self) -> list[str]:
        return [f"sd:{self._scaling.terms.names[term]}" for term in self._random_terms]

    def _penalised_units(self, n_extra: int) -> np.ndarray:
        units, logged = super()._penalised_units(n_extra), self._mixing.signs != 0
        units[self._random_terms[logged], self._mixing.terms[logged]] = 1
        units[-n_extra:] /= np.where(logged, 1, self._scaling.scales[self._random_terms])[:, None]
        return units

    def _estimates(self, rest: np.ndarray) -> np.ndarray:
        estimates = self._penalised_units(len(self._mixing.terms)) @ rest
        logged = self._random_terms[self._mixing.signs != 0]
        estimates[logged] -= np.log(self._scaling.scales[logged, None])
        spreads = estimates[len(self._scaling.units) :]
        spreads *= np.where(spreads.real < 0, -1, 1)  # Only a spread's size means anything.
        return estimates

    def _mean_effects(self, rest: np.ndarray) -> np.ndarray:
        means, spreads = np.split(self._estimates(rest), [len(self._scaling.units)])
        for term, sign, spread in zip(self._random_terms, self._mixing.signs, spreads, strict=True):
            if sign:
                means[term] = sign * np.exp(means[term] + spread**2 / 2)
        return means
