"""One pair under the default learner: its folds, its forecast, and that in familiar terms."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Rows, Table
from pref_widgets.pps.learners.binned.auc import fold_aucs
from pref_widgets.pps.learners.binned.forecast import Forecast
from pref_widgets.pps.learners.binned.outcomes import Outcome, OutcomeMaker
from pref_widgets.pps.learners.binned.refinement import Refinement
from pref_widgets.pps.learners.learner import Performance
from pref_widgets.pps.learners.ledger import mean_of_folds
from pref_widgets.pps.results import AUC, MAE, normalise

# A quantile in the target's own units needs finer cuts than a score does.
_N_QUANTILES = 64
_NO_GAIN = 0.995
_QUANTILES = {"lower": 0.1, "prediction": 0.5, "upper": 0.9}


class _Fitted(NamedTuple):
    outcome: Outcome
    forecast: Forecast
    leaf: Array  # of each row


class BinnedPair:
    def __init__(
        self, table: Table, x: Column, y: Column, rows: Rows, result: dict[str, Any]
    ) -> None:
        self._table, self._x, self._y, self._rows, self._result = table, x, y, rows, result

    def fold_scores(self) -> Array:
        outcome, forecast, _ = self._fit(OutcomeMaker(self._table))
        if self._result["metric"] == AUC:
            aucs = fold_aucs(forecast)[0, 0]
            return np.where(np.isnan(aucs), np.nan, normalise(aucs, 0.5, 1))
        gains = np.maximum(outcome.baselines - forecast.losses()[0, 0], 0)
        return gains / max(outcome.baselines.mean(), np.finfo(float).tiny)

    def performance(self) -> Performance:
        familiar, result = self._familiar_performance(), self._result
        # A fold with one class has no AUC, and the median of a mostly zero amount never moves.
        is_silent = familiar.metric == MAE and familiar.model >= _NO_GAIN * familiar.baseline
        if np.isnan(familiar.model) or is_silent:
            scores = result["model_score"], result["baseline_score"]
            return Performance(result["metric"], *scores, "without it")
        return familiar

    def _familiar_performance(self) -> Performance:
        outcome, forecast, leaf = self._fit(self._maker(holdout=True))
        if not outcome.ordered:
            return Performance(
                AUC, float(mean_of_folds(fold_aucs(forecast))[0, 0]), 0.5, "at random"
            )
        values, folds = self._y.numbers(self._rows), outcome.folds
        ascending = values.take(self._lined_up(outcome))
        values, leaf, probabilities = (
            folds.spread(values),
            folds.spread(leaf),
            forecast.probabilities(),
        )
        errors = []
        for fold, (train, test) in enumerate(folds.splits):
            medians = ascending.take(_ranks(outcome, probabilities[:, :, fold], 0.5))
            guesses = medians.take(leaf[test]), np.median(values[train])
            errors.append([np.abs(values[test] - guess).mean() for guess in guesses])
        model, baseline = np.mean(errors, axis=0).tolist()
        return Performance(MAE, model, baseline, "the median")

    def predictions(self, y: pd.Series) -> dict[str, Any]:
        outcome, _, leaf = self._whole
        if not outcome.ordered:
            return {"prediction": y.array.take(self._likeliest().take(leaf))}
        order = self._lined_up(outcome)
        values = self._y.numbers(self._rows)
        rises = values[order[0]] < values[order[-1]]
        ranks = {
            name: _ranks(outcome, self._probabilities, level if rises else 1 - level)
            for name, level in _QUANTILES.items()
        }
        return {name: y.array.take(order.take(at).take(leaf)) for name, at in ranks.items()}

    def rates(self, y: pd.Series) -> pd.DataFrame | None:
        outcome, _, leaf = self._whole
        if outcome.ordered:
            return None
        examples = np.unique(outcome.bin, return_index=True)[1][
            : len(outcome.sizes) - outcome.has_rest
        ]
        classes = pd.Index(y.array.take(examples), tupleize_cols=False)
        return pd.DataFrame(self._probabilities[leaf, : len(classes)], columns=classes)

    @cached_property
    def _whole(self) -> _Fitted:
        return self._fit(self._maker(holdout=False))

    @cached_property
    def _probabilities(self) -> Array:
        """Leaves by cuts, or by classes. A pair that scores 0 has the naive forecast."""
        outcome, forecast, _ = self._whole
        events = forecast.probabilities()[:, :, 0]
        if self._result["ppscore"] == 0:
            events[:] = forecast.panel.events[:-1] @ outcome.sizes / len(outcome.rows)
        is_two_classes = outcome.is_cumulative and not outcome.ordered
        return np.hstack([events, 1 - events]) if is_two_classes else events

    def _likeliest(self) -> Array:
        """For each leaf, a row of its likeliest class."""
        outcome, _, leaf = self._whole
        examples = np.unique(outcome.bin, return_index=True)[1]
        if not outcome.has_rest:
            return examples.take(self._probabilities.argmax(axis=1))
        # The classes of the last bin share its probability as they share its rows in that leaf.
        rest = np.flatnonzero(outcome.bin == len(examples) - 1)
        classes = self._y.coded(self._rows).codes.take(rest)
        pairs = leaf.take(rest) * (classes.max() + 1) + classes
        _, first, counts = np.unique(pairs, return_index=True, return_counts=True)
        commonest_last = rest.take(first.take(counts.argsort(kind="stable")))
        candidates = np.tile(examples, (len(self._probabilities), 1))
        shares = np.zeros(len(candidates))
        for row, count in zip(commonest_last.tolist(), np.sort(counts).tolist(), strict=True):
            candidates[leaf[row], -1], shares[leaf[row]] = row, count
        shares /= np.maximum(np.bincount(leaf.take(rest), minlength=len(shares)), 1)
        odds = np.column_stack([self._probabilities[:, :-1], self._probabilities[:, -1] * shares])
        return candidates[np.arange(len(odds)), odds.argmax(axis=1)]

    def _lined_up(self, outcome: Outcome) -> Array:
        """The rows by value, in the direction in which the outcome's bins run."""
        order = self._y.coded(self._rows).codes.argsort(kind="stable")
        return order if outcome.bin[order[0]] == 0 else order[::-1]

    def _maker(self, holdout: bool) -> OutcomeMaker:
        return OutcomeMaker(self._table, holdout, named_classes=True, n_quantiles=_N_QUANTILES)

    def _fit(self, maker: OutcomeMaker) -> _Fitted:
        outcome = maker.outcome(self._y, self._rows)
        assert isinstance(outcome, Outcome), "only a fitted pair has an outcome"
        refinement = Refinement(self._table, [outcome])
        feature = refinement.feature(self._x, refinement.rows)
        *_, (_, _, forecast) = refinement.batches([feature], np.ones((1, 1), bool))
        leaf = forecast.hierarchy.features[0].leaf.take(forecast.panel.rows_of[0]).astype(np.intp)
        return _Fitted(outcome, forecast, leaf)


def _ranks(outcome: Outcome, at_or_below: Array, level: float) -> Array:
    """Each leaf's forecast quantile, as a rank among the rows, from its probability at each cut."""
    cdf = np.pad(at_or_below, ((0, 0), (1, 1)), constant_values=((0, 0), (0, 1)))
    leaves, bins = np.arange(len(cdf)), np.count_nonzero(cdf < level, axis=1) - 1
    low, high = cdf[leaves, bins], cdf[leaves, bins + 1]
    within = (level - low) / np.maximum(high - low, np.finfo(float).eps) * outcome.sizes.take(bins)
    first = outcome.sizes.cumsum() - outcome.sizes
    return first.take(bins) + np.clip(within.astype(np.intp), 0, outcome.sizes.take(bins) - 1)
