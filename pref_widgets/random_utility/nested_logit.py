"""Nested logit: alternatives in one nest are closer substitutes for each other."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np

from pref_widgets._labels import positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import listing
from pref_widgets.random_utility.conditional_logit import ConditionalLogit
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.likelihoods.nested import NestedLikelihood, Nesting
from pref_widgets.task import PrefTask
from pref_widgets.task.graph import ComparisonGraph
from pref_widgets.task.table import as_list


class NestedLogit(ConditionalLogit):
    """nests: a list of entities for each nest's name. An entity in no nest stands alone.

    Each nest of two or more has the term `nest:NAME`, its lambda: near 0 its members are close
    substitutes, and at 1 the model is conditional logit, which is what its p-value tests.

    See `ConditionalLogit` for the other parameters.
    """

    task_kinds = ("choice",)
    _nest_of_entity: np.ndarray  # -1 for an entity that stands alone.
    _nest_names: list[Hashable]

    def __init__(
        self,
        nests: Mapping[Hashable, Collection[Any]] | None = None,
        alpha: float | None = None,
        method: str = "Newton-CG",
        initial_params: Any = None,
        max_iter: int | None = None,
        tol: float = 1e-5,
        *,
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
        self.nests = nests

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        return super().suits(task) and task.truth.segments.sizes.max() > 2

    def predict(self, task: PrefTask) -> np.ndarray:
        """The log probability of each offered alternative."""
        nest_of_entity = np.append(self._nest_of_entity, -1)[
            positions_in(self.entities_, task.entities)
        ]
        nesting = Nesting(task.truth.segments, nest_of_entity[task.truth.codes])
        utilities = super().predict(task)
        within, of_nest, _ = nesting.log_chances(utilities[nesting.order], self._lambdas)
        utilities[nesting.order] = within + nesting.nests.spread(of_nest)
        return utilities

    def _likelihood(self, design: Design) -> Likelihood:
        if not isinstance(self.nests, Mapping) or not self.nests:
            raise ValueError("NestedLogit needs nests, as in nests={'public': ['bus', 'train']}.")
        self._nest_of_entity, self._nest_names = np.full(len(self.entities_), -1), []
        seen = set()
        for name, members in self.nests.items():
            for member in (members := as_list(members)):
                if member not in self.entities_:
                    hint = did_you_mean(member, self.entities_)
                    raise ValueError(f"Nest {name!r} has {member!r}, which is never offered.{hint}")
                if member in seen:
                    raise ValueError(f"{member!r} is listed in the nests more than once.")
                seen.add(member)
            if len(members) > 1:
                self._nest_of_entity[positions_in(self.entities_, members)] = len(self._nest_names)
                self._nest_names.append(name)
        return NestedLikelihood(design, self._nest_of_entity, len(self._nest_names))

    @property
    def _extra_terms(self) -> list[str]:
        return [f"nest:{name}" for name in self._nest_names]

    @property
    def _lambdas(self) -> np.ndarray:
        return self._values[len(self._scaling.units) :]

    @property
    def _no_effect(self) -> np.ndarray:
        return np.repeat([0, 1], [len(self._scaling.units), len(self._nest_names)])

    def _estimates(self, rest: np.ndarray) -> np.ndarray:
        estimates, n_terms = super()._estimates(rest), len(self._scaling.units)
        estimates[n_terms:] = np.exp(estimates[n_terms:])
        return estimates

    def _gaps_between(self, strengths: np.ndarray, codes: np.ndarray) -> np.ndarray:
        nest = self._nest_of_entity[codes]
        spread = np.where(nest[:, None] == nest, np.append(self._lambdas, 1)[nest], 1)
        return super()._gaps_between(strengths, codes) / spread

    def _notes(self, graph: ComparisonGraph | None) -> list[str]:
        notes, n_terms = super()._notes(graph), len(self._scaling.units)
        above = (self._lambdas > 1.001) & self._identified[n_terms:]
        if above.any():
            names = listing(np.array(self._extra_terms)[above])
            notes.append(f"Lambda is above 1 for {names}: the data do not support that nest.")
        return notes
