"""From a likelihood and a penalty to an estimate."""

from pref_widgets.random_utility.solver.bayesian import with_posterior
from pref_widgets.random_utility.solver.estimation import Estimate, default_penalty, estimate
from pref_widgets.random_utility.solver.linear import cholesky, cholesky_solve, solver_for
from pref_widgets.random_utility.solver.newton import Steps, minimise
from pref_widgets.random_utility.solver.penalty import WEAK_ALPHA, Penalty, centred
from pref_widgets.random_utility.solver.threads import single_threaded
from pref_widgets.random_utility.solver.warm_start import rough_optimum, subsample

__all__ = [
    "WEAK_ALPHA",
    "Estimate",
    "Penalty",
    "Steps",
    "centred",
    "cholesky",
    "cholesky_solve",
    "default_penalty",
    "estimate",
    "minimise",
    "rough_optimum",
    "single_threaded",
    "solver_for",
    "subsample",
    "with_posterior",
]
