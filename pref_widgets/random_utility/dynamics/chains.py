"""Values that move through time, each known at a few knots and straight in between.

A chain's knots follow each other in one vector, so its precision is tridiagonal. Times here run
from 0 at the first decision to 1 at the last.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import lapack

# A few games tell too little of a strength for a bend between them to show.
_GAMES_PER_KNOT = 8
_MOST_KNOTS = 400
LEAST_VARIANCE = 1e-8


class Places(NamedTuple):
    """Points on chains: `share` of the way from the knot `left` to the knot `right`."""

    left: np.ndarray
    right: np.ndarray
    share: np.ndarray


@dataclass(frozen=True)
class Careers:
    """Every appearance, by chain and then by time. A key is twice the chain, plus the time."""

    keys: np.ndarray
    totals: np.ndarray  # The weight of the appearances before each, and then of them all.
    starts: np.ndarray  # Each chain's first appearance, and then their number.

    @classmethod
    def of(
        cls, chains: np.ndarray, times: np.ndarray, weights: np.ndarray
    ) -> tuple[Self, np.ndarray]:
        """Also each appearance's place in that order."""
        keys = 2.0 * chains + times
        order, places = np.argsort(keys), np.empty(len(keys), dtype=np.intp)
        places[order] = np.arange(len(keys))
        starts = np.append(0, np.cumsum(np.bincount(chains)))
        return cls(keys[order], np.append(0, np.cumsum(weights[order])), starts), places

    @property
    def chains(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @property
    def opens_time(self) -> np.ndarray:
        """Whether each appearance is its chain's first at that time."""
        return np.append(True, np.diff(self.keys) > 0)

    def count_until(self, chains: np.ndarray, times: np.ndarray) -> np.ndarray:
        """The position that follows each chain's appearances up to and at each time."""
        return np.searchsorted(self.keys, 2.0 * chains + times.clip(-0.5, 1), side="right")

    def played_until(self, chains: np.ndarray, times: np.ndarray) -> np.ndarray:
        return self.totals[self.count_until(chains, times)] - self.totals[self.starts[chains]]

    def played_before(self) -> np.ndarray:
        """For each appearance, its chain's weight at earlier times."""
        opening = np.maximum.accumulate(self.opens_time * np.arange(len(self.keys)))
        return self.totals[opening] - self.totals[self.starts[:-1]].repeat(np.diff(self.starts))


@dataclass(frozen=True)
class Knots:
    chains: np.ndarray
    times: np.ndarray

    @classmethod
    def along(
        cls, careers: Careers, most: int = _MOST_KNOTS, moving: bool = True
    ) -> tuple[Self, Places]:
        """A knot at each chain's first and last time, and one every few games in between.

        Also the place of each appearance. Chains that are not `moving` have one knot.
        """
        chains, starts = careers.chains, careers.starts
        is_knot = np.zeros(len(chains), dtype=bool)
        if moving:
            strides = np.maximum(np.diff(careers.totals[starts]) / most, _GAMES_PER_KNOT)
            is_knot[1:] = np.diff(np.floor(careers.played_before() / strides[chains])) != 0
            is_knot[np.searchsorted(careers.keys, careers.keys[starts[1:] - 1])] = True
        is_knot[starts[:-1]] = True
        times = careers.keys - 2.0 * chains
        knots = cls(chains[is_knot], times[is_knot])
        return knots, knots._places(np.cumsum(is_knot) - 1, times)

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def is_first(self) -> np.ndarray:
        return np.append(True, np.diff(self.chains) > 0)

    @cached_property
    def steps(self) -> np.ndarray:
        """The time since the knot before."""
        return np.where(self.is_first, 0, np.diff(self.times, prepend=0))

    def locate(self, chains: np.ndarray, times: np.ndarray) -> Places:
        """A time beyond a chain's ends is placed at the nearer end."""
        keys = 2.0 * chains + times.clip(-0.5, 1)
        left = np.searchsorted(2.0 * self.chains + self.times, keys, side="right") - 1
        return self._places(np.maximum(left, np.flatnonzero(self.is_first)[chains]), times)

    def _places(self, left: np.ndarray, times: np.ndarray) -> Places:
        since = times - self.times[left]
        inside = np.append(~self.is_first[1:], False)[left] & (since > 0)
        right = left + inside
        share = np.divide(since, self.steps[right], out=np.zeros(len(left)), where=inside)
        return Places(left, right, share)


class Motion(NamedTuple):
    """An Ornstein-Uhlenbeck process, which with no `reversion` to 0 is a random walk."""

    start: float  # The variance at a chain's first knot.
    drift: float  # The variance that a unit of time adds.
    reversion: float = 0.0

    def over(self, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The share of a value that lasts through each step in time, and the variance it gains."""
        if self.reversion < 1e-12:
            return np.ones(len(steps)), self.drift * steps
        lost = -np.expm1(-self.reversion * steps)
        return 1 - lost, self.drift / (2 * self.reversion) * lost * (2 - lost)

    def between(self, knots: Knots) -> tuple[np.ndarray, np.ndarray]:
        """Each knot is `lasting` times the one before, plus noise of a precision."""
        lasting, variances = self.over(knots.steps)
        lasting[knots.is_first], variances[knots.is_first] = 0, self.start
        return lasting, 1 / (variances + LEAST_VARIANCE)


class Tridiagonal(NamedTuple):
    """A symmetric matrix. `beside[k]` joins k to k + 1, and its last value is 0."""

    diagonal: np.ndarray
    beside: np.ndarray

    @classmethod
    def of_observations(cls, places: Places, weights: np.ndarray, size: int) -> Self:
        """The precision that observations at these places give the knots."""
        left, right, share = places
        ahead = weights * share
        shared = np.bincount(left, ahead * (1 - share), size)
        lumped = np.bincount(left, weights - ahead, size) + np.bincount(right, ahead, size)
        return cls(lumped - shared - np.roll(shared, 1), shared)

    def with_steps(self, lasting: np.ndarray, precisions: np.ndarray) -> "Tridiagonal":
        """Plus the precision of a `Motion` between the knots."""
        diagonal, beside = self.diagonal + precisions, self.beside.copy()
        links = lasting[1:] * precisions[1:]
        diagonal[:-1] += lasting[1:] * links
        beside[:-1] -= links
        return Tridiagonal(diagonal, beside)

    def dot(self, values: np.ndarray) -> np.ndarray:
        linked = self.beside * np.roll(values, -1) + np.roll(self.beside * values, 1)
        return self.diagonal * values + linked

    def factors(self) -> tuple[np.ndarray, np.ndarray]:
        """D, and what is below the diagonal of L, in L D L'."""
        return lapack.dpttrf(self.diagonal, self.beside[:-1])[:2]

    def solve(self, right: np.ndarray) -> np.ndarray:
        return lapack.dpttrs(*self.factors(), right)[0]

    def inverse(self) -> "Tridiagonal":
        """Those cells of the inverse, from elimination in both directions."""
        forward, below = self.factors()
        backward = lapack.dpttrf(self.diagonal[::-1], self.beside[-2::-1])[0][::-1]
        variances = 1 / (forward + backward - self.diagonal)
        return Tridiagonal(variances, np.append(-below * variances[1:], 0))

    def variances_at(self, places: Places) -> np.ndarray:
        """For a covariance."""
        left, right, share = places
        ends = (1 - share) ** 2 * self.diagonal[left] + share**2 * self.diagonal[right]
        return ends + 2 * share * (1 - share) * self.beside[left]
