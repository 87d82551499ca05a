"""Refit on resampled data, by drawing new weights instead of new rows."""

from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from pref_widgets.base.model import Progress
from pref_widgets.random_utility.estimation import Estimate
from pref_widgets.random_utility.likelihoods import Likelihood
from pref_widgets.random_utility.penalty import WEAK_ALPHA
from pref_widgets.random_utility.solver import Settings, minimise

_ROUNDS_PER_JOB = 25
_RUNAWAY_MOVE = 6  # On the log-odds scale: the resample has left something unbeaten.


def resampled_params(
    fit: Estimate,
    likelihood: Likelihood,
    groups: np.ndarray | None,
    rounds: int,
    seed: int,
    n_jobs: int | None,
    progress: Progress | None,
) -> np.ndarray:
    """Parameters x rounds. Each job has its own seed, so the backend cannot change the result."""
    sizes = np.diff([*range(0, rounds, _ROUNDS_PER_JOB), rounds])
    seeds = np.random.SeedSequence(seed).spawn(len(sizes))
    jobs = (
        delayed(_refit)(fit, likelihood, groups, *job) for job in zip(sizes, seeds, strict=True)
    )
    results: list[np.ndarray] = []
    for batch in Parallel(n_jobs, return_as="generator" if progress else "list")(jobs):
        results += batch
        if progress:
            progress(len(results), rounds)
    return np.array(results).T


def _refit(
    fit: Estimate,
    likelihood: Likelihood,
    groups: np.ndarray | None,
    rounds: int,
    seed: np.random.SeedSequence,
) -> list[np.ndarray]:
    generator, settings = np.random.default_rng(seed), Settings(tol=1e-2)
    results = []
    for _ in range(rounds):
        resample = likelihood.reweighted(_draw_weights(likelihood.weights, groups, generator))
        params = minimise(resample, fit.penalty, fit.params, settings).params
        if fit.automatic and np.abs(params - fit.params).max(initial=0) > _RUNAWAY_MOVE:
            weak = replace(fit.penalty, alpha=WEAK_ALPHA)
            params = minimise(resample, weak, fit.params, settings).params
        results.append(params)
    return results


def _draw_weights(
    weights: np.ndarray, groups: np.ndarray | None, generator: np.random.Generator
) -> np.ndarray:
    """Draw whole groups if there are any; else decisions, where a weight counts as repeats."""
    if groups is not None:
        count = groups.max() + 1
        return weights * np.bincount(generator.integers(count, size=count), minlength=count)[groups]
    total = weights.sum()
    draws = max(1, round(total))
    return generator.multinomial(draws, weights / total) * (total / draws)
