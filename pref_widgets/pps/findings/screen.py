"""The scores under review, and the further evidence that checks can ask for."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.blocks import scored_blocks
from pref_widgets.pps.columns import Column
from pref_widgets.pps.findings.finding import NamePair
from pref_widgets.pps.results import numbered
from pref_widgets.pps.rows import Rows
from pref_widgets.pps.table import Table


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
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

    def checkpoint(self) -> None:
        if self._cancelled():
            raise Cancelled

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

    def ranked(self, chosen: Array, strength: Array) -> list[tuple[int, int]]:
        """The places where `chosen` is true, strongest first."""
        places = np.argwhere(chosen)[np.argsort(-strength[chosen], kind="stable")]
        return [(i, j) for i, j in places.tolist()]

    def pair(self, place: tuple[int, int]) -> NamePair:
        return self.features[place[0]], self.targets[place[1]]

    def names(self, places: Sequence[tuple[int, int]]) -> list[NamePair]:
        return [self.pair(place) for place in places]

    def _profile(self, name: Hashable) -> Profile | None:
        self.checkpoint()
        column = self.table.column(name)
        bits, reach = self.table.complete(column, column)
        if column.kind == "unsupported" or not bits:
            return None
        rows = self.table.sampling.rows(bits, reach, shuffled=False)
        try:
            coded = column.coded(rows).compact()
        except TypeError:  # lists or the like, which the scores already report
            return None
        return Profile(column, rows, coded.codes, coded.levels, np.bincount(coded.codes))
