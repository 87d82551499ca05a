"""The decisions that one person made, and so with one set of tastes."""

from typing import NamedTuple, Self

import numpy as np

from pref_widgets.random_utility.likelihoods.base import Design


class Panels(NamedTuple):
    """A panel is a group or, in a design with none, one decision."""

    of_decision: np.ndarray
    counts: np.ndarray  # Per decision: how often its panel made it.
    weights: np.ndarray  # Per panel: how many people it stands for.

    @classmethod
    def of(cls, design: Design) -> Self:
        if design.groups is None:
            return cls(np.arange(len(design.weights)), np.ones(len(design.weights)), design.weights)
        panel = np.unique(design.groups, return_inverse=True)[1]
        if design.sampling_weights is None:
            return cls(panel, design.weights, np.ones(panel.max() + 1))
        # A survey weight counts people. Inside a panel it would sharpen what is known of one.
        weights = np.bincount(panel, design.sampling_weights) / np.bincount(panel)
        return cls(panel, design.weights / weights[panel], weights)
