"""From scores to a predicted subset."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pref_widgets._ragged import Segments
from pref_widgets.task import PrefTask

# People take whatever is good enough, whatever stands out in the offer, or a set number.
_MEASURES = ("score", "lead", "place")


@dataclass(frozen=True)
class Cutoff:
    """An alternative is chosen if its `measure` is above `threshold`."""

    measure: str
    threshold: float
    at_least_one: bool

    @classmethod
    def learn(cls, scores: np.ndarray, task: PrefTask) -> Self:
        """For each measure, choose about as many as were chosen; keep the one that errs least."""
        segments, chosen = task.truth.segments, task.truth.chosen
        weights = segments.spread(task.decision_weights)
        at_least_one = bool(segments.max(chosen).all())
        cutoffs = []
        for measure in _MEASURES:
            values = _measure(measure, scores, segments, at_least_one)
            distinct, which = np.unique(-values, return_inverse=True)
            taken = np.cumsum(np.bincount(which, weights))
            last = np.abs(taken - weights[chosen].sum()).argmin()
            kept, dropped = np.append(-distinct, -np.inf)[last : last + 2]
            threshold = (kept + dropped) / 2 if kept < np.inf else dropped
            cutoffs.append(cls(measure, float(threshold), at_least_one))
        return min(cutoffs, key=lambda c: weights[c.apply(scores, segments) != chosen].sum())

    def apply(self, scores: np.ndarray, segments: Segments) -> np.ndarray:
        return _measure(self.measure, scores, segments, self.at_least_one) > self.threshold


def _measure(name: str, scores: np.ndarray, segments: Segments, at_least_one: bool) -> np.ndarray:
    if name == "place":
        values = -segments.ranks(-scores).astype(float)
    else:
        values = (scores if name == "score" else segments.centre(scores)).round(8)
    if at_least_one:
        values[segments.argmax(scores)] = np.inf
    return values
