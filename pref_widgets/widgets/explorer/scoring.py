"""The scores of one table under one set of options, kept so that no pair is scored twice."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.charts.pps import column_order
from pref_widgets.pps import Scorer, matrix


@dataclass(frozen=True)
class Scope:
    """Every pair among `names`, or each of them against `target`."""

    names: tuple[Hashable, ...]
    target: Hashable | None

    @property
    def features(self) -> list[Hashable]:
        return [name for name in self.names if self.target is None or name not in (self.target,)]

    @property
    def targets(self) -> list[Hashable]:
        return list(self.names) if self.target is None else [self.target]

    def __len__(self) -> int:
        return len(self.features) * len(self.targets)

    def among(self, names: list[Hashable]) -> "Scope":
        """Those whose columns another table has too."""
        shared = set(names)
        usable = self.target is None or self.target in shared
        return Scope(tuple(name for name in self.names if usable and name in shared), self.target)

    def locate(self, scores: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows of `scores` that are among these pairs, and their feature and target numbers."""
        x, y = _positions(scores["x"], self.features), _positions(scores["y"], self.targets)
        rows = np.flatnonzero((x >= 0) & (y >= 0))
        return rows, x[rows], y[rows]

    def orders(self, scores: pd.DataFrame, *orders: str) -> dict[str, list[int]]:
        """A matrix's columns in each of these orders, as positions in `names`."""
        position = {name: at for at, name in enumerate(self.names)}
        wanted = orders if self.target is None else ()
        return {order: [position[name] for name in column_order(scores, order)] for order in wanted}

    def attach(self, scores: pd.DataFrame, extra: pd.DataFrame, field: str) -> np.ndarray:
        """For each row of `scores`, that pair's `field` in `extra`, or NaN."""
        grid = np.full((len(self.features), len(self.targets)), np.nan)
        rows, x, y = self.locate(extra)
        grid[x, y] = extra[field].iloc[rows].to_numpy(float)
        return grid[self.locate(scores)[1:]]


def no_scores() -> pd.DataFrame:
    return matrix(pd.DataFrame())


class Scoring:
    def __init__(self, table: Any, options: dict[str, Any]) -> None:
        self.table, self.options = table, options
        self.scorer = Scorer(table, **options)
        self._blocks: list[pd.DataFrame] = []

    def has_options(self, options: dict[str, Any]) -> bool:
        # By their text, since scikit-learn's splitters are equal only to themselves.
        return repr(options) == repr(self.options)

    @property
    def settled_options(self) -> dict[str, Any]:
        """With the seed that was drawn in place of a blank one, so that they give these scores."""
        drawn = {"random_seed": self.scorer.options.random_seed}
        return self.options | drawn if "random_seed" in self.options else self.options

    def known(self, pairs: Scope) -> pd.DataFrame:
        """The pairs scored so far, in the order of `pps.matrix` or of `pps.predictors`."""
        blocks = list(self._blocks)
        if not blocks:
            return no_scores()
        scores = pd.concat(blocks, ignore_index=True)
        rows, x, y = pairs.locate(scores)
        # A cancelled job can finish a block that its successor scores again.
        first = np.unique(x * len(pairs.targets) + y, return_index=True)[1]
        scores = scores.iloc[rows[first]]
        if pairs.target is not None:
            scores = scores.sort_values("ppscore", ascending=False, kind="stable", key=_numbers)
        return scores.reset_index(drop=True)

    def complete(self, pairs: Scope, n_jobs: int | None, report: Callable[[None], None]) -> None:
        """Score what is not yet known, and report after each block."""
        features, targets = pairs.features, pairs.targets
        lacking = np.ones((len(features), len(targets)), bool)
        lacking[pairs.locate(self.known(pairs))[1:]] = False
        lack_alike: dict[bytes, list[int]] = {}
        for feature in np.flatnonzero(lacking.any(axis=1)).tolist():
            lack_alike.setdefault(lacking[feature].tobytes(), []).append(feature)
        for group in lack_alike.values():
            wanted = [targets[at] for at in np.flatnonzero(lacking[group[0]])]
            for block in self.scorer.blocks([features[at] for at in group], wanted, n_jobs=n_jobs):
                self._blocks.append(block)
                report(None)


def _positions(column: pd.Series, names: list[Hashable]) -> np.ndarray:
    position = {name: at for at, name in enumerate(names)}
    return np.array([position.get(name, -1) for name in column.tolist()], dtype=int)


def _numbers(scores: pd.Series) -> pd.Series:
    return pd.to_numeric(scores, errors="coerce")
