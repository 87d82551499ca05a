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
    probabilities = forecast.probabilities().round(6)
    aucs = []
    for start, stop in pairwise(forecast.hierarchy.leaf_bounds):
        positives = forecast.tested[start:stop, :-1].astype(float)
        negatives = forecast.tested[start:stop, -1:] - positives
        n_positive, n_negative = positives.sum(axis=0), negatives.sum(axis=0)
        # Leaves that tie keep their order in both sorts, so their pairs cancel.
        rising, falling = (
            _pairs_in_order(sign * probabilities[start:stop], positives, negatives)
            for sign in (1, -1)
        )
        counts = is_class & (n_negative > 0)
        weighted = (rising - falling) / np.maximum(n_negative, 1)
        weight = (n_positive * counts).sum(axis=0)
        aucs.append(0.5 + (weighted * counts).sum(axis=0) / (2 * np.where(weight, weight, np.nan)))
    return np.reshape(aucs, (len(aucs), len(panel.outcomes), -1))


def _pairs_in_order(keys: Array, positives: Array, negatives: Array) -> Array:
    """How many pairs of rows have the negative one no later than the positive, sorted by key."""
    order = keys.argsort(axis=0, kind="stable")
    earlier = np.take_along_axis(negatives, order, axis=0).cumsum(axis=0)
    return (np.take_along_axis(positives, order, axis=0) * earlier).sum(axis=0)
