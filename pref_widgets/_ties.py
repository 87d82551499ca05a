"""The probability that a set comes first in a Plackett-Luce ranking.

A tied set T comes first if each of its members beats all the rest R, in whatever order. With
Gumbel noise that has the probability

    integral over t > 0 of exp(-t) * prod(1 - exp(-t * ratio_j) for j in T),

where ratio_j = exp(u_j) / sum(exp(u) over R).
"""

from functools import cache

import numpy as np
from scipy.special import expit


def sets_in_cache(size: int) -> int:
    """How many sets of this size to integrate at once."""
    return max(8, 1024 // size)


@cache
def nodes(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The trapezium rule for a tie of this size: its even grid, t there, and the log weights.

    The grid is even in log(t) where t is small and in sqrt(t) where it is large, as the integrand
    is. It does not move with the parameters, so the derivatives are exactly those of the loss.
    """
    step = 0.55 / np.sqrt(1 + np.log(size))
    grid = np.arange(-4.5, np.sqrt(size + 1) + 2.8, step)
    squeeze = np.exp(-grid - 3.2)
    root = np.logaddexp(0, grid - squeeze)
    log_weights = np.log(root * expit(grid - squeeze) * (1 + squeeze)) - root**2
    return grid, root**2, log_weights - np.logaddexp.reduce(log_weights)


def integrated(ratios: np.ndarray) -> tuple[np.ndarray, ...]:
    """For members x sets: -log of each set's probability, and what its derivatives need.

    Those are each node's share of the integral, and as members x nodes x sets, z = t * ratio and
    z / (1 - exp(-z)).
    """
    _, times, log_weights = nodes(len(ratios))
    rates = ratios[:, None] * times[:, None]
    finished = np.negative(rates)
    np.negative(np.expm1(finished, out=finished), out=finished)
    hazards = rates / finished
    log_terms = np.log(finished, out=finished).sum(axis=0) + log_weights[:, None]
    largest = log_terms.max(axis=0)
    posterior = np.exp(np.maximum(log_terms - largest, -100))
    total = posterior.sum(axis=0)
    return -largest - np.log(total), posterior / total, rates, hazards
