"""The scores under review, and the further evidence that checks can ask for."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.blocks import scored_blocks
from pref_widgets.pps.columns import Column, Rows, Table
from pref_widgets.pps.findings.finding import NamePair
from pref_widgets.pps.learners import luck_p_values
from pref_widgets.pps.results import numbered

# The share of the scores called real that may be luck.
_FALSE_DISCOVERIES = 0.02


class ReviewCancelled(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Profile:
    """A column's present values in the sample, in table order."""

    column: Column
    rows: Rows
    codes: Array
    levels: Array
    sizes: Array  # rows at each level

    @property
    def n_minority(self) -> int:
        """The rows outside the most common level: those that a model could get right."""
        return len(self.codes) - int(self.sizes.max())

    @property
    def is_in_blocks(self) -> bool:
        """Whether rows of one value follow each other."""
        return bool(np.count_nonzero(np.diff(self.codes)) < 1.1 * len(self.sizes))

    @property
    def holds_years(self) -> bool:
        return self.column.kind == "numeric" and 1_500 <= self.levels[0] <= self.levels[-1] <= 2_100

    @property
    def looks_counted(self) -> bool:
        """Whether it crowds on a few small numbers, as years at school or stays in hospital do."""
        is_small = self.column.kind == "numeric" and self.levels[-1] < 100
        return is_small and not self.is_in_blocks and self.sizes.max() > 2 * np.median(self.sizes)


class Screen:
    """`scores` is features by targets. It is NaN where no pair of two columns is shown."""

    def __init__(self, table: Table, scores: pd.DataFrame, cancelled: Callable[[], bool]) -> None:
        self.table = table
        self.options = table.options
        self._cancelled = cancelled
        x, self.features = numbered(scores["x"].to_numpy(object))
        y, self.targets = numbered(scores["y"].to_numpy(object))
        self.scores = np.full((len(self.features), len(self.targets)), np.nan)
        values = scores["ppscore"].where(scores["is_valid_score"], 0).to_numpy(float)
        self.scores[x, y] = np.where(scores["case"] == "predict_itself", np.nan, values)
        self.n_rows = np.zeros(self.scores.shape, int)
        self.n_rows[x, y] = scores["n_rows"]
        self.n_pairs = max(1, int(np.isfinite(self.scores).sum()))
        profiles = map(self._profile, dict.fromkeys([*self.features, *self.targets]))
        self.profiles = {profile.column.name: profile for profile in profiles if profile}

    @cached_property
    def default_scores(self) -> Array:
        """Like `scores`, by the default learner and its own metric."""
        if self.options.learner == "binned" and self.options.metric is None:
            return self.scores
        return self.rescored(self._default_table, *map(np.arange, self.scores.shape))

    @cached_property
    def backward(self) -> Array:
        """Like `scores`, for each pair the other way round. It is NaN where that is not shown."""
        features, targets = (
            {name: at for at, name in enumerate(it)} for it in (self.features, self.targets)
        )
        x = [features.get(name, -1) for name in self.targets]
        y = [targets.get(name, -1) for name in self.features]
        return np.pad(self.scores, (0, 1), constant_values=np.nan)[np.ix_(x, y)].T

    @cached_property
    def _default_table(self) -> Table:
        return self.table.varied(learner="binned", metric=None)

    @cached_property
    def is_real(self) -> Array:
        """Whether each pair is related beyond chance, by Benjamini and Hochberg's procedure."""
        p_values, table = np.ones(self.scores.shape), self._default_table
        for j in np.flatnonzero((self.default_scores > 0).any(axis=0)):
            self.checkpoint()
            target = table.column(self.targets[j])
            n_rows = (
                len(table.rows(target, target))
                if table.options.keeps_missing
                else self.n_rows[:, j]
            )
            p_values[:, j] = luck_p_values(table, target, self.default_scores[:, j], n_rows)
        ascending = np.sort(p_values, axis=None)
        bounds = _FALSE_DISCOVERIES * np.arange(1, len(ascending) + 1) / self.n_pairs
        return p_values <= ascending[(ascending <= bounds) & (ascending < 1)].max(initial=-1)

    def checkpoint(self) -> None:
        if self._cancelled():
            raise ReviewCancelled

    def select(self, names: Sequence[Hashable], wanted: Callable[[Profile], Any]) -> Array:
        """The positions of the names whose column has values and is `wanted`."""
        return np.flatnonzero(
            [n in self.profiles and bool(wanted(self.profiles[n])) for n in names]
        )

    def rescored(self, table: Table, x: Array, y: Array) -> Array:
        """Like `scores`, under another table's options, for features `x` and targets `y` only."""
        scores = np.full(self.scores.shape, np.nan)
        features, targets = [self.features[i] for i in x], [self.targets[j] for j in y]
        for i, j, block in scored_blocks(table, features, targets, n_jobs=None):
            self.checkpoint()
            scores[x[i], y[j]] = block.ppscore
        return np.where(np.isnan(self.scores), np.nan, scores)

    def ranked(
        self, chosen: Array, strength: Array, explained: Collection[NamePair] = ()
    ) -> list[tuple[int, int]]:
        """The places where `chosen` is true, strongest first, apart from the `explained` pairs."""
        places = np.argwhere(chosen)[np.argsort(-strength[chosen], kind="stable")]
        return [(i, j) for i, j in places.tolist() if self.pair((i, j)) not in explained]

    def pair(self, place: tuple[int, int]) -> NamePair:
        return self.features[place[0]], self.targets[place[1]]

    def names(self, places: Sequence[tuple[int, int]]) -> list[NamePair]:
        return [self.pair(place) for place in places]

    def _profile(self, name: Hashable) -> Profile | None:
        self.checkpoint()
        column = self.table.column(name)
        bits, reach = self.table.complete(column, column)
        bits &= ~self.table.copies.bits(reach)
        if column.kind == "unsupported" or not bits:
            return None
        rows = self.table.sampling.rows(bits, reach, shuffled=False)
        try:
            coded = column.coded(rows).compact()
        except TypeError:  # lists or the like, which the scores already report
            return None
        return Profile(column, rows, coded.codes, coded.levels, np.bincount(coded.codes))
