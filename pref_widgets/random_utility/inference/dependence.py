"""Which decisions count as independent of each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from pref_widgets.random_utility.likelihoods import Likelihood
from pref_widgets.task import PrefTask


@dataclass
class Clustering:
    """A likelihood's units in groups that are independent of each other.

    A unit's count is `inner` x its group's `repeats`: a judge's repeats stay with that judge, while
    a pair of twins with a count of 3 is three separate games.
    """

    codes: np.ndarray
    inner: np.ndarray
    repeats: np.ndarray

    @classmethod
    def of_units(cls, counts: np.ndarray) -> Self:
        """Every unit on its own."""
        return cls(np.arange(len(counts)), np.ones(len(counts)), counts)

    @classmethod
    def of_codes(cls, codes: np.ndarray, counts: np.ndarray, repeated: bool) -> Self:
        codes = pd.factorize(codes, sort=True)[0]
        if not repeated:
            return cls(codes, counts, np.ones(codes.max() + 1))
        return cls(codes, np.ones(len(codes)), np.bincount(codes, counts) / np.bincount(codes))

    @cached_property
    def count(self) -> float:
        return float(self.repeats.sum())

    @cached_property
    def is_trivial(self) -> bool:
        """Whether no two decisions share a group."""
        return len(self.repeats) == len(self.codes) and not (self.inner > 1).any()

    @cached_property
    def keeps_order(self) -> bool:
        """Whether each unit's group has the unit's own number."""
        return np.array_equal(self.codes, np.arange(len(self.codes)))

    def crossed_with(self, other: "Clustering") -> "Clustering":
        """The units that share a group in both."""
        codes = self.codes * len(other.repeats) + other.codes
        repeated = bool((self.repeats > 1).any() or (other.repeats > 1).any())
        return Clustering.of_codes(codes, self.inner * self.repeats[self.codes], repeated)

    def summed(self, rows: Any, weights: np.ndarray) -> Any:
        """The units' rows, dense or compressed, summed by group with their counts and `weights`."""
        weights = self.inner * weights
        if self.keeps_order and sparse.issparse(rows):
            values = rows.data * weights.repeat(np.diff(rows.indptr))
            return sparse.csr_array((values, rows.indices, rows.indptr), rows.shape)
        return self._adder(weights) @ rows if rows.shape[1] else rows[: len(self.repeats)]

    def _adder(self, weights: np.ndarray) -> Any:
        order, bounds = self._members
        return sparse.csr_array((weights[order], order, bounds), (len(self.repeats), len(order)))

    @cached_property
    def _members(self) -> tuple[np.ndarray, np.ndarray]:
        """The units in order of group, and where each group starts. SciPy sorts by counting."""
        count = len(self.codes)
        by_unit = sparse.csc_array((np.ones(count, dtype=bool), self.codes, np.arange(count + 1)))
        by_group = by_unit.tocsr()
        return by_group.indices, by_group.indptr


@dataclass
class DataSample:
    """How a likelihood's units were drawn. A unit's weight is its count x its sampling weight."""

    likelihood: Likelihood
    task: PrefTask  # Whose decisions are the units, unless the likelihood is `by_group`.
    counts: np.ndarray
    sampling_weights: np.ndarray
    groupings: list[Clustering]  # Crossed ways of grouping, that with the most groups first.

    @classmethod
    def of(cls, likelihood: Likelihood, task: PrefTask, clustered: bool) -> Self:
        weights = likelihood.weights
        if likelihood.by_group:
            counts = np.ones(len(weights))
        else:
            counts = np.ones(len(task)) if task.counts is None else task.counts
        groupings = []
        if clustered and not likelihood.by_group:
            groupings = [
                Clustering.of_codes(codes, counts, repeated=codes is task.twins)
                for codes in clusters_of(task).values()
            ]
        groupings = _outermost(groupings) or [Clustering.of_units(counts)]
        return cls(likelihood, task, counts, weights / counts, groupings)


def clusters_of(task: PrefTask) -> dict[Any, np.ndarray]:
    """The task's groupings that have more than one group."""
    return {name: codes for name, codes in task.clusters.items() if codes.min() < codes.max()}


def _outermost(groupings: list[Clustering]) -> list[Clustering]:
    """A grouping that lies within another, as pupils do in schools, adds nothing to it."""
    ordered = sorted(groupings, key=lambda grouping: -grouping.count)
    return [
        fine
        for place, fine in enumerate(ordered)
        if all(fine.crossed_with(coarse).count != fine.count for coarse in ordered[place + 1 :])
    ]
