"""Whether two columns are related at all, whatever a learner makes of them."""

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Rows, Table
from pref_widgets.pps.learners.binned.bins import Feature, bin_feature
from pref_widgets.pps.learners.binned.forecast import Forecast, Panel
from pref_widgets.pps.learners.binned.hierarchy import Hierarchy
from pref_widgets.pps.learners.binned.outcomes import Outcome, OutcomeMaker
from pref_widgets.pps.learners.binned.refinement import FINE, most_repeating

N_SHUFFLES = 199
_VALUES_AT_ONCE = 300_000
_ROUNDING = 1e-9


def dependence_p_value(table: Table, x: Column, y: Column, rows: Rows) -> float:
    """A permutation test of the strongest of several signs: a trend, and bins of each width."""
    outcome = OutcomeMaker(table, holdout=False).outcome(y, rows)
    assert isinstance(outcome, Outcome), "only a fitted pair is tested"
    n_rows, coded = len(rows), x.coded(rows)
    feature = Feature.of(coded, n_rows)
    bins = bin_feature(feature, n_rows, FINE, most_repeating(n_rows))
    hierarchy = Hierarchy([bins], FINE)
    if not hierarchy.levels:
        return 1.0
    ranks = np.zeros(n_rows)
    if coded.ordered and outcome.is_cumulative:
        is_present = feature.codes < feature.n_values
        ranks[is_present] = coded.ranks()[is_present] - np.count_nonzero(is_present) / 2

    generator = np.random.default_rng(table.options.random_seed)
    groups = table.groups.coded(rows).compact().codes if table.groups else None
    step = max(1, _VALUES_AT_ONCE // (n_rows + hierarchy.n_nodes * len(outcome.sizes)))
    signs = []
    for start in range(0, N_SHUFFLES + 1, step):
        turns = range(start, min(start + step, N_SHUFFLES + 1))
        targets = [
            _shuffled(outcome.bin, groups, generator) if turn else outcome.bin for turn in turns
        ]
        panel = Panel([outcome.shuffled(it) for it in targets], [np.arange(n_rows)] * len(turns))
        between = Forecast(hierarchy, panel).between_bins.cumsum(axis=0)
        signs.append(np.vstack([between, (np.array(targets) @ ranks) ** 2]))
    return _p_value(np.hstack(signs))


def _shuffled(values: Array, groups: Array | None, generator: np.random.Generator) -> Array:
    """Groups trade places whole, so that what their rows have in common is kept."""
    shuffle = generator.permutation(len(values))
    if groups is None:
        return values.take(shuffle)
    by_new_group = generator.permutation(groups.max() + 1).take(groups).take(shuffle).argsort()
    shuffled = np.empty_like(values)
    shuffled[groups.argsort()] = values.take(shuffle.take(by_new_group))
    return shuffled


def _p_value(signs: Array) -> float:
    """`signs` has a row for each statistic, and a column for the data, then each shuffle."""
    roots = np.sqrt(np.maximum(signs, 0))  # nearer to normal than sums of squares, so comparable
    spread = roots.std(axis=1, keepdims=True)
    varies = spread[:, 0] > _ROUNDING * (1 + roots.mean(axis=1))
    if not varies.any():
        return 1.0
    strongest = ((roots - roots.mean(axis=1, keepdims=True))[varies] / spread[varies]).max(axis=0)
    return float(np.mean(strongest >= strongest[0] - _ROUNDING))
