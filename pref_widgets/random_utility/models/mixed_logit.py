"""Mixed logit: coefficients that vary between decision makers."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any

import numpy as np
from scipy.special import ndtr, softmax

from pref_widgets._names import did_you_mean
from pref_widgets._problems import option
from pref_widgets.random_utility.family import Family, from_logit
from pref_widgets.random_utility.likelihoods import (
    Design,
    Likelihood,
    MixedLikelihood,
    Mixing,
    normal_draws,
)
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.terms import Term
from pref_widgets.task import PrefTask

_SIGNS = {"normal": 0, "lognormal": 1, "log-normal": 1, "negative lognormal": -1}


@dataclass(repr=False, eq=False)
class MixedLogit(UtilityModel):
    """Conditional logit in which each decision maker has coefficients of their own.

    A task's `groups` are panels, which keep their coefficients from one decision to the next.
    Predictions average over the population.

    Parameters
    ----------
    random : mapping
        A distribution for each random term: "normal", "lognormal" (always positive) or "negative
        lognormal". Each gets the term `sd:NAME`. For a log-normal coefficient, both terms
        describe the logarithm of its size.
    draws : int, default=600
        The number of Sobol draws.
    alpha : float or "learn", optional
        By default, maximum likelihood where that is sound, and elsewhere a prior that is learnt
        from the data. "learn" puts that prior on every strength. A number adds the penalty
        `alpha * sum(w**2)` on strengths and coefficients in raw units.
    method : {"Newton-CG", "BFGS"}, default="Newton-CG"
        The solver.
    initial_params : array-like, optional
        The strengths in sorted order of entity, then optionally the coefficients.
    max_iter : int, optional
        The most steps that the solver takes.
    tol : float, default=1e-5
        The solver stops when no scaled parameter moves by more than this.
    random_state : int, default=0
        The seed of the draws.
    intercepts : bool, default=True
        Whether each entity has a strength of its own; `leaderboard` reports them.
    per_alternative : name or list of names, optional
        Features that get a coefficient for each entity, named `feature:entity`.
    position_effect : bool or "auto", default="auto"
        Whether a game's first side has an advantage. "auto" fits one if the task has decision
        features and can identify it. Otherwise the fit warns if the games clearly show one.
    """

    random: Mapping[str, str] | None = None
    draws: int = 600
    alpha: float | str | None = None
    method: str = "Newton-CG"
    initial_params: Any = None
    max_iter: int | None = None
    tol: float = 1e-5
    _: KW_ONLY
    random_state: int = 0
    intercepts: bool = True
    per_alternative: Any = None
    position_effect: bool | str = "auto"

    _takes_teams = False
    task_kinds = ("choice", "ranking")

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        """Whether the model is a natural one for the task: its alternatives have features.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        bool
            Other tasks still run, by reduction.
        """
        return super().suits(task) and bool(task.features.alternative)

    def _family(self, scaling: Scaling) -> Family:
        if not isinstance(self.random, Mapping) or not self.random:
            raise ValueError("MixedLogit needs random terms, as in random={'price': 'normal'}.")
        if not isinstance(self.draws, Integral) or self.draws < 1:
            raise ValueError(f"draws must be a whole number above 0, not {self.draws!r}.")
        terms = [scaling.terms.terms[number] for number in scaling.kept]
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
        places, signed = np.array(sorted(signs.items())).T
        return MixedFamily(scaling, Mixing(places, signed, int(self.draws), self.random_state))


class MixedFamily(Family):
    def __init__(self, scaling: Scaling, mixing: Mixing) -> None:
        super().__init__(scaling)
        self.mixing, self.logged = mixing, mixing.signs != 0
        self.random = scaling.kept[mixing.terms]  # Which of the reported terms are random.
        self.names = [scaling.terms.names[term] for term in self.random]
        self.extra_terms = [Term(f"sd:{name}", kind="spread") for name in self.names]

    def likelihood(self, design: Design) -> Likelihood:
        return MixedLikelihood(design, self.mixing)

    def start(self, design: Design, params: np.ndarray, given: bool) -> np.ndarray:
        params = params if given else from_logit(design, params)
        places = design.n_strengths + self.mixing.terms
        means = params[places]
        params[-len(places) :] = np.where(self.logged, 0.5, 0.3 + np.abs(means) / 2)
        log_sizes = np.log(np.maximum(means * self.mixing.signs, 0.1))
        params[places] = np.where(self.logged, log_sizes, means)
        return params

    def penalised_units(self) -> np.ndarray:
        units = super().penalised_units()
        units[self.random[self.logged], self.mixing.terms[self.logged]] = 1
        scales = np.where(self.logged, 1, self.scaling.scales[self.random])
        units[self.n_features :] /= scales[:, None]
        return units

    def values(self, rest: np.ndarray) -> np.ndarray:
        values, logged = super().values(rest), self.random[self.logged]
        values[logged] -= np.log(self.scaling.scales[logged, None])
        spreads = values[self.n_features :]
        spreads *= np.where(spreads.real < 0, -1, 1)  # Only a spread's size means anything.
        return values

    def mean_effects(self, rest: np.ndarray) -> np.ndarray:
        means, spreads = np.split(self.values(rest), [self.n_features])
        for term, sign, spread in zip(self.random, self.mixing.signs, spreads, strict=True):
            if sign:
                means[term] = sign * np.exp(means[term] + spread**2 / 2)
        return means

    def predict(
        self, task: PrefTask, strengths: np.ndarray, features: np.ndarray, values: np.ndarray
    ) -> np.ndarray:
        mixing, (means, spreads) = self.mixing, np.split(values, [self.n_features])
        z = normal_draws(1, len(self.random), mixing.draws, mixing.seed)[0]
        drawn = mixing.coefficients(means[self.scaling.kept], spreads, z)
        fixed = strengths + np.delete(means, self.random) @ np.delete(features, self.random, axis=0)
        random, chances = features[self.random].T, np.empty(len(fixed))
        for _, rows in task.truth.segments.blocks(max(1, (1 << 16) // mixing.draws)):
            chances[rows] = softmax(random[rows] @ drawn + fixed[rows, None], axis=1).mean(axis=2)
        return np.log(chances.clip(1e-300))

    def describe(self, values: np.ndarray) -> list[str]:
        positive = ndtr(values[self.random] / values[self.n_features :].clip(1e-100))
        return [
            f"Both terms of {name} describe the logarithm of the size of its effect."
            if logged
            else f"The effect of {name} is positive for {share:.0%} of decision makers."
            for name, logged, share in zip(self.names, self.logged, positive, strict=True)
        ]
