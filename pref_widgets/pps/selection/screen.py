"""Which of all pairs deserve a closer look: a score test of each, from matrix products."""

import math
from collections.abc import Callable
from functools import cached_property
from statistics import NormalDist
from typing import TypeAlias

import numpy as np

from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.selection.target import Target
from pref_widgets.pps.selection.terms import Terms

# Some features' terms, their leverages, and how many terms each has.
_Side: TypeAlias = tuple[Array, Array, Array]

MOST_PAIRS = 30
# How often any pair of an additive table passes.
_FALSE_ALARMS = 0.02
_MOST_RESPONSES = 3
_ROWS_PER_TERM, _MOST_FITTED = 8, 300
_EFFECT_ROWS = 30
_RIDGE = 1e-4
_ALIKE = 0.8
_FEWEST_IN_BLOCK, _MOST_IN_BLOCK = 16, 64


class Screen:
    """Fits the leading responses with a separate effect for each feature, and tests what is left."""

    def __init__(self, terms: Terms, target: Target, report: Callable[[float], None]) -> None:
        self._terms = terms
        responses = target.responses[: 1 if target.ordered else _MOST_RESPONSES]
        explained = ((terms.values @ responses.T) ** 2).sum(axis=1) / (responses**2).sum()
        surplus = np.bincount(terms.owner, explained - 2, terms.n_features).take(terms.owner)
        room = min(_MOST_FITTED, target.n_rows // _ROWS_PER_TERM, np.count_nonzero(surplus > 0))
        strongest = np.argsort(-surplus, kind="stable")[:room]
        weights, self._sums = _least_squares(terms.values.take(strongest, axis=0), responses)
        self.residuals = responses - self._sums
        effects = np.bincount(terms.owner[strongest], (weights**2).sum(axis=1), terms.n_features)
        self._has_effect = effects * target.n_rows > _EFFECT_ROWS * self.residuals.var(axis=1).sum()

        n_pairs = math.comb(int(np.count_nonzero(terms.counts)), 2)
        self._least = -NormalDist().inv_cdf(_FALSE_ALARMS / max(n_pairs, 1))
        # The clearest come first. Where columns repeat each other, only their first pair is here.
        self.pairs = self._distinct(self._passing(report)) if n_pairs else []

    def _passing(self, report: Callable[[float], None]) -> list[list[int]]:
        varying = np.flatnonzero(self._terms.counts)
        values, counts = self._terms.values, self._terms.counts.take(varying)
        leverages = np.array([self._terms.leverages(at) for at in varying])
        bounds, found = bounds_of(counts), []
        step = int(np.clip(len(varying) // 8, _FEWEST_IN_BLOCK, _MOST_IN_BLOCK))
        for start in range(0, len(varying), step):
            report(1 - (1 - start / len(varying)) ** 2)
            block, later = (
                (values[bounds[start] : bounds[stop]], leverages[start:stop], counts[start:stop])
                for stop in (min(start + step, len(varying)), len(varying))
            )
            deviates = np.triu(_deviates(block, later, self.residuals), 1)
            first, second = np.nonzero(deviates > self._least)
            found.append(np.column_stack([deviates[first, second], first + start, second + start]))
        passed = np.concatenate(found)
        order = np.argsort(-passed[:, 0].round(2), kind="stable")[: 10 * MOST_PAIRS]
        return varying.take(passed[order, 1:].astype(np.intp)).tolist()

    def _distinct(self, pairs: list[list[int]]) -> list[tuple[int, int]]:
        members = sorted({at for pair in pairs for at in pair})
        is_alike = self._terms.likeness(members) > _ALIKE
        place = {feature: at for at, feature in enumerate(members)}
        is_taken, kept = is_alike.copy(), []
        for first, second in pairs:
            a, b = place[first], place[second]
            if len(kept) < MOST_PAIRS and not is_taken[a, b] and not self._is_proxy(first, second):
                kept.append((first, second))
                is_taken |= np.outer(is_alike[a], is_alike[b]) | np.outer(is_alike[b], is_alike[a])
        return kept

    def _is_proxy(self, first: int, second: int) -> bool:
        """A bend in the sum of the effects shows in any two columns that go with that sum."""
        if self._has_effect[first] and self._has_effect[second]:
            return False
        terms = self._terms
        sides = [
            (terms.of(at), terms.leverages(at)[None], terms.counts[[at]]) for at in (first, second)
        ]
        return bool(_deviates(sides[0], sides[1], self._unbent_residuals)[0, 0] <= self._least)

    @cached_property
    def _unbent_residuals(self) -> Array:
        sums = np.tanh(self._sums / (2 * self._sums.std(axis=1, keepdims=True) + 1e-9))
        powers = np.concatenate([np.ones_like(sums[:1]), self._sums, sums, sums**2, sums**2 * sums])
        return self.residuals - _least_squares(powers, self.residuals)[1]


def _least_squares(terms: Array, responses: Array) -> tuple[Array, Array]:
    """The weights, and the fitted responses."""
    gram = terms @ terms.T + np.eye(len(terms)) * terms.shape[1] * _RIDGE
    weights = np.linalg.solve(gram, terms @ responses.T).astype(np.float32)
    return weights, weights.T @ terms


def _deviates(first: _Side, second: _Side, residuals: Array) -> Array:
    """Features by features: how far their terms' products go with the residuals, as normal deviates."""
    (values, leverages, counts), (other_values, other_leverages, other_counts) = first, second
    sums: Array = np.sum([(values * it @ other_values.T) ** 2 for it in residuals], axis=0)
    sums = np.add.reduceat(sums, bounds_of(counts)[:-1])
    sums = np.add.reduceat(sums, bounds_of(other_counts)[:-1], axis=1)
    # What chance would give, however unequal the rows' leverages and variances.
    expected = leverages * (residuals**2).sum(axis=0) @ other_leverages.T
    # Wilson and Hilferty's approximation to chi-squared.
    variance = 2 / (9 * len(residuals) * np.outer(counts, other_counts))
    return (np.cbrt(sums / np.maximum(expected, 1e-20)) - 1 + variance) / np.sqrt(variance)
