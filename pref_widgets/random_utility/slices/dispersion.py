"""How much less, or more, a slice's decisions say than the likelihood takes them to."""

import numpy as np
import pandas as pd
from scipy import sparse

from pref_widgets.random_utility.likelihoods import Likelihood
from pref_widgets.random_utility.results import FitResults

_FEWEST_DEGREES = 5
_LEAST_DISPERSION = 1e-3


def design_effect(
    pooled: FitResults, parts: list[Likelihood], members: list[np.ndarray]
) -> tuple[float, float]:
    """One factor on the variances of all slices, and its degrees of freedom.

    A slice may have too few groups for errors of its own. `members` are the decisions of each of
    the likelihoods `parts`.
    """
    if pooled.inference.kind(None) in ("classical", "posterior"):
        return 1.0, np.inf
    ways = [_inflation(pooled, parts, members, codes) for codes in pooled.task.clusters.values()]
    # Each way of grouping adds its own excess, as in multi-way clustering.
    excess = max(sum(factor - 1 for factor, _ in ways), 0)
    return _dispersion(pooled) * (1 + excess), min((one for _, one in ways), default=np.inf)


def _dispersion(pooled: FitResults) -> float:
    """The scores' variance over the curvature. Draws lower it, and sampling weights raise it."""
    fit, task = pooled.estimate, pooled.task
    likelihood, squared_weights = fit.likelihood, fit.likelihood.weights
    if task.sampling_weights is not None:
        likelihood = pooled.family.likelihood_of(task)
        squared_weights = task.decision_weights * task.sampling_weights
    scores = sparse.csr_array(likelihood.scores(fit.params).entities)
    observed = squared_weights @ (scores**2).sum(axis=1)
    expected = likelihood.evaluate(fit.params).curvature().entities.diagonal().sum()
    left = max(1 - fit.n_identified / likelihood.weights.sum(), 0.5)  # What fitting leaves of it.
    return float(max(observed / expected / left, _LEAST_DISPERSION))


def _inflation(
    pooled: FitResults, parts: list[Likelihood], members: list[np.ndarray], groups: np.ndarray
) -> tuple[float, float]:
    """The scores' variance between the groups of a slice, over that of independent decisions.

    Between slices it would hold the very departures that are to be learnt.
    """
    between = expected = degrees = 0.0
    task = pooled.task
    weights = task.decision_weights
    counts = np.ones(len(task)) if task.counts is None else task.counts
    # A pair of twins with a count of 3 is three games, while a judge's repeats stay with it.
    in_group = weights / np.sqrt(counts) if groups is task.twins else weights
    for part, decisions in zip(parts, members, strict=True):
        scores = sparse.csr_array(part.scores(pooled.estimate.params).entities)
        places = pd.factorize(groups[decisions])[0], np.arange(len(decisions))
        sums = sparse.csr_array((in_group[decisions], places)) @ scores
        sizes = sparse.csr_array((weights[decisions] ** 2 / counts[decisions], places)) @ scores**2
        totals = sizes.sum(axis=0).clip(1e-300)
        mean = sums.sum(axis=0) / totals
        squares = (sizes**2).sum(axis=0)
        between += (sums**2).sum() - 2 * mean @ (sums * sizes).sum(axis=0) + mean**2 @ squares
        expected += np.sum(totals - squares / totals)
        degrees += np.sum((np.bincount(sizes.indices, minlength=len(totals)) - 1).clip(0))
    if degrees < _FEWEST_DEGREES or expected <= 0:
        return 1.0, np.inf
    return between / expected, degrees
