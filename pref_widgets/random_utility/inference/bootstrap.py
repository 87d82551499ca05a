"""Refit on resampled data, by drawing new weights instead of new rows."""

from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from scipy.special import pdtr

from pref_widgets.base import Progress
from pref_widgets.random_utility.likelihoods import Likelihood
from pref_widgets.random_utility.solver import (
    WEAK_ALPHA,
    Estimate,
    Steps,
    minimise,
    single_threaded,
)

_ROUNDS_PER_JOB = 25
_QUANTILES = 4096
_SEPARATED_MOVE = 6  # On the log-odds scale: the resample has left something unbeaten.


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
    resampler = _Resampler(likelihood.weights, groups)
    seeds = np.random.SeedSequence(seed).spawn(len(sizes))
    jobs = (
        delayed(_refit)(fit, likelihood, resampler, *job) for job in zip(sizes, seeds, strict=True)
    )
    results: list[np.ndarray] = []
    for batch in Parallel(n_jobs, return_as="generator" if progress else "list")(jobs):
        results += batch
        if progress:
            progress(len(results), rounds)
    return np.array(results).T


@single_threaded()
def _refit(
    fit: Estimate,
    likelihood: Likelihood,
    resampler: "_Resampler",
    rounds: int,
    seed: np.random.SeedSequence,
) -> list[np.ndarray]:
    # Newton's method squares the error at each step, so the last one leaves under 0.001.
    generator, steps = np.random.default_rng(seed), Steps(tol=0.03)
    results = []
    for _ in range(rounds):
        resample = likelihood.reweighted(resampler.draw(generator))
        params = minimise(resample, fit.penalty, fit.params, steps).params
        if fit.automatic and np.abs(params - fit.params).max(initial=0) > _SEPARATED_MOVE:
            weak = replace(fit.penalty, alpha=WEAK_ALPHA, term_alpha=WEAK_ALPHA)
            params = minimise(resample, weak, fit.params, steps).params
        results.append(params)
    return results


class _Resampler:
    """Draws whole groups if there are any; else decisions, where a weight counts as repeats."""

    def __init__(self, weights: np.ndarray, groups: np.ndarray | None) -> None:
        self.weights, self.groups = weights, groups
        self.table: np.ndarray | None = None
        counts, which = np.unique(weights, return_inverse=True)
        if groups is None and min(len(weights), weights.sum()) >= 2000 and len(counts) <= 500:
            # Among this many, counts are as good as independent and Poisson, and looking a
            # quantile up is twenty times faster than drawing it.
            chances = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
            self.table = np.concatenate([_poisson_quantiles(mean, chances) for mean in counts])
            self.starts = which * _QUANTILES

    def draw(self, generator: np.random.Generator) -> np.ndarray:
        weights = self.weights
        if self.groups is not None:
            count = self.groups.max() + 1
            picks = np.bincount(generator.integers(count, size=count), minlength=count)
            return weights * picks[self.groups]
        if self.table is not None:
            quantiles = generator.integers(_QUANTILES, size=len(weights), dtype=np.uint16)
            return self.table.take(self.starts + quantiles)
        total = weights.sum()
        draws = max(1, round(total))
        return generator.multinomial(draws, weights / total) * (total / draws)


def _poisson_quantiles(mean: float, chances: np.ndarray) -> np.ndarray:
    reach = 6 * np.sqrt(mean) + 6
    values = np.unique(np.linspace(max(0, mean - reach), mean + reach, _QUANTILES).round())
    return values[np.searchsorted(pdtr(values, mean), chances)]
