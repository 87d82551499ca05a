"""Mixed logit: coefficients that vary between decision makers."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, cast

import numpy as np

from pref_widgets._labels import as_list, positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import option
from pref_widgets.random_utility.family import Family
from pref_widgets.random_utility.likelihoods import Mixing
from pref_widgets.random_utility.mixtures import MixedFamily, MixtureModel
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.task import PrefTask

MAX_RANDOM_ENTITIES = 100

_NOTHING_RANDOM = (
    "MixedLogit needs random terms, as in random={'price': 'normal'}, or random_intercepts=True."
)
_SIGNS = {"normal": 0, "lognormal": 1, "log-normal": 1, "negative lognormal": -1}


@dataclass(repr=False, eq=False)
class MixedLogit(MixtureModel):
    """Conditional logit in which each decision maker has coefficients of their own.

    A task's `groups` are panels, which keep their coefficients from one decision to the next.

    Parameters
    ----------
    random : mapping, optional
        A distribution for each random term: "normal", "lognormal" (always positive) or "negative
        lognormal". Each gets the term `sd:NAME`. For a log-normal coefficient, both terms
        describe the logarithm of its size.
    draws : int, optional
        The number of Sobol draws for each panel. By default it rises until simulation noise is
        under a tenth of the standard errors; `draws_` says where it stopped.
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
    random_intercepts : bool or list of entities, default=False
        The entities whose strengths also vary between people, normally; True means all. Each gets
        the term `sd:ENTITY`. If all vary and are `correlated`, or are only two, the first is the
        baseline that the others vary against.
    correlated : bool, default=False
        Whether the random terms are correlated. Each pair gets the term `corr:NAME:NAME`.
    individual_forecasts : bool, default=True
        Whether a group that was seen in training is forecast from its own tastes. Shares and
        elasticities are always those of the population.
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
    draws: int | None = None
    alpha: float | str | None = None
    method: str = "Newton-CG"
    initial_params: Any = None
    max_iter: int | None = None
    tol: float = 1e-5
    _: KW_ONLY
    random_intercepts: Any = False
    correlated: bool = False
    individual_forecasts: bool = True
    random_state: int = 0
    intercepts: bool = True
    per_alternative: Any = None
    position_effect: bool | str = "auto"

    task_kinds = ("choice", "ranking")

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        """Whether the model is a natural one for the task: it has features or panels.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        bool
            Other tasks still run, by reduction.
        """
        return super().suits(task) and (bool(task.features.alternative) or task.groups is not None)

    @property
    def draws_(self) -> int:
        """The number of draws that the fit used."""
        return cast(MixedFamily, self._results.family).draws

    def _family(self, scaling: Scaling) -> Family:
        if self.draws is not None and not (isinstance(self.draws, Integral) and self.draws > 0):
            raise ValueError(f"draws must be a whole number above 0, not {self.draws!r}.")
        signs, entities = self._signs(scaling), self._random_entities()
        if not signs and not len(entities):
            raise ValueError(_NOTHING_RANDOM)
        places, signed = np.array(sorted(signs.items()), dtype=np.intp).reshape(-1, 2).T
        mixing = Mixing(places, signed, entities, bool(self.correlated))
        return MixedFamily(
            scaling, self.task_, self.random_state, mixing, self.draws and int(self.draws)
        )

    def _signs(self, scaling: Scaling) -> dict[int, int]:
        """By each random term's place among those that the solver sees."""
        if not isinstance(self.random, Mapping | None):
            raise ValueError(_NOTHING_RANDOM)
        terms = [scaling.terms.terms[number] for number in scaling.kept]
        usable = {term.name: n for n, term in enumerate(terms) if term.level == "alternative"}
        signs = {}
        for feature, distribution in (self.random or {}).items():
            names = [str(feature)]
            if feature in self.encoding_.alternative:
                columns = self.encoding_.column_names(feature)
                names = [name for name, n in usable.items() if terms[n].column in columns] or names
            for name in names:
                if name not in usable:
                    hint = did_you_mean(name, usable)
                    if feature in self.entities_:
                        hint = " For an entity's own strength, use random_intercepts."
                    raise ValueError(
                        f"random names {feature!r}, which is not a feature that varies between "
                        f"alternatives.{hint}"
                    )
                signs[usable[name]] = _SIGNS[option(distribution, "A distribution", _SIGNS)]
        return signs

    def _random_entities(self) -> np.ndarray:
        wanted, count = self.random_intercepts, len(self.entities_)
        if isinstance(wanted, bool | np.bool_):
            codes = np.arange(count if wanted else 0)
        else:
            codes = positions_in(self.entities_, wanted := as_list(wanted))
            if (codes < 0).any():
                name = wanted[codes.argmin()]
                hint = did_you_mean(name, self.entities_)
                raise ValueError(f"random_intercepts names {name!r}, which is never offered.{hint}")
        codes = np.unique(codes)
        if len(codes) and not self.intercepts:
            raise ValueError("random_intercepts needs intercepts=True.")
        if len(codes) > MAX_RANDOM_ENTITIES:
            raise ValueError(
                f"Up to {MAX_RANDOM_ENTITIES} intercepts can be random, not {len(codes):,}. "
                "Name some in random_intercepts, or use LatentClassLogit."
            )
        # Only differences show, and their variances would leave one spread open.
        return codes[1:] if len(codes) == count and (self.correlated or count == 2) else codes
