"""What every learner does with a block of pairs: record each one's score, case or error."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.cases import CASE_NUMBER, CLASSIFICATION, REGRESSION, UNKNOWN_ERROR
from pref_widgets.pps.columns import Coded, Column, Rows, Table
from pref_widgets.pps.results import Scores

_Result = TypeVar("_Result")
NoModel: TypeAlias = str | Exception  # a special case, or what went wrong


class Ledger:
    """A pair's *place* counts through the targets of one feature after another."""

    def __init__(
        self, table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]
    ) -> None:
        self.features = [table.column(name) for name in features]
        self.targets = [table.column(name) for name in targets]
        self.scores = Scores.blank(len(features) * len(targets), table.options)
        self._catch_errors = table.options.catch_errors

    def record(self, places: Array, is_regression: bool, model: Array, baseline: Array) -> None:
        self.scores.case[places] = CASE_NUMBER[REGRESSION if is_regression else CLASSIFICATION]
        self.scores.model[places] = model
        self.scores.baseline[places] = baseline
        for place in places[~np.isfinite(model)]:
            error = ValueError(
                "The target's values are too large to add up."
                if is_regression
                else "AUC needs two classes in a test fold, and no fold has them."
            )
            if not self._catch_errors:
                raise error
            self.settle(place, error)

    def settle(self, places: int | Array, reason: NoModel) -> None:
        self.scores.error[places] = str(reason) if isinstance(reason, Exception) else None
        self.scores.case[places] = CASE_NUMBER[reason if isinstance(reason, str) else UNKNOWN_ERROR]

    def attempt(
        self, prepare: Callable[[Column, Rows], _Result], column: Column, rows: Rows
    ) -> _Result | Exception:
        return attempt(prepare, column, rows, self._catch_errors)


def attempt(
    prepare: Callable[[Column, Rows], _Result], column: Column, rows: Rows, catch_errors: bool
) -> _Result | Exception:
    try:
        return prepare(column, rows)
    except Exception as error:
        if not catch_errors:
            error.add_note(f"This happened in the column {column.name!r}.")
            raise
        return ValueError(f"Column {column.name!r}: {error}")


def coded_feature(column: Column, rows: Rows) -> Coded:
    if column.kind == "unsupported":
        raise TypeError(f"The data type {column.source.dtype} is not supported as a feature.")
    return column.coded(rows)


def is_id(feature: Coded) -> bool:
    """Whether it holds labels, none of which repeats."""
    could_be = not feature.ordered and len(feature.levels) >= len(feature.codes)
    return bool(could_be and np.bincount(feature.codes).max() == 1)


def is_unsupported_target(column: Column) -> bool:
    is_period = column.kind == "datetime" and column.source.dtype.startswith("period")
    return column.kind == "unsupported" or is_period  # as in ppscore


def special_target(column: Column, n_values: int, n_rows: int) -> str | None:
    """The case that makes a model pointless for a target with this many distinct values."""
    if n_values == 1:
        return "target_is_constant"
    if column.kind == "datetime":
        return "target_is_datetime"
    return "target_is_id" if column.kind == "categorical" and n_values == n_rows else None


def mean_of_folds(fold_scores: Array) -> Array:
    """The mean over the last axis, leaving out folds that have no score."""
    fold_scores = np.ascontiguousarray(fold_scores)
    is_scored = ~np.isnan(fold_scores)
    with np.errstate(invalid="ignore"):
        return np.where(is_scored, fold_scores, 0).sum(axis=-1) / is_scored.sum(axis=-1)
