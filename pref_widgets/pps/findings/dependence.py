"""Whether two columns are related at all, whatever a learner makes of them."""

from statistics import NormalDist

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.encoding import Coded


def critical_z(false_alarm_rate: float, n_tests: int) -> float:
    """What one of `n_tests` standard normal values exceeds at most this often (Bonferroni)."""
    return -NormalDist().inv_cdf(false_alarm_rate / n_tests)


def dependence_z(x: Coded, y: Coded) -> float:
    """The stronger evidence of two tests of independence, as a standard normal value."""
    return max(_cross_table_z(x, y), _trend_z(x, y) if x.ordered and y.ordered else 0.0)


def _trend_z(x: Coded, y: Coded) -> float:
    """Spearman's coefficient, which needs fewer rows than a cross table to see a trend."""
    first, second = (column.ranks() - len(column.codes) / 2 for column in (x, y))
    # Where a few rows carry all the variation, they and not the whole sample are the evidence.
    products = first * second
    if_unrelated = (first @ first) * (second @ second) / len(first)
    variance = max(float(products @ products), float(if_unrelated), 1.0)
    return float(abs(products.sum()) / np.sqrt(variance))


def _cross_table_z(x: Coded, y: Coded) -> float:
    """A G-test on coarse bins."""
    n_rows = len(x.codes)
    x_bins = _coarse(x, int(np.clip(n_rows // 25, 3, 16)))
    y_bins = _coarse(y, int(np.clip(n_rows // 25, 2, 4)))
    width = y_bins.max() + 1
    table = np.bincount(x_bins * width + y_bins, minlength=(x_bins.max() + 1) * width)
    table = table.reshape(-1, width)
    margins = [margin[margin > 0] for margin in (table.sum(axis=1), table.sum(axis=0))]
    freedom = (len(margins[0]) - 1) * (len(margins[1]) - 1)
    if freedom == 0:
        return 0.0
    g = 2 * (_n_log_n(table[table > 0]) - sum(map(_n_log_n, margins)) + n_rows * np.log(n_rows))
    # Williams's correction for small counts, then Wilson and Hilferty's cube root.
    x_term, y_term = (n_rows * (1 / margin).sum() - 1 for margin in margins)
    g /= 1 + x_term * y_term / (6 * n_rows * freedom)
    variance = 2 / (9 * freedom)
    return float((np.cbrt(g / freedom) - 1 + variance) / np.sqrt(variance))


def _coarse(column: Coded, n_bins: int) -> Array:
    """Quantile bins, or the largest categories and one for the rest."""
    sizes = np.bincount(column.codes, minlength=len(column.levels))
    if column.ordered and len(sizes) > n_bins:
        bins = (column.level_ranks() * n_bins / len(column.codes)).astype(np.intp)
        bins[-1] += column.levels[-1] == np.inf
    else:
        bins = np.minimum((-sizes).argsort(kind="stable").argsort(), 2 * n_bins)
    return bins.take(column.codes)


def _n_log_n(counts: Array) -> float:
    return float(counts @ np.log(counts))
