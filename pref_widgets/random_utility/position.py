"""The first side's advantage, as at home: whether games can tell it, and whether they show one."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from pref_widgets._problems import warn
from pref_widgets.random_utility.likelihoods import Curvature, Design, Gram, Laplacian, incidence
from pref_widgets.random_utility.solver import solver_for
from pref_widgets.task import PrefTask

# Of the information on the advantage, the share that the strengths must leave over.
_LEAST_OWN_INFORMATION = 0.01
_WORTH_A_SOLVE = 2  # In standard errors, before the strengths have taken their share.


def fits_position(task: PrefTask, position_effect: Any, has_strengths: bool) -> bool:
    if position_effect not in ("auto", True, False):
        raise ValueError(f"position_effect must be 'auto', True or False, not {position_effect!r}.")
    if position_effect == "auto":
        wanted = task.has_sides and bool(task.features.decision)
        return wanted and (not has_strengths or is_identified(task))
    if position_effect and not task.truth.paired:
        raise ValueError(
            "position_effect=True needs a pairwise task, whose games have a first side."
        )
    if position_effect and task.constant_winner:
        warn("One column always holds the winner, so the position effect is not fitted.")
        return False
    return bool(position_effect)


def is_identified(task: PrefTask) -> bool:
    """Not where strengths can stand in for it, as when one baseline is always the first side."""
    loadings = None if task.teams is None else task.teams.members
    n = len(task.entities) if loadings is None else loadings.shape[1]
    design = Design(task.truth, np.empty((0, 0)), n, task.decision_weights, None, loadings)
    return _own_information(design, design.weights, None) >= _LEAST_OWN_INFORMATION


def position_p_value(design: Design, expected: np.ndarray, prior: Any) -> float:
    """The score test for an advantage that a fit left out, from the first side's `expected` shares.

    It is 1 where the advantage is not identified.
    """
    residuals = design.truth.first_share - expected
    weighted = design.weights * residuals
    z = abs(weighted.sum()) / np.sqrt(weighted @ residuals + 1e-9)
    if z >= _WORTH_A_SOLVE and design.n_strengths:
        if _own_information(design, design.weights, None) < _LEAST_OWN_INFORMATION:
            return 1.0
        z /= np.sqrt(_own_information(design, design.weights * expected * (1 - expected), prior))
    return float(2 * ndtr(-z))


def _own_information(design: Design, weights: np.ndarray, prior: Any) -> float:
    """1 - R^2 of a constant, regressed on who played whom with these weights."""
    n, codes = design.n_strengths, design.truth.codes.astype(np.intp)
    first, second, loadings = codes[::2], codes[1::2], design.loadings
    games: Laplacian | Gram = Laplacian(n, first, second, weights)
    sides = len(design.truth.entities)
    leads = np.bincount(first, weights, sides) - np.bincount(second, weights, sides)
    if loadings is not None:
        games, leads = Gram(incidence(loadings, first, second), weights), leads @ loadings
    matrix = Curvature(games, np.empty((n, 0)), np.empty((0, 0)), 1e-13 * weights.sum() / n)
    solve = solver_for(matrix if prior is None else matrix.plus(prior.block), 1e-3)
    return max(1 - float(leads @ solve(leads) / weights.sum()), 1e-9)
