"""A target column on one set of rows, ready to be predicted from any number of features."""

from dataclasses import dataclass

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Rows, Table
from pref_widgets.pps.learners.folds import FoldMaker, Folds
from pref_widgets.pps.learners.ledger import is_unsupported_target, special_target
from pref_widgets.pps.learners.tree import baselines
from pref_widgets.pps.learners.tree.baselines import Baseline


@dataclass(slots=True, eq=False)
class Target:
    truth: Array  # for each entry of the folds: its class, or its distance above the median
    n_classes: int  # 0 in a regression
    folds: Folds
    baseline: Baseline


class TargetMaker:
    """Without `holdout`, targets have a single fold that is trained and tested on every row."""

    def __init__(self, table: Table, holdout: bool = True) -> None:
        self._sampling = table.sampling
        self._options = table.options
        self._folds = FoldMaker(table, holdout)

    def target(self, column: Column, rows: Rows) -> Target | str:
        """The prepared target, or the case that makes a model pointless."""
        if column.kind == "numeric" and not self._is_ranked(column, rows):
            return self._numbers(column, rows)
        if is_unsupported_target(column):
            return "target_data_type_not_supported"
        classes = column.coded(rows).compact().codes
        sizes = np.bincount(classes)
        return special_target(column, len(sizes), len(rows)) or self._classes(classes, sizes, rows)

    def _is_ranked(self, column: Column, rows: Rows) -> bool:
        """AUC applies to two numbers as it does to two classes."""
        return self._options.metric == "roc_auc" and len(column.coded(rows).compact().levels) == 2

    def _numbers(self, column: Column, rows: Rows) -> Target | str:
        values = column.numbers(rows)
        # Centred, an offset costs no precision. Either middle value gives the median's error.
        half = len(values) // 2
        truth = values.copy()
        truth.partition(half)
        np.subtract(values, truth[half], out=truth)
        baseline = Baseline(baselines.mean_distance(truth), baselines.MEDIAN)
        if baseline.score == 0:
            return "target_is_constant"
        folds = self._folds.folds(rows, truth, None)
        truth = folds.spread(truth)
        if not self._options.shuffles:
            baseline = baselines.error_on_folds(truth, folds)
        return Target(truth, 0, folds, baseline)

    def _classes(self, classes: Array, sizes: Array, rows: Rows) -> Target:
        folds = self._folds.folds(rows, classes, sizes)
        classes = folds.spread(classes)
        if self._options.metric == "roc_auc":
            baseline = Baseline(0.5, baselines.AT_RANDOM)
        elif self._options.shuffles:
            baseline = baselines.overall_f1(classes, sizes, self._sampling.shuffle(len(classes)))
        else:
            baseline = baselines.f1_on_folds(classes, folds, self._sampling.shuffle(len(classes)))
        return Target(classes, len(sizes), folds, baseline)
