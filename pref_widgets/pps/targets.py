"""A target column on one set of rows, with its folds and the naive score to beat."""

from dataclasses import dataclass, field

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column
from pref_widgets.pps.folds import FoldMaker, Folds
from pref_widgets.pps.rows import Rows
from pref_widgets.pps.table import Table


@dataclass(slots=True, eq=False)
class Target:
    truth: Array  # for each entry of the folds: its class, or its distance above the median
    n_classes: int  # 0 in a regression
    folds: Folds
    baseline: float
    naive: str  # what the baseline does, as in "always guessing ..."
    derived: dict[str, tuple[Array, ...]] = field(default_factory=dict)  # a learner's own cache


class TargetMaker:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._options = table.options
        self._folds = FoldMaker(table)

    def target(self, column: Column, rows: Rows) -> Target | str:
        """The prepared target, or the case that makes a model pointless."""
        if column.kind == "numeric":
            return self._numbers(column.numbers(rows), rows)
        if column.kind == "unsupported":
            return "target_data_type_not_supported"
        coded = column.coded(rows)
        classes = coded.compact().codes
        sizes = np.bincount(classes)
        if len(sizes) == 1:
            return "target_is_constant"
        if column.kind == "datetime":
            return "target_is_datetime"
        if len(sizes) == len(rows):
            return "target_is_id"
        return self._classes(classes, sizes, rows)

    def _numbers(self, values: Array, rows: Rows) -> Target | str:
        truth = values - middle(values)  # so that an offset costs no precision
        baseline = float(np.abs(truth).sum()) / len(truth)
        if baseline == 0:
            return "target_is_constant"
        folds = self._folds.folds(rows, truth, None)
        truth, naive = folds.spread(truth), "the median"
        if not self._options.shuffles:
            baseline, naive = _naive_error(truth, folds)
        return Target(truth, 0, folds, baseline, naive)

    def _classes(self, classes: Array, sizes: Array, rows: Rows) -> Target:
        folds = self._folds.folds(rows, classes, sizes)
        classes = folds.spread(classes)
        shuffled = classes.take(self._table.sampling.shuffle(len(classes)))
        if self._options.metric == "roc_auc":
            baseline, naive = 0.5, "at random"
        elif self._options.shuffles:
            # ppscore shuffles the sample once more with the same seed: the very order of `rows`.
            original = np.empty_like(classes)
            original[self._table.sampling.shuffle(len(classes))] = classes
            baseline, naive = max(
                (_constant_f1(sizes.max(), len(classes)), "the most common class"),
                (np.count_nonzero(original == classes) / len(classes), "at random"),
            )
        else:
            baseline, naive = _naive_f1(classes, shuffled, folds)
        return Target(classes, len(sizes), folds, float(baseline), naive)


def middle(values: Array) -> float:
    """The upper median. Its absolute errors add up to the same as the median's."""
    half = len(values) // 2
    return np.partition(values, half)[half]


def _constant_f1(hits: int, n_rows: int) -> float:
    """The weighted F1 of always guessing a class that `hits` of the rows belong to."""
    return hits / n_rows * 2 * hits / (hits + n_rows)


def _last_known(splits: list[tuple[Array, Array]], folds: Folds) -> list[int]:
    """Each fold's latest training entry, if every fold looks forward in time."""
    row = folds.spread(
        np.arange(len(folds.parts) if folds.entries is None else folds.entries.max() + 1)
    )
    if all(row[train].max() < row[test].min() for train, test in splits):
        return [train[row[train].argmax()] for train, _ in splits]
    return []


def _naive_error(truth: Array, folds: Folds) -> tuple[float, str]:
    """The better of the training median and, for a forecast, the last value known."""
    splits = list(folds.splits())
    guesses = {"the median": [_median(truth.take(train)) for train, _ in splits]}
    if latest := _last_known(splits, folds):
        guesses["the last known value"] = list(truth[latest])
    tests = [truth.take(test) for _, test in splits]
    return min(
        (
            sum(float(np.abs(test - guess).sum()) / len(test) for test, guess in zip(tests, each))
            / len(tests),
            naive,
        )
        for naive, each in guesses.items()
    )


def _median(values: Array) -> float:
    half = len(values) // 2
    values = np.partition(values, half)
    return values[half] if len(values) % 2 else (values[:half].max() + values[half]) / 2


def _naive_f1(classes: Array, shuffled: Array, folds: Folds) -> tuple[float, str]:
    """The best of the most common training class, chance and the last class known."""
    splits = list(folds.splits())
    common = [np.bincount(classes.take(train)).argmax() for train, _ in splits]
    guesses = {"the most common class": common}
    if latest := _last_known(splits, folds):
        guesses["the last known class"] = list(classes[latest])
    tests = [classes.take(test) for _, test in splits]
    scores = {
        naive: [
            _constant_f1(np.count_nonzero(test == guess), len(test))
            for test, guess in zip(tests, each)
        ]
        for naive, each in guesses.items()
    }
    scores["at random"] = [
        weighted_f1(classes.take(test), shuffled.take(test)) for _, test in splits
    ]
    return max((sum(each) / len(each), naive) for naive, each in scores.items())


def weighted_f1(truth: Array, guesses: Array) -> float:
    n_classes = max(truth.max(), guesses.max()) + 1
    support = np.bincount(truth, minlength=n_classes)
    hits = np.bincount(truth, truth == guesses, n_classes)
    both = np.maximum(support + np.bincount(guesses, minlength=n_classes), 1)
    return float((support * 2 * hits / both).sum()) / len(truth)
