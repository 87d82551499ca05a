"""Nested logit: alternatives in one nest are closer substitutes for each other."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pref_widgets._labels import as_list, positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import listing
from pref_widgets.base import Note
from pref_widgets.random_utility.family import Family, from_logit
from pref_widgets.random_utility.likelihoods import (
    Design,
    Likelihood,
    NestedLikelihood,
    Nesting,
    OrdersLikelihood,
    has_ties,
)
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.terms import Term
from pref_widgets.task import PrefTask

_MEANING = "At 1 they are unrelated; the lower, the closer they are as substitutes."


@dataclass(repr=False, eq=False)
class NestedLogit(UtilityModel):
    """Conditional logit in which a lost share goes mostly to the same nest.

    Each nest of two or more has the term `nest:NAME`, its lambda: near 0 its members are close
    substitutes, and at 1 the model is conditional logit, which is what its p-value tests.

    Parameters
    ----------
    nests : mapping
        A list of entities for each nest's name. An entity in no nest stands alone.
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
    intercepts : bool, default=True
        Whether each entity has a strength of its own; `leaderboard` reports them.
    per_alternative : name or list of names, optional
        Features that get a coefficient for each entity, named `feature:entity`.
    position_effect : bool or "auto", default="auto"
        Whether a game's first side has an advantage. "auto" fits one if the task has decision
        features and can identify it. Otherwise the fit warns if the games clearly show one.
    """

    nests: Mapping[Hashable, Collection[Any]] | None = None
    alpha: float | str | None = None
    method: str = "Newton-CG"
    initial_params: Any = None
    max_iter: int | None = None
    tol: float = 1e-5
    _: KW_ONLY
    intercepts: bool = True
    per_alternative: Any = None
    position_effect: bool | str = "auto"

    _takes_teams = False
    task_kinds = ("choice",)

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        """Whether the model is a natural one for the task: choices among three or more.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        bool
            Other tasks still run, by reduction.
        """
        return super().suits(task) and task.truth.segments.sizes.max() > 2

    def _family(self, scaling: Scaling) -> Family:
        if not isinstance(self.nests, Mapping) or not self.nests:
            raise ValueError("NestedLogit needs nests, as in nests={'public': ['bus', 'train']}.")
        nests = {name: as_list(members) for name, members in self.nests.items()}
        seen = set()
        for name, members in nests.items():
            for member in members:
                if member not in self.entities_:
                    hint = did_you_mean(member, self.entities_)
                    raise ValueError(f"Nest {name!r} has {member!r}, which is never offered.{hint}")
                if member in seen:
                    raise ValueError(f"{member!r} is listed in the nests more than once.")
                seen.add(member)
        return NestedFamily(scaling, nests, self.entities_)


class NestedFamily(Family):
    """The solver sees the logarithm of each lambda."""

    def __init__(
        self, scaling: Scaling, nests: dict[Hashable, list[Any]], entities: pd.Index
    ) -> None:
        super().__init__(scaling)
        self.nests, self.entities = nests, entities
        self.nest_of_entity = np.full(len(entities), -1)  # -1 for an entity that stands alone.
        for name, members in nests.items():
            if len(members) > 1:
                self.nest_of_entity[positions_in(entities, members)] = len(self.extra_terms)
                listed = ", ".join(map(str, members[:8])) + (", …" if len(members) > 8 else "")
                note = f"{listed}. {_MEANING}"
                self.extra_terms.append(Term(f"nest:{name}", kind="nest", no_effect=1, note=note))

    def likelihood(self, design: Design) -> Likelihood:
        def strict(design: Design) -> Likelihood:
            return NestedLikelihood(design, self.nest_of_entity, len(self.extra_terms))

        return OrdersLikelihood(design, strict) if has_ties(design.truth) else strict(design)

    def start(self, design: Design, params: np.ndarray, given: bool) -> np.ndarray:
        return params if given else from_logit(design, params)

    def values(self, rest: np.ndarray) -> np.ndarray:
        effects, log_lambdas = np.split(super().values(rest), [self.n_features])
        return np.vstack([effects, np.exp(log_lambdas)])

    def predict(
        self, task: PrefTask, strengths: np.ndarray, features: np.ndarray, values: np.ndarray
    ) -> np.ndarray:
        nest = np.append(self.nest_of_entity, -1)[positions_in(self.entities, task.entities)]
        nesting = Nesting(task.truth.segments, nest[task.truth.codes])
        scores = super().predict(task, strengths, features, values)
        within, of_nest, _ = nesting.log_chances(scores[nesting.order], values[self.n_features :])
        scores[nesting.order] = within + nesting.nests.spread(of_nest)
        return scores

    def gaps(self, strengths: np.ndarray, codes: np.ndarray, values: np.ndarray) -> np.ndarray:
        nest, lambdas = self.nest_of_entity[codes], np.append(values[self.n_features :], 1)
        spread = np.where(nest[:, None] == nest, lambdas[nest], 1)
        return super().gaps(strengths, codes, values) / spread

    def notes(self, values: np.ndarray, table: Callable[[], pd.DataFrame]) -> list[Note]:
        if not (values[self.n_features :] > 1.001).any():
            return []
        # A one-sided test on the logarithm, shared among the nests: 5% false alarms in all.
        nests = table().iloc[self.n_features :]
        evidence = np.log(nests["estimate"]) * nests["estimate"] / nests["std_error"]
        names = nests.index[evidence > ndtri(1 - 0.05 / len(nests))].tolist()
        text = f"Lambda is above 1 for {listing(names)}: the data do not support that nest."
        return [Note(text, "nest", terms=names)] if names else []

    def entity_marks(self) -> dict[str, list[Any]]:
        return {f"nest {name}": members for name, members in self.nests.items()}
