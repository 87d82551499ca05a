"""From a family and a design to an estimate, under a model's options."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from pref_widgets.random_utility import solver
from pref_widgets.random_utility.family import Family
from pref_widgets.random_utility.likelihoods import Design
from pref_widgets.task import ComparisonGraph

MAX_NONCONVEX_PARAMETERS = 1000  # Their standard errors take one pass over the data for each.


@dataclass(frozen=True)
class FitOptions:
    """The parameters that every `UtilityModel` has, checked."""

    alpha: float | None
    method: str
    initial_params: Any
    max_iter: int | None
    tol: float

    def __post_init__(self) -> None:
        alpha, max_iter, tol = self.alpha, self.max_iter, self.tol
        if alpha is not None and not (isinstance(alpha, Real) and 0 <= alpha < np.inf):
            raise ValueError(f"alpha must be None or a number, 0 or more, not {alpha!r}.")
        if max_iter is not None and not (isinstance(max_iter, Integral) and max_iter > 0):
            raise ValueError(f"max_iter must be None or a whole number above 0, not {max_iter!r}.")
        if not (isinstance(tol, Real) and tol > 0):
            raise ValueError(f"tol must be a number above 0, not {tol!r}.")


def fit_family(
    family: Family, design: Design, options: FitOptions, report: Callable[[float], None]
) -> tuple[solver.Estimate, ComparisonGraph | None]:
    """The estimate, and who beat whom if entities have strengths of their own."""
    likelihood = family.likelihood(design)
    if not likelihood.convex and likelihood.n_params > MAX_NONCONVEX_PARAMETERS:
        raise ValueError(
            f"This model takes up to {MAX_NONCONVEX_PARAMETERS:,} parameters, not "
            f"{likelihood.n_params:,}. Pass intercepts=False, or use fewer features."
        )
    graph = family.graph(design, likelihood) if design.n_strengths else None
    components = graph.components if graph else np.zeros(len(design.truth.entities), np.intp)
    if options.alpha is None:
        penalty = solver.default_penalty(likelihood, graph is None or graph.strongly_connected)
    else:
        shift = np.pad(family.scaling.shift, [(0, 0), (0, likelihood.n_extra)])
        penalty = solver.Penalty(float(options.alpha), shift, family.penalised_units())
    start = np.zeros(likelihood.n_params)
    if options.initial_params is not None:
        family.scaling.write_scaled(options.initial_params, start)
        start = family.start(design, start, given=True)
    elif part := solver.subsample(design, likelihood):
        start = solver.rough_optimum(family.likelihood(part), family.start(part, start, False))
    else:
        start = family.start(design, start, given=False)
    steps = solver.Steps(options.method != "BFGS", options.max_iter, options.tol, report)
    automatic = options.alpha is None
    fit = solver.estimate(design, likelihood, penalty, automatic, components, start, steps)
    if options.method == "EP":
        fit = solver.with_posterior(fit, family.link, options.max_iter)
    return fit, graph
