"""The area under the ROC curve of held-out forecasts of classes."""

from itertools import pairwise

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.learners.binned.forecast import Forecast


def fold_aucs(forecast: Forecast) -> Array:
    """Features by outcomes by folds: each class against the rest, weighted by its rows.

    NaN where a test fold has one class.
    """
    panel = forecast.panel
    is_class = panel.scales[:-1] > 0
    is_class[-1] &= ~panel.by_fit(np.array([outcome.has_rest for outcome in panel.outcomes]))
    probabilities = forecast.probabilities()
    probabilities.round(6, out=probabilities)  # or rounding errors would break ties
    aucs = []
    for start, stop in pairwise(forecast.hierarchy.leaf_bounds):
        tested = forecast.tested[start:stop]
        n_positive = tested[:, :-1].sum(axis=0, dtype=float)
        n_negative = tested[:, -1].sum(axis=0, dtype=float) - n_positive
        leads = np.array(
            [
                _lead(probabilities[start:stop, event], tested[:, event], tested[:, -1])
                for event in range(len(is_class))
            ]
        )
        counts = is_class & (n_negative > 0)
        weighted = (counts * leads / np.maximum(n_negative, 1)).sum(axis=0)
        weight = (counts * n_positive).sum(axis=0)
        aucs.append(0.5 + weighted / (2 * np.where(weight, weight, np.nan)))
    return np.reshape(aucs, (len(aucs), len(panel.outcomes), -1))


def _lead(probabilities: Array, positives: Array, sizes: Array) -> Array:
    """For each fit, the pairs of a positive and a negative row in the right order, less the wrong.

    Leaves that tie keep their order in both sorts, so their pairs cancel.
    """
    fits, pairs = np.arange(probabilities.shape[1]), []
    for keys in (probabilities, -probabilities):
        order = keys.argsort(axis=0, kind="stable")
        earlier = (sizes - positives)[order, fits].cumsum(axis=0, dtype=float)
        pairs.append((positives[order, fits] * earlier).sum(axis=0))
    return pairs[0] - pairs[1]
