"""Fitting and prediction, shared by every random utility model."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from pref_widgets._labels import positions_in
from pref_widgets._problems import listing, option, warn
from pref_widgets.base.progress import Progress, reporting
from pref_widgets.base.reduction import LUCE, aggregate
from pref_widgets.random_utility.estimation import Estimate, default_penalty, estimate
from pref_widgets.random_utility.inference import Inference
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.penalty import WEAK_ALPHA, Penalty, centred
from pref_widgets.random_utility.reports import Reports
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.solver import Settings
from pref_widgets.random_utility.terms import Terms
from pref_widgets.random_utility.threads import single_threaded
from pref_widgets.random_utility.warm_start import rough_optimum, telling_part
from pref_widgets.task import DataCheck, PrefTask
from pref_widgets.task.check import graph_findings, similar_labels
from pref_widgets.task.graph import ComparisonGraph
from pref_widgets.task.table import as_list

MAX_NONCONVEX_PARAMETERS = 1000  # Their standard errors take one pass over the data for each.


class UtilityModel(Reports):
    """An alternative's utility is its entity's strength plus its features times coefficients.

    alpha: the penalty `alpha * sum(w**2)` on strengths and coefficients in raw units, which is a
        normal prior of variance 1 / (2 alpha). None fits by maximum likelihood where that estimate
        exists, and otherwise with a weak prior; either way on scaled features.
    method: "Newton-CG" or "BFGS".
    initial_params: the strengths in sorted order of entity, then optionally the coefficients.
    max_iter, tol: the solver stops when no scaled parameter moves by more than `tol`.
    position_effect: whether a game's first side has an advantage. "auto" fits one if the task
        has decision features.

    A model is its `_likelihood`, and its `_extra_terms` if it has parameters of its own.
    """

    alpha: float | None
    method: str
    initial_params: Any
    max_iter: int | None
    tol: float
    position_effect: Any
    intercepts = True
    per_alternative: Any = None

    _methods: ClassVar[tuple[str, ...]] = ("Newton-CG", "BFGS")

    def task_unpacker(self, task: PrefTask) -> PrefTask:
        return task

    @single_threaded()
    def fit(self, task: PrefTask, progress: Progress | bool | None = None) -> Self:
        """The step of `fit_task` that estimates the parameters."""
        if task is not getattr(self, "task_", None):
            return self.fit_task(task, progress)
        self._check_parameters()
        data = task.merged()
        terms = Terms(data, self.encoding_, self.position_effect, as_list(self.per_alternative))
        self._scaling = Scaling(terms, len(task.entities) if self.intercepts else 0)
        design = self._scaling.learn(data)
        likelihood = self._likelihood(design)
        if not likelihood.convex and likelihood.n_params > MAX_NONCONVEX_PARAMETERS:
            raise ValueError(
                f"{type(self).__name__} takes up to {MAX_NONCONVEX_PARAMETERS:,} parameters, not "
                f"{likelihood.n_params:,}. Pass intercepts=False, or use fewer features."
            )
        graph = self._graph(design, likelihood) if self.intercepts else None
        with reporting(progress, type(self).__name__) as report:
            newton = option(self.method, "method", self._methods) != "BFGS"
            settings = Settings(newton, self.max_iter or Settings.max_iter, self.tol, report)
            self._estimate = fit = self._estimated(design, likelihood, graph, settings)
        self._inference = Inference(fit, task, self._likelihood_of)
        self._values = self._estimates(fit.params[design.n_strengths :, None])[:, 0]
        strengths = self._own_strengths if self.intercepts else self._total_strengths
        self._strengths = centred(strengths(fit.params[:, None]), fit.components)[:, 0]
        self.params_ = pd.DataFrame({"entity": task.entities, "learned_strength": self._strengths})
        self.log_likelihood_ = -float(fit.loss)
        self.alpha_, self.n_iter_, self.converged_ = fit.penalty.alpha, fit.n_iter, fit.converged
        self.notes_ = self._notes(graph)
        if self.notes_:
            warn(" ".join(self.notes_))
        self.notes_ += DataCheck(similar_labels=similar_labels(task)).messages
        if not fit.converged:
            self.notes_.append(
                f"{type(self).__name__} did not converge in {fit.n_iter} iterations, so these are "
                "not its estimates. Raise max_iter or alpha."
            )
            warn(self.notes_[-1], ConvergenceWarning)
        return self

    def predict(self, task: PrefTask) -> np.ndarray:
        """The utility of each offered alternative."""
        strengths, features = self._inputs(task)
        return strengths + self._values[: len(features)] @ features

    def _likelihood_of(self, task: PrefTask) -> Likelihood:
        return self._likelihood(self._scaling.apply(task))

    def _graph(self, design: Design, likelihood: Likelihood) -> ComparisonGraph:
        return ComparisonGraph.of_decisions(design.truth)

    def _log_odds(self, gaps: np.ndarray) -> np.ndarray:
        """That the first of two wins, given its lead in utility."""
        return gaps

    def _inputs(self, task: PrefTask) -> tuple[np.ndarray, np.ndarray]:
        """Each row's strength, and the terms x rows that the coefficients multiply."""
        if self.intercepts:
            codes = self._known_entities(task.entities)[task.truth.codes]
            strengths = np.append(self._strengths, 0)[codes]
        else:
            codes = positions_in(self.entities_, task.entities)[task.truth.codes]
            strengths = np.zeros(len(codes))
        return strengths, self._scaling.terms.matrix(task, codes)

    def _row_scores(self, predictions: np.ndarray, task: PrefTask, method: str) -> np.ndarray:
        if method == LUCE and type(self)._log_odds is UtilityModel._log_odds:
            return predictions
        pairs = task.truth.all_pairs()
        log_odds = self._log_odds(predictions[pairs.first] - predictions[pairs.second])
        return aggregate(task.truth, pairs, log_odds, method)

    def _check_parameters(self) -> None:
        alpha, max_iter, tol = self.alpha, self.max_iter, self.tol
        if alpha is not None and not (isinstance(alpha, Real) and 0 <= alpha < np.inf):
            raise ValueError(f"alpha must be None or a number, 0 or more, not {alpha!r}.")
        if max_iter is not None and not (isinstance(max_iter, Integral) and max_iter > 0):
            raise ValueError(f"max_iter must be None or a whole number above 0, not {max_iter!r}.")
        if not (isinstance(tol, Real) and tol > 0):
            raise ValueError(f"tol must be a number above 0, not {tol!r}.")
        option(self.method, "method", self._methods)

    def _estimated(
        self,
        design: Design,
        likelihood: Likelihood,
        graph: ComparisonGraph | None,
        settings: Settings,
    ) -> Estimate:
        if self.alpha is None:
            penalty = default_penalty(likelihood, graph is None or graph.strongly_connected)
        else:
            shift = np.pad(self._scaling.shift, [(0, 0), (0, likelihood.n_extra)])
            penalty = Penalty(float(self.alpha), shift, self._penalised_units(likelihood.n_extra))
        components = np.zeros(len(self.entities_), np.intp) if graph is None else graph.components
        part = telling_part(design, likelihood) if self.initial_params is None else None
        start = self._start(part or design, likelihood)
        if part:
            start = rough_optimum(self._likelihood(part), start)
        return estimate(
            design, likelihood, penalty, self.alpha is None, components, start, settings
        )

    def _penalised_units(self, n_extra: int) -> np.ndarray:
        units = np.pad(self._scaling.units, [(0, n_extra), (0, n_extra)])
        units[len(units) - n_extra :, units.shape[1] - n_extra :] = np.eye(n_extra)
        return units

    def _start(self, design: Design, likelihood: Likelihood) -> np.ndarray:
        start = np.zeros(likelihood.n_params)
        if self.initial_params is None:
            return start
        given, scaling = np.asarray(self.initial_params, dtype=float), self._scaling
        n, n_terms = design.n_strengths, len(scaling.units)
        if given.shape not in ((n,), (n + n_terms,)) or not np.isfinite(given).all():
            raise ValueError(
                f"initial_params needs {n} finite strengths, in sorted order of entity, then "
                f"optionally {n_terms} coefficients. It has the shape {given.shape}."
            )
        strengths, coefficients, _ = likelihood.split(start)
        if len(given) > n:
            coefficients[:] = np.linalg.solve(scaling.units[scaling.kept], given[n:][scaling.kept])
        strengths[:] = given[:n] - scaling.shift @ coefficients
        return start

    def _notes(self, graph: ComparisonGraph | None) -> list[str]:
        """What the data left open, and what was done about it."""
        fit, scaling = self._estimate, self._scaling
        findings = {} if graph is None else graph_findings(graph, self.entities_)
        notes = DataCheck(**findings).messages
        names = np.array(self._term_names, dtype=object)
        unused = np.delete(names[: len(scaling.units)], scaling.kept)
        if len(runaway := names[self._solved_terms[fit.runaway]]):
            notes.append(f"The likelihood has no maximum in {listing(runaway)} (separation).")
        if fit.automatic and fit.penalty.alpha == WEAK_ALPHA:
            notes.append("A weak prior keeps the estimates finite.")
        if len(unused):
            notes.append(f"Held at 0, since the data cannot identify an effect: {listing(unused)}.")
        if len(tangled := names[self._solved_terms[self._tangled]]):
            notes.append(
                "Not identified, being collinear with other terms or with the strengths, so given "
                f"no standard error: {listing(tangled, 10)}."
            )
        return notes
