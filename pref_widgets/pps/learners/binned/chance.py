"""How high a score can come out by luck."""

from collections.abc import Sequence

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Table
from pref_widgets.pps.learners.binned.bins import Feature, bin_feature
from pref_widgets.pps.learners.binned.outcomes import Outcome, OutcomeMaker

# An unrelated feature removes more than this many rows' worth of loss once in about 50 tries.
_LUCKY_ROWS = 4.0
_LUCKY_DEVIATIONS = 2.5
_LUCK = 0.02
_FEATURE_DEPTH = 3


def lucky_score(outcome: Outcome) -> float:
    """What an unrelated feature exceeds about once in 50 tries."""
    return _LUCKY_ROWS * outcome.noisiness / _n_tested(outcome)


def lucky_auc(outcome: Outcome) -> float:
    """The same for an AUC's lead over 0.5, from the variance of Mann and Whitney's statistic."""
    rare = 1 - outcome.sizes.max() / len(outcome.rows)
    return _LUCKY_DEVIATIONS / np.sqrt(12 * _n_tested(outcome) * rare * (1 - rare))


def _n_tested(outcome: Outcome) -> int:
    folds = outcome.folds
    return min(len(outcome.rows), int(np.count_nonzero(folds.parts < folds.scheme.n_folds)))


def luck_p_values(table: Table, target: Column, scores: Array, n_rows: Array | int) -> Array:
    """About how often an unrelated feature reaches each of a target's default scores.

    The held-out gain is in effect a log-likelihood ratio, so its tail is exponential.
    """
    outcome = OutcomeMaker(table, holdout=False).outcome(target, table.rows(target, target))
    assert isinstance(outcome, Outcome), "a target with a score above 0 has an outcome"
    surplus_rows = scores * n_rows / outcome.noisiness - _LUCKY_ROWS
    return np.where(scores > 0, _LUCK * np.exp(-np.maximum(surplus_rows, 0) / 2), 1)


def design_effects(
    groups: Column, features: Sequence[Feature], outcome: Outcome, rows: Array
) -> Array:
    """How many times fewer independent rows each pair has, by Moulton's formula."""
    group = groups.coded(outcome.rows).compact().codes
    sizes = np.bincount(group)
    of_target = _intraclass(outcome.bin, group, outcome.is_cumulative)
    of_features = [
        _intraclass(bin_feature(x.take(rows), len(rows), _FEATURE_DEPTH, 0).leaf, group, x.ordered)
        for x in features
    ]
    return 1 + (sizes @ sizes / len(group) - 1) * of_target * np.array(of_features)


def _intraclass(bins: Array, group: Array, ordered: bool) -> float:
    """How much more alike two rows are within a group than anywhere: from 0 to 1."""
    sizes, bins = np.bincount(group), bins.astype(np.intp)
    if ordered:
        total = bins.var() * len(bins)
        within = bins @ bins - (np.bincount(group, bins) ** 2 / sizes).sum()
    else:
        total = len(bins) - (np.bincount(bins) ** 2).sum() / len(bins)
        cells, counts = np.unique(bins * len(sizes) + group, return_counts=True)
        within = len(bins) - (counts**2 / sizes.take(cells % len(sizes))).sum()
    if total <= 0 or len(sizes) == len(bins):
        return 0.0
    return max(0.0, 1 - within / (len(bins) - len(sizes)) / (total / (len(bins) - 1)))
