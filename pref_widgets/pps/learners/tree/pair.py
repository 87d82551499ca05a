"""One pair under the tree: its folds and its predictions."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Rows, Table, steps_per_second
from pref_widgets.pps.learners.learner import Performance
from pref_widgets.pps.learners.tree.targets import Target, TargetMaker
from pref_widgets.pps.learners.tree.validation import Validator
from pref_widgets.pps.results import normalise


class TreePair:
    def __init__(
        self, table: Table, x: Column, y: Column, rows: Rows, result: dict[str, Any]
    ) -> None:
        self._table, self._y, self._rows, self._result = table, y, rows, result
        self._feature = x.coded(rows)
        self._validator = Validator(table.options)

    def fold_scores(self) -> Array:
        folds = self._validator.pairs([self._feature], [self._held_out])[0]
        perfect = float(self._held_out.n_classes > 0)
        return np.where(
            np.isnan(folds), np.nan, normalise(folds, self._held_out.baseline.score, perfect)
        )

    def performance(self) -> Performance:
        metric, model = self._result["metric"], self._result["model_score"]
        return Performance(metric, model, *self._held_out.baseline)

    def predictions(self, y: pd.Series) -> dict[str, Any]:
        target = self._target(holdout=False)
        predictions = self._validator.predictions(self._feature, target)
        if target.n_classes:
            examples = np.unique(target.truth, return_index=True)[1]
            return {"prediction": y.array.take(examples.take(predictions))}
        # Predictions are distances from the median, so measure them from the row nearest to it.
        middle = np.abs(target.truth).argmin()
        shifts = predictions - target.truth[middle]
        if y.dtype.kind in "mM":
            steps = np.rint(shifts * steps_per_second(y.dt.unit)).astype(f"m8[{y.dt.unit}]")
            return {"prediction": y.iloc[middle] + pd.TimedeltaIndex(steps)}
        return {"prediction": float(y.iloc[middle]) + shifts}

    def rates(self, y: pd.Series) -> None:
        """A fully grown tree's probabilities are its training rows, and say nothing more."""

    @cached_property
    def _held_out(self) -> Target:
        return self._target(holdout=True)

    def _target(self, holdout: bool) -> Target:
        target = TargetMaker(self._table, holdout).target(self._y, self._rows)
        assert isinstance(target, Target), "only a fitted pair has a target"
        return target
