"""A target on one set of rows, as the events whose probabilities are forecast.

For labels an event is a class. For numbers it is lying at or below a quantile cut. The loss is a
weighted sum of squared errors over the events: the Brier score, or the ranked probability score.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array, run_starts
from pref_widgets.pps.columns import Coded, Column, Rows, Table
from pref_widgets.pps.learners.binned.bins import quantile_bins, runs_downward
from pref_widgets.pps.learners.folds import FoldMaker, Folds
from pref_widgets.pps.learners.ledger import is_unsupported_target, special_target

N_QUANTILES = 16
MOST_CLASSES = 32
_MOST_ROWS_IN_SINGLE_PRECISION = 10_000


@dataclass(eq=False)
class Outcome:
    rows: Rows
    folds: Folds
    bin: Array  # of each row
    sizes: Array  # of each bin
    ordered: bool
    has_rest: bool = False  # whether the last bin holds all the classes that have none of their own

    def shuffled(self, bins: Array) -> "Outcome":
        """With its `bin` in another order, which changes nothing that follows from `sizes`."""
        other = Outcome(self.rows, self.folds, bins, self.sizes, self.ordered, self.has_rest)
        other.weights, other.noisiness = self.weights, self.noisiness
        return other

    @property
    def is_cumulative(self) -> bool:
        """Two classes need only one event, like two numbers."""
        return self.ordered or len(self.sizes) == 2

    @property
    def dtype(self) -> type:
        """Single precision is faster, and keeps a score within 0.0001 on a sample's few rows."""
        return np.float32 if len(self.rows) <= _MOST_ROWS_IN_SINGLE_PRECISION else np.float64

    @cached_property
    def weights(self) -> Array:
        """Of each event. A cut counts for the share of rows in the two bins beside it."""
        if not self.is_cumulative:
            return np.full(len(self.sizes), 0.5)
        beside = self.sizes[:-1] + self.sizes[1:]
        return beside / beside.sum()

    @cached_property
    def noisiness(self) -> float:
        """The standard deviation of a chance gain, against that of two classes with the same loss.

        Several events average out. This is the root of the sum of their squared covariances, over
        the sum of their variances.
        """
        shares = self.sizes / self.sizes.sum()
        if self.is_cumulative:
            below = shares.cumsum()[:-1]
            covariance = np.minimum.outer(below, below) - np.outer(below, below)
        else:
            covariance = np.diag(shares) - np.outer(shares, shares)
        squares = self.weights @ covariance**2 @ self.weights
        return float(np.sqrt(squares) / (self.weights @ covariance.diagonal()))

    @cached_property
    def baselines(self) -> Array:
        """Each fold's loss without the feature, from the shares in its training rows."""
        scheme, n_bins = self.folds.scheme, len(self.sizes)
        bins = self.folds.spread(self.bin)
        counts = np.bincount(self.folds.parts * n_bins + bins, minlength=scheme.n_parts * n_bins)
        counts = counts.reshape(scheme.n_parts, n_bins).astype(float)
        tests = counts[: scheme.n_folds]
        losses = self._loss(scheme.training[: scheme.n_folds] @ counts, tests)
        if scheme.n_parts > scheme.n_folds and self.folds.last_known:
            recent = [self._best_of_recent(fold, tests[fold]) for fold in range(len(tests))]
            losses = np.minimum(losses, recent)
        return losses

    def _best_of_recent(self, fold: int, test: Array) -> float:
        """In a forecast of later rows, the feature must also beat the latest 1, 2, 4... rows."""
        train = self.folds.splits[fold][0]
        rows = train if self.folds.entries is None else self.folds.entries.take(train)
        newest_first = self.bin.take(np.sort(rows)[::-1])
        windows = [newest_first[: 1 << power] for power in range(len(rows).bit_length())]
        counts = np.array([np.bincount(window, minlength=len(test)) for window in windows])
        return float(self._loss(counts, test[None, :]).min())

    def _loss(self, known: Array, tested: Array) -> Array:
        """The mean loss of forecasting each row of counts in `tested` by that row of `known`."""
        forecast, truth = (
            (counts.cumsum(axis=1)[:, :-1] if self.is_cumulative else counts)
            / counts.sum(axis=1, keepdims=True)
            for counts in (known, tested)
        )
        return ((forecast - truth) ** 2 + truth * (1 - truth)) @ self.weights


class OutcomeMaker:
    """Without `holdout`, there is a single fold that is trained and tested on every row.

    With `named_classes`, the commonest classes each keep a bin, and the last bin holds the rest.
    """

    def __init__(
        self,
        table: Table,
        holdout: bool = True,
        named_classes: bool = False,
        n_quantiles: int = N_QUANTILES,
    ) -> None:
        self._folds = FoldMaker(table, holdout)
        self._named_classes = named_classes or table.options.metric == "roc_auc"
        self._n_quantiles = n_quantiles

    def outcome(self, column: Column, rows: Rows) -> Outcome | str:
        """The prepared target, or the case that makes a model pointless."""
        if is_unsupported_target(column):
            return "target_data_type_not_supported"
        coded = column.coded(rows)
        sizes = np.bincount(coded.codes)
        n_values = int(np.count_nonzero(sizes))
        if case := special_target(column, n_values, len(rows)):
            return case
        if coded.ordered and n_values > 2:
            return self._numbers(coded, sizes, rows)
        # Numbered as they appear, classes are treated alike however they are spelt.
        classes = pd.factorize(coded.codes)[0]
        folds = self._folds.folds(rows, classes, None)
        bins = classes if n_values <= MOST_CLASSES else self._pooled(classes)
        has_rest = self._named_classes and n_values > MOST_CLASSES
        return Outcome(rows, folds, bins, np.bincount(bins), False, has_rest)

    def _numbers(self, coded: Coded, sizes: Array, rows: Rows) -> Outcome:
        codes = coded.codes
        if runs_downward(codes, len(sizes)):
            codes, sizes = len(sizes) - 1 - codes, sizes[::-1]
        used = np.flatnonzero(sizes)
        bin_of_code = np.zeros(len(sizes), np.intp)
        is_new = run_starts(quantile_bins(sizes.take(used), self._n_quantiles))
        bin_of_code[used] = is_new.cumsum() - 1
        bins = bin_of_code.take(codes)
        bin_sizes = np.add.reduceat(sizes.take(used), np.flatnonzero(is_new))
        # Values that repeat are each spread over the folds, so that training has seen them.
        by_value = self._folds.is_dealt and 2 * len(used) <= len(rows)
        folds = self._folds.folds(rows, codes if by_value else bins, None)
        return Outcome(rows, folds, bins, bin_sizes, ordered=True)

    def _pooled(self, classes: Array) -> Array:
        """Classes put together at random keep their Brier skill, in expectation."""
        sizes = np.bincount(classes)
        by_size = np.lexsort((pd.util.hash_array(np.arange(len(sizes))), -sizes))
        rank = by_size.argsort()
        if self._named_classes:
            return np.minimum(rank, MOST_CLASSES - 1).take(classes)
        return (rank % MOST_CLASSES).take(classes)
