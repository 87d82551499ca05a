"""Scores as arrays, and their public form: ppscore's nine fields, then `n_rows` and `error`."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.cases import (
    CASE_NUMBER,
    CASE_REASONS,
    CASES,
    CLASSIFICATION,
    REGRESSION,
    SPECIAL_SCORES,
    VALID_CASES,
)
from pref_widgets.pps.options import Options

_FIXED_SCORES = np.array([SPECIAL_SCORES.get(case, (np.nan,) * 3) for case in CASES])
_REASONS = np.array([None if case in VALID_CASES else CASE_REASONS[case] for case in CASES])
_CASE_NAMES = pd.Index(CASES).array
_PER_PAIR = ("case", "model", "baseline", "n_rows", "error")

AUC, BRIER, F1 = "ROC AUC", "Brier score", "weighted F1"
MAE, RPS = "mean absolute error", "ranked probability score"


def metric_names(options: Options) -> tuple[str, str]:
    """For numbers, and for classes."""
    is_tree = options.learner == "tree"
    of_numbers, of_classes = (MAE, F1) if is_tree else (RPS, BRIER)
    return of_numbers, AUC if options.metric == "roc_auc" else of_classes


def normalise(model: Array, baseline: Array | float, perfect: Array | float) -> Array:
    """The share of the way from the baseline to a perfect score, and 0 below the baseline."""
    with np.errstate(divide="ignore", invalid="ignore"):
        share = 1 - (model - perfect) / np.subtract(baseline, perfect)
    return np.where((share > 0) & (baseline != perfect), share, 0.0)


@dataclass
class Scores:
    """One entry for each pair."""

    case: Array  # positions in CASES
    model: Array
    baseline: Array
    n_rows: Array
    error: Array  # the message of an unknown error
    perfect_class_score: float  # 0 where classes are scored by a loss, otherwise 1

    @classmethod
    def blank(cls, n: int, options: Options) -> "Scores":
        model, baseline = np.zeros((2, n))
        case, n_rows, error = np.zeros(n, np.int8), np.zeros(n, int), np.empty(n, object)
        return cls(case, model, baseline, n_rows, error, float(metric_names(options)[1] != BRIER))

    def put(self, places: Array, other: "Scores") -> None:
        for field in _PER_PAIR:
            getattr(self, field)[places] = getattr(other, field)

    def take(self, places: Array) -> "Scores":
        return replace(self, **{field: getattr(self, field)[places] for field in _PER_PAIR})

    @property
    def is_fitted(self) -> Array:
        return self.case <= CASE_NUMBER[CLASSIFICATION]

    @property
    def ppscore(self) -> Array:
        """NaN where the score is invalid."""
        perfect = np.where(self.case == CASE_NUMBER[REGRESSION], 0, self.perfect_class_score)
        fitted = normalise(self.model, self.baseline, perfect)
        return np.where(self.is_fitted, fitted, _FIXED_SCORES[self.case, 0])


def as_frame(
    scores: Scores, names: Sequence[Hashable], x: Array, y: Array, options: Options
) -> pd.DataFrame:
    """`x` and `y` are each pair's positions in `names`."""
    labels = name_index(names).array
    columns = {"x": labels.take(x), "y": labels.take(y), **_fields(scores, options)}
    columns["case"] = _CASE_NAMES.take(scores.case)
    index = pd.RangeIndex(len(x))
    for field, values in columns.items():
        if pd.api.types.is_object_dtype(values.dtype):  # or pandas would turn None into NaN
            columns[field] = pd.Series(values, index, dtype=object, copy=False)
    return pd.DataFrame(columns, index, copy=False)


def as_dicts(
    scores: Scores, names: Sequence[Hashable], x: Array, y: Array, options: Options
) -> list[dict[str, Any]]:
    columns = {"x": [names[i] for i in x], "y": [names[i] for i in y]}
    columns |= {field: values.tolist() for field, values in _fields(scores, options).items()}
    dicts = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for result in dicts:
        if not result["is_valid_score"]:
            result |= dict.fromkeys(
                ("ppscore", "baseline_score", "model_score"), options.invalid_score
            )
    return dicts


def name_index(names: Sequence[Hashable]) -> pd.Index:
    """Column names as they are: 1 does not become 1.0 beside 2.5, nor a tuple a level."""
    is_mixed = len({type(name) for name in names}) > 1 or any(name is math.nan for name in names)
    return pd.Index(names, dtype=object if is_mixed else None, tupleize_cols=False)


def numbered(names: Array) -> tuple[Array, list[Hashable]]:
    """As `factorize`, which would turn the name None into NaN."""
    numbers, _ = pd.factorize(names, use_na_sentinel=False)
    return numbers, names[np.unique(numbers, return_index=True)[1]].tolist()


@cache  # A tree equals only itself, and equal scores should make equal frames.
def _models(learner: str) -> tuple[object, object]:
    """For numbers, and for classes. ppscore reports the unfitted tree."""
    if learner != "tree":
        return learner, learner
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    return DecisionTreeRegressor(), DecisionTreeClassifier()


def _fields(scores: Scores, options: Options) -> dict[str, Any]:
    case, is_fitted = scores.case, scores.is_fitted
    is_valid = case < len(VALID_CASES)
    invalid_score = np.nan if options.invalid_score is None else options.invalid_score

    def or_invalid(values: Array) -> Array:
        if is_valid.all():
            return values
        if not isinstance(invalid_score, int | float | np.number):
            values = values.astype(object)
        filler = np.empty(1, values.dtype)
        filler[0] = invalid_score
        return np.where(is_valid, values, filler)

    def if_fitted(regression: object, classification: object) -> Array:
        return np.fromiter((regression, classification, None), object).take(np.minimum(case, 2))

    return {
        "ppscore": or_invalid(scores.ppscore),
        "case": np.array(CASES, object).take(case),
        "is_valid_score": is_valid,
        "metric": if_fitted(*metric_names(options)),
        "baseline_score": or_invalid(np.where(is_fitted, scores.baseline, _FIXED_SCORES[case, 1])),
        "model_score": or_invalid(np.where(is_fitted, scores.model, _FIXED_SCORES[case, 2])),
        "model": if_fitted(*_models(options.learner)),
        "n_rows": scores.n_rows,
        "error": np.where(scores.error.astype(bool), scores.error, _REASONS.take(case)),
    }
