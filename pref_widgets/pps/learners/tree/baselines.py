"""The naive score that a model has to beat, and the words for what the naive model guesses."""

from typing import NamedTuple

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.learners.folds import Folds

MEDIAN = "the median"
AT_RANDOM = "at random"
_MOST_COMMON = "the most common class"


class Baseline(NamedTuple):
    score: float
    guess: str  # completes "for guessing ..."


def _median(values: Array) -> float:
    half = len(values) // 2
    values = np.partition(values, half)
    return values[half] if len(values) % 2 else values[:half].max() / 2 + values[half] / 2


def mean_distance(values: Array) -> float:
    return float(np.add.reduce(np.abs(values))) / len(values)


def overall_f1(classes: Array, sizes: Array, shuffle: Array) -> Baseline:
    """ppscore's baseline. Its random guesses are the sample shuffled: `classes` in their order."""
    unshuffled = np.empty_like(classes)
    unshuffled[shuffle] = classes
    # Guesses with the true class sizes have a weighted F1 equal to their accuracy.
    accuracy = int(np.count_nonzero(unshuffled == classes)) / len(classes)
    common = _constant_f1(int(sizes.max()), len(classes))
    return max(Baseline(common, _MOST_COMMON), Baseline(accuracy, AT_RANDOM))


def error_on_folds(truth: Array, folds: Folds) -> Baseline:
    """The better of the training median and, in a forecast, the last value known."""
    guesses = {MEDIAN: [_median(truth[train]) for train, _ in folds.splits]}
    if folds.last_known:
        guesses["the last known value"] = list(truth[folds.last_known])
    tests = [truth[test] for _, test in folds.splits]
    return min(
        _averaged([mean_distance(t - value) for t, value in zip(tests, each, strict=True)], guess)
        for guess, each in guesses.items()
    )


def f1_on_folds(classes: Array, folds: Folds, shuffle: Array) -> Baseline:
    """The best of the most common training class, chance and, in a forecast, the last class."""
    guesses = {_MOST_COMMON: [np.bincount(classes[train]).argmax() for train, _ in folds.splits]}
    if folds.last_known:
        guesses["the last known class"] = list(classes[folds.last_known])
    tests = [classes[test] for _, test in folds.splits]
    scores = {
        guess: [
            _constant_f1(int(np.count_nonzero(test == label)), len(test))
            for test, label in zip(tests, each, strict=True)
        ]
        for guess, each in guesses.items()
    }
    shuffled = classes.take(shuffle)
    scores[AT_RANDOM] = [_f1(classes[test], shuffled[test]) for _, test in folds.splits]
    return max(_averaged(each, guess) for guess, each in scores.items())


def _averaged(fold_scores: list[float], guess: str) -> Baseline:
    return Baseline(sum(fold_scores) / len(fold_scores), guess)


def _constant_f1(hits: int, n_rows: int) -> float:
    """The weighted F1 of always guessing a class that `hits` of the rows belong to."""
    return hits / n_rows * 2 * hits / (hits + n_rows)


def _f1(truth: Array, guesses: Array) -> float:
    n_classes = max(truth.max(), guesses.max()) + 1
    support = np.bincount(truth, minlength=n_classes)
    hits = np.bincount(truth, truth == guesses, n_classes)
    both = np.maximum(support + np.bincount(guesses, minlength=n_classes), 1)
    return float((support * 2 * hits / both).sum()) / len(truth)
