"""How much each of a task's features says about its outcome."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import pps
from pref_widgets.task import PrefTask, as_array, entity_values

LEAKING_SCORE = 0.9
LEAKING_AGREEMENT = 0.97


def feature_power(task: PrefTask) -> pd.DataFrame:
    """How much each feature says about the outcome, and whether it gives the outcome away.

    A feature of alternatives is scored by how its difference between two of them tells which did
    better. It leaks if it does so almost perfectly, or if its order is nearly always the outcome's.

    Parameters
    ----------
    task : PrefTask
        Decisions with their outcomes.

    Returns
    -------
    DataFrame
        A row per feature: `ppscore`, `leaking`, and `fixed` for those that never change for an
        entity, and so cannot be told from its strength.
    """
    task = task.answered()
    truth, features = task.truth, task.features
    ours, theirs, result = _duels(task)
    gaps = {
        name: values[ours] if isinstance(values, pd.Categorical) else values[ours] - values[theirs]
        for name, values in features.alternative.items()
    }
    if truth.paired:
        scores = _scores(features.decision | gaps, result)
    else:
        winners = truth.codes[truth.segments.argmax(truth.chosen)]
        scores = _scores(features.decision, winners) | _scores(gaps, result)
    found = []
    for name in features.names:
        fixed = name in gaps and _is_fixed(task, features.alternative[name])
        ordering = name in gaps and not fixed and _orders_the_outcome(gaps[name], result)
        found.append((scores[name], ordering or scores[name] >= LEAKING_SCORE, fixed))
    index = pd.Index(features.names, name="feature", dtype=object, tupleize_cols=False)
    return pd.DataFrame(found, index, ["ppscore", "leaking", "fixed"])


def _duels(task: PrefTask) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two rows, and 1, 0 or -1 for the first: each game, or each row against one that beat it."""
    truth, segments = task.truth, task.truth.segments
    rng = np.random.default_rng(0)
    if truth.paired:
        pairs, turn = np.arange(segments.n_rows).reshape(-1, 2).T, task.constant_winner
    else:
        order = segments.argsort(truth.levels)
        tiers, starts = segments.split_by(truth.levels[order]), segments.spread(segments.starts)
        ahead = tiers.spread(tiers.starts) - starts
        beaten = np.flatnonzero(ahead)
        pairs, turn = order[np.array([starts[beaten] + rng.integers(ahead[beaten]), beaten])], True
    # Where the better one always comes first, half are turned round to give two classes.
    ours, theirs = np.where(turn & (rng.random(pairs.shape[1]) < 0.5), pairs[::-1], pairs)
    return ours, theirs, np.sign(truth.levels[theirs] - truth.levels[ours])


def _is_fixed(task: PrefTask, values: Any) -> bool:
    return entity_values(task.truth.codes, len(task.entities), as_array(values)) is not None


def _scores(inputs: dict[Any, Any], outcome: np.ndarray) -> dict[Any, float]:
    if not inputs or len(outcome) < 2:
        return dict.fromkeys(inputs, np.nan)
    table = pd.DataFrame(dict(enumerate([*inputs.values(), outcome])))
    target = len(inputs)
    found = pps.predictors(table, target, "list", sorted=False, types={target: "categorical"})
    scores = (result["ppscore"] if result["is_valid_score"] else np.nan for result in found)
    return dict(zip(inputs, scores, strict=True))


def _orders_the_outcome(gaps: Any, result: np.ndarray) -> bool:
    if isinstance(gaps, pd.Categorical):
        return False
    signs = np.sign(gaps) * result
    telling = np.count_nonzero(signs)
    if telling < max(np.count_nonzero(result) / 2, 1):
        return False
    return bool((telling + abs(signs.sum())) / 2 >= LEAKING_AGREEMENT * telling)
