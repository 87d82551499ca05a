"""Which decisions count as independent, and the uncertainty that follows from that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np

from pref_widgets._problems import option
from pref_widgets.base import Progress
from pref_widgets.random_utility.inference.bootstrap import resampled_params
from pref_widgets.random_utility.inference.covariance import covariance_root, is_exact
from pref_widgets.random_utility.likelihoods import Curvature, Likelihood
from pref_widgets.random_utility.solver import Estimate
from pref_widgets.task import PrefTask


@dataclass
class Inference:
    fit: Estimate
    task: PrefTask
    likelihood_of: Callable[[PrefTask], Likelihood]  # For the games before they were merged.
    _roots: dict[tuple[str, int | None], np.ndarray] = field(default_factory=dict)

    def kind(self, errors: str | None) -> str:
        """The kind of errors that was asked for, or the default."""
        grouped = bool(self.task.clusters)
        if errors is None and self.fit.posterior_root is not None:
            return "posterior"
        if errors is None:
            several = self.fit.likelihood.repeats_decisions
            groups = self.task.units
            several_groups = groups is not None and groups.min() < groups.max()
            return "clustered" if several_groups else "robust" if several else "classical"
        errors = option(errors, "errors", ("classical", "robust", "clustered"))
        if errors == "clustered" and not grouped:
            raise ValueError("Clustered errors need a task with groups=.")
        return errors

    def root(self, errors: str | None, anchor: int | None = None) -> np.ndarray:
        """A root of the scaled parameters' covariance. `anchor` is a reference entity, if any."""
        kind = self.kind(errors)
        if kind == "posterior":
            assert self.fit.posterior_root is not None
            return self.fit.posterior_root
        key = kind, None if is_exact(self.fit) else anchor
        if key not in self._roots:
            spread = None if kind == "classical" else self._spread_of_scores(kind)
            self._roots[key] = covariance_root(self.fit, spread, key[1])
        return self._roots[key]

    def delta(self, function: Callable[[np.ndarray], np.ndarray], root: np.ndarray) -> np.ndarray:
        """The covariance root of a smooth function of the parameters beyond the strengths."""
        n = self.fit.likelihood.n_strengths
        rest = self.fit.params[n:, None]
        # An imaginary step gives derivatives with no subtraction, and so with no rounding error.
        return function(rest + 1e-30j * np.eye(len(rest))).imag * 1e30 @ root[n:]

    def bootstrap(
        self,
        rounds: int,
        errors: str | None,
        seed: int,
        n_jobs: int | None,
        progress: Progress | None,
    ) -> np.ndarray:
        """The scaled parameters x rounds."""
        if not isinstance(rounds, Integral) or rounds < 2:
            raise ValueError(f"bootstrap is a number of rounds, 2 or more, not {rounds!r}.")
        if self.fit.posterior_root is not None:
            raise ValueError("method='EP' gives its own intervals, so it takes no bootstrap.")
        likelihood, groups = self._units(self.kind(errors))
        return resampled_params(self.fit, likelihood, groups, rounds, seed, n_jobs, progress)

    def _units(self, kind: str) -> tuple[Likelihood, np.ndarray | None]:
        """A likelihood, and the groups of its units if those depend on each other."""
        likelihood, task = self.fit.likelihood, self.task
        if kind != "clustered" or likelihood.by_group:
            return likelihood, None
        groups = task.units
        if groups is None:
            raise ValueError("Clustered errors need two or more groups. Pass errors='classical'.")
        return likelihood if task.merged() is task else self.likelihood_of(task), groups

    def _spread_of_scores(self, kind: str) -> Curvature:
        likelihood, groups = self._units(kind)
        scores = likelihood.scores(self.fit.params)
        if groups is None:
            return scores.outer_product(likelihood.weights)
        count = groups.max() + 1
        by_group = scores.summed(groups, count, likelihood.weights)
        return by_group.outer_product(np.full(count, count / (count - 1)))
