"""How much each of a task's features says about its outcome."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import pps
from pref_widgets.task import PrefTask
from pref_widgets.task.check import entity_values
from pref_widgets.task.features import as_array

LEAKING_SCORE = 0.9
LEAKING_AGREEMENT = 0.97


def feature_power(task: PrefTask) -> pd.DataFrame:
    """A row per feature: its `ppscore` for the outcome, and whether it is `leaking` the outcome.

    A feature of alternatives is scored by how it differs within a decision. It leaks if it
    predicts the outcome almost perfectly, or if its order is nearly always the outcome's.
    `fixed` marks those that never change for an entity, and so cannot be told from its strength.
    """
    task.require_outcomes()
    truth, features = task.truth, task.features
    segments, inputs = truth.segments, dict(features.decision)
    by_row = {}
    for name, values in features.alternative.items():
        numeric = not isinstance(values, pd.Categorical)
        by_row[name] = segments.centre(values) if numeric else values
    if truth.paired:
        # Every other game is seen from the second side, or a winner column would be one class.
        side = np.arange(len(task)) % 2 * task.constant_winner
        rows = 2 * np.arange(len(task)) + side
        inputs |= {name: values[rows] for name, values in by_row.items()}
        scores = _scores(inputs, np.sign(truth.wins[rows] - 0.5))
    else:
        scores = _scores(inputs, truth.codes[segments.argmax(truth.chosen)])
        middle = segments.spread(segments.max(truth.levels)) / 2
        scores |= _scores(by_row, truth.levels < middle)
    ordering, fixed = set(), set()
    pairs = truth.decided_pairs() if by_row else None
    for name, values in features.alternative.items():
        if entity_values(truth.codes, len(truth.entities), as_array(values)) is not None:
            fixed.add(name)
        elif not isinstance(values, pd.Categorical) and _orders_the_outcome(values, pairs):
            ordering.add(name)
    found = [
        (
            scores[name],
            name in ordering or scores[name] >= LEAKING_SCORE,
            name in fixed,
        )
        for name in features.names
    ]
    index = pd.Index(features.names, name="feature", dtype=object, tupleize_cols=False)
    return pd.DataFrame(found, index, ["ppscore", "leaking", "fixed"])


def _scores(inputs: dict[Any, Any], outcome: np.ndarray) -> dict[Any, float]:
    if not inputs:
        return {}
    table = pd.DataFrame(dict(enumerate([*inputs.values(), outcome])))
    target = len(inputs)
    found = pps.predictors(table, target, "list", sorted=False, types={target: "categorical"})
    scores = (result["ppscore"] if result["is_valid_score"] else np.nan for result in found)
    return dict(zip(inputs, scores, strict=True))


def _orders_the_outcome(values: np.ndarray, pairs: Any) -> bool:
    signs = np.sign(values[pairs.first] - values[pairs.second]) * np.sign(pairs.share - 0.5)
    telling = np.count_nonzero(signs)
    if telling < max(np.count_nonzero(pairs.share != 0.5) / 2, 1):
        return False
    return (telling + abs(signs.sum())) / 2 >= LEAKING_AGREEMENT * telling
