"""The latent class family: a few classes of people, each with one set of tastes."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import block_diag

from pref_widgets._problems import TaskError
from pref_widgets.random_utility.likelihoods import (
    ClassLikelihood,
    Design,
    Likelihood,
    Panels,
    class_departures,
    ranking_likelihood,
)
from pref_widgets.random_utility.mixtures.class_search import likely_classes
from pref_widgets.random_utility.mixtures.family import MixtureFamily, share_of
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.solver import (
    Estimate,
    Penalty,
    Steps,
    minimise,
    rough_optimum,
)
from pref_widgets.random_utility.tastes import Tastes
from pref_widgets.random_utility.terms import Term
from pref_widgets.task import PrefTask

_FEWEST_MEMBERS = 2


class EmptyClassError(TaskError):
    """The data hold fewer classes than were asked for."""


class ClassFamily(MixtureFamily):
    """Its terms are the population's means, then for each class its effects, its departures from
    the strengths, and its share."""

    def __init__(self, scaling: Scaling, task: PrefTask, seed: int, n_classes: int) -> None:
        super().__init__(scaling, task, seed)
        self.n_classes = n_classes
        self.segments = [f"class {number}" for number in range(1, n_classes + 1)]
        self.varying_entities = np.arange(scaling.n_strengths)
        constants = scaling.terms.constant_names(self.varying_entities)
        for name in self.segments if n_classes > 1 else []:
            self.extra_terms += [
                *(Term(f"{name}:{term}", kind="class effect") for term in scaling.terms.names),
                *(Term(f"{name}:{entity}", kind="class departure") for entity in constants),
                Term(f"share of {name}", kind="class share"),
            ]

    def likelihood(self, design: Design) -> ClassLikelihood:
        within = ranking_likelihood(design, self.best_worst)
        return ClassLikelihood(within, Panels.of(design), self.n_classes, design.groups is not None)

    def search(
        self, design: Design, likelihood: Likelihood, penalty: Penalty, at: np.ndarray, steps: Steps
    ) -> tuple[Likelihood, np.ndarray]:
        assert isinstance(likelihood, ClassLikelihood)
        within, people = likelihood.within, likelihood.weights.sum()
        if people < _FEWEST_MEMBERS * self.n_classes and self.n_classes > 1:
            raise self._empty(f"{people:,.0f} people cannot fill {self.n_classes} classes.")
        pooled = rough_optimum(within, at[: within.n_params])
        curvature = within.evaluate(pooled).curvature().dense() / people
        if self.n_classes == 1:
            return likelihood, pooled
        report = share_of(steps, 0, 0.5)
        found = likely_classes(
            design, self.best_worst, pooled, curvature, self.n_classes, self.seed, report
        )
        rough = Steps(max_iter=steps.max_iter or 100, tol=1e-2, progress=share_of(steps, 0.5, 0.5))
        fits = [minimise(likelihood, penalty, likelihood.params_of(*one), rough) for one in found]
        for fit in sorted(fits, key=lambda fit: fit.loss):
            classes, shares = likelihood.classes(fit.params)
            if not (emptiness := self._emptiness(classes, shares * people, curvature)):
                return likelihood, likelihood.params_of(classes, shares)
        raise self._empty(emptiness)

    def _emptiness(self, classes: np.ndarray, members: np.ndarray, curvature: np.ndarray) -> str:
        if members.min() < _FEWEST_MEMBERS - 0.5:
            return f"One of the {self.n_classes} classes is empty, or holds a single person."
        first, second = np.triu_indices(self.n_classes, 1)
        gaps = classes[first] - classes[second]
        # No number of people like these could tell such classes apart.
        if (np.vecdot(gaps, gaps @ curvature) * np.sqrt(members.sum())).min() < 0.5:
            return f"Two of the {self.n_classes} classes have the same tastes, so one is empty."
        return ""

    def _empty(self, reason: str) -> EmptyClassError:
        return EmptyClassError(f"{reason} Ask for fewer classes.", "n_classes")

    def penalised_units(self) -> np.ndarray:
        """The mean's coefficients, and each later class's differences from the first's."""
        units, later = self.scaling.units, self.n_classes - 1
        differences = block_diag(np.eye(max(0, self.scaling.n_strengths - 1)), units)
        return block_diag(units, *[differences] * later, np.eye(later))

    def values(self, rest: np.ndarray) -> np.ndarray:
        scaling, n = self.scaling, self.scaling.n_strengths
        means, extra = np.split(rest, [len(scaling.kept)])
        departures, shares = class_departures(extra, self.n_classes, n, len(means))
        strengths = departures[:, :n] + scaling.shift @ departures[:, n:]
        strengths = strengths - strengths.sum(axis=1, keepdims=True) / max(n, 1)
        effects = scaling.units @ (means + departures[:, n:])
        by_class = np.concatenate([effects, strengths, shares[:, None]], axis=1)
        return np.vstack([scaling.units @ means, *by_class])[
            : self.n_features + len(self.extra_terms)
        ]

    def by_class(self, values: np.ndarray) -> np.ndarray:
        """Classes x (effects, departures, share), as a view."""
        if self.n_classes == 1:
            return np.concatenate([values, np.zeros(self.scaling.n_strengths), [1]])[None]
        return values[self.n_features :].reshape(self.n_classes, -1)

    def population(self, values: np.ndarray) -> Tastes:
        effects, departures, shares = np.split(self.by_class(values).T, [self.n_features, -1])
        return Tastes(effects, departures, shares / shares.sum())

    def within(self, segment: int, values: np.ndarray) -> np.ndarray:
        values = values.copy()
        self.by_class(values)[:, -1] = np.arange(self.n_classes) == segment
        values[: self.n_features] = self.by_class(values)[segment, : self.n_features]
        return values

    def describe(self, values: np.ndarray) -> list[str]:
        notes = [""] * len(self.extra_terms)
        if self.scaling.n_strengths and notes:
            notes[self.n_features] = "An entity's term in a class is added to its overall strength."
        return notes

    def individuals(self, fit: Estimate, values: np.ndarray) -> Callable[[np.ndarray], Tastes]:
        assert isinstance(fit.likelihood, ClassLikelihood)
        posteriors, population = fit.likelihood.posteriors(fit.params).T, self.population(values)
        return lambda panels: population._replace(weights=posteriors[panels, None])
