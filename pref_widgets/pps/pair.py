"""A close look at one pair: its rows, predictions, folds and what chance would score."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.encoding import Coded, steps_per_second
from pref_widgets.pps.engine import score_block
from pref_widgets.pps.results import as_dicts
from pref_widgets.pps.rows import Rows
from pref_widgets.pps.sentences import Wording, model_sentence
from pref_widgets.pps.table import Table
from pref_widgets.pps.targets import Target, TargetMaker
from pref_widgets.pps.validation import Validator, mean_of_folds

_SHUFFLED_VALUES = 50_000
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Fit:
    result: dict[str, Any]
    rows: pd.DataFrame  # x, y and prediction, in table order and in the user's own units
    sentence: str


class Pair:
    def __init__(self, table: Table, x: Hashable, y: Hashable) -> None:
        table.check(x, "x")
        table.check(y, "y")
        self._table = table
        self._x, self._y = table.column(x), table.column(y)
        self._validator = Validator(table.options)

    @cached_property
    def _rows(self) -> Rows:
        return self._table.rows(self._x, self._y)

    @cached_property
    def result(self) -> dict[str, Any]:
        names = [self._x.name, self._y.name]
        scores = score_block(self._table.cheapest_for(self._x, self._y), names[:1], names[1:])
        return as_dicts(scores, names, np.array([0]), np.array([1]), self._table.options)[0]

    @property
    def is_fitted(self) -> bool:
        return self.result["metric"] is not None

    @cached_property
    def _target(self) -> Target:
        return self._make_target(holdout=True)

    @cached_property
    def _feature(self) -> Coded:
        return self._validator.prepare(self._x.coded(self._rows))

    @property
    def wording(self) -> Wording:
        if not self.is_fitted:
            return Wording()
        is_time = self._y.shown(self._rows.positions[:1]).dtype.kind in "mM"
        return Wording(self._target.baseline.guess, is_time)

    def fit(self) -> Fit:
        positions = self._rows.positions
        rows = pd.DataFrame({"x": self._x.shown(positions), "y": self._y.shown(positions)})
        rows["prediction"] = self._predictions(rows["y"]) if self.is_fitted else np.nan
        rows.index = pd.Index(self._table.sampling.row_numbers(positions))
        return Fit(self.result, rows.sort_index(), model_sentence(self.result, self.wording))

    def fold_scores(self) -> Array:
        """The model's score on each fold, in the units of its metric."""
        return self._validator.pairs([self._feature], [self._target])[0]

    def leads_over_chance(self, count: int) -> Iterator[float]:
        """How far the model beats each of `count` models that were given the feature shuffled."""
        generator = np.random.default_rng([self._table.options.random_seed or 0, count])
        feature, actual = self._feature, mean_of_folds(self.fold_scores())
        batch = max(1, _SHUFFLED_VALUES // len(self._target.truth))
        for done in range(0, count, batch):
            copies = np.tile(feature.codes, (min(batch, count - done), 1))
            shuffled = [replace(feature, codes=row) for row in generator.permuted(copies, axis=1)]
            scores = self._validator.pairs(shuffled, [self._target] * len(shuffled))
            gaps = actual - mean_of_folds(scores)
            gaps[np.abs(gaps) < _ROUNDING * actual] = 0
            yield from (gaps if self._target.n_classes else -gaps).tolist()

    def _make_target(self, holdout: bool) -> Target:
        target = TargetMaker(self._table, holdout).target(self._y, self._rows)
        assert isinstance(target, Target), "only a fitted pair has a target"
        return target

    def _predictions(self, y: pd.Series) -> Any:
        """What the learner predicts when it is fitted on all the rows."""
        target = self._make_target(holdout=False)
        predictions = self._validator.predictions(self._feature, target)
        if target.n_classes:
            return y.array.take(np.unique(target.truth, return_index=True)[1].take(predictions))
        # Predictions are distances from the median, so measure them from the row nearest to it.
        middle = np.abs(target.truth).argmin()
        shifts = predictions - target.truth[middle]
        if y.dtype.kind in "mM":
            steps = np.rint(shifts * steps_per_second(y.dt.unit)).astype(f"m8[{y.dt.unit}]")
            return y.iloc[middle] + pd.TimedeltaIndex(steps)
        return float(y.iloc[middle]) + shifts
