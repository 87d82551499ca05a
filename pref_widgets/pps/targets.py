"""A target column on one set of rows, ready to be predicted from any number of features."""

from dataclasses import dataclass

import numpy as np

from pref_widgets.pps import baselines
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.baselines import Baseline
from pref_widgets.pps.binned import rank_forms
from pref_widgets.pps.columns import Column
from pref_widgets.pps.folds import FoldMaker, Folds
from pref_widgets.pps.rows import Rows
from pref_widgets.pps.table import Table


@dataclass(slots=True, eq=False)
class Target:
    truth: Array  # for each entry of the folds: its class, or its distance above the median
    n_classes: int  # 0 in a regression
    folds: Folds
    baseline: Baseline
    forms: tuple[Array, ...] = ()  # what else the learner needs to know of a numeric target


class TargetMaker:
    """Without `holdout`, targets have a single fold that is trained and tested on every row."""

    def __init__(self, table: Table, holdout: bool = True) -> None:
        self._sampling = table.sampling
        self._options = table.options
        self._folds = FoldMaker(table, holdout)

    def target(self, column: Column, rows: Rows) -> Target | str:
        """The prepared target, or the case that makes a model pointless."""
        if column.kind == "numeric":
            return self._numbers(column, rows)
        is_period = column.kind == "datetime" and column.source.dtype.startswith("period")
        if column.kind == "unsupported" or is_period:  # as in ppscore
            return "target_data_type_not_supported"
        classes = column.coded(rows).compact().codes
        sizes = np.bincount(classes)
        if len(sizes) == 1:
            return "target_is_constant"
        if column.kind == "datetime":
            return "target_is_datetime"
        if len(sizes) == len(rows):
            return "target_is_id"
        return self._classes(classes, sizes, rows)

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
        if self._options.learner == "binned":
            forms = rank_forms(truth, folds.spread(column.coded(rows).codes), folds)
            return Target(truth, 0, folds, baseline, forms)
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
