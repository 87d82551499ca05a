"""How well predictions match the truth.

Counts are pooled over (decision, alternative) cells, so a wrong pick among three alternatives has
an accuracy of 1/3. Both sides of a drawn game count as chosen; in a log loss each has half a win.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr

from pref_widgets._names import did_you_mean
from pref_widgets._problems import listing
from pref_widgets._ragged import chunks, equal_groups
from pref_widgets._ties import integrated, sets_in_cache
from pref_widgets.data_processing import PosetVector, column_key

__all__ = [
    "accuracy",
    "decision_log_losses",
    "f1_score",
    "false_negatives",
    "false_positives",
    "kendall_tau",
    "log_loss",
    "log_loss_compare_with_t_test",
    "paired_t_test",
    "precision",
    "recall",
    "top_k_accuracy",
    "true_negatives",
    "true_positives",
]

_CLIP = 1e-15


class _Counts(NamedTuple):
    tn: Any
    fp: Any
    fn: Any
    tp: Any


def _predicted_levels(actuals: PosetVector, predicted: PosetVector) -> np.ndarray:
    if not (isinstance(actuals, PosetVector) and isinstance(predicted, PosetVector)):
        raise TypeError(
            "Expected two vectors, such as task.subset_vec and model.predict_task(task), not "
            f"{type(actuals).__name__} and {type(predicted).__name__}."
        )
    actuals.require_outcomes()
    return actuals.aligned_levels(predicted)


def _weights(actuals: PosetVector, sample_weight: Any) -> np.ndarray | None:
    if sample_weight is not None and np.shape(sample_weight) != (len(actuals),):
        raise ValueError(f"sample_weight needs one number for each of {len(actuals):,} decisions.")
    return None if sample_weight is None else np.asarray(sample_weight, dtype=float)


def _counts(actuals: PosetVector, predicted: PosetVector, sample_weight: Any) -> _Counts:
    cells = (_predicted_levels(actuals, predicted) == 0) + 2 * actuals.chosen
    weights = _weights(actuals, sample_weight)
    weights = None if weights is None else actuals.segments.spread(weights)
    return _Counts(*np.bincount(cells, weights, minlength=4).tolist())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def true_positives(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> int:
    """Alternatives that were chosen, and predicted to be.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    int
        Their number, or their total weight.
    """
    return _counts(actuals, predicted, sample_weight).tp


def true_negatives(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> int:
    """Alternatives that were not chosen, nor predicted to be.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    int
        Their number, or their total weight.
    """
    return _counts(actuals, predicted, sample_weight).tn


def false_positives(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> int:
    """Alternatives that were predicted to be chosen, but were not.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    int
        Their number, or their total weight.
    """
    return _counts(actuals, predicted, sample_weight).fp


def false_negatives(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> int:
    """Alternatives that were chosen, but not predicted to be.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    int
        Their number, or their total weight.
    """
    return _counts(actuals, predicted, sample_weight).fn


def accuracy(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> float:
    """(tp + tn) / all cells.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        From 0 to 1.
    """
    counts = _counts(actuals, predicted, sample_weight)
    return _ratio(counts.tp + counts.tn, sum(counts))


def precision(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> float:
    """tp / (tp + fp), or 0 if nothing was predicted to be chosen.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        From 0 to 1.
    """
    counts = _counts(actuals, predicted, sample_weight)
    return _ratio(counts.tp, counts.tp + counts.fp)


def recall(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> float:
    """tp / (tp + fn), or 0 if nothing was chosen.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        From 0 to 1.
    """
    counts = _counts(actuals, predicted, sample_weight)
    return _ratio(counts.tp, counts.tp + counts.fn)


def f1_score(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> float:
    """The harmonic mean of precision and recall, or 0 with no true positive.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        From 0 to 1.
    """
    counts = _counts(actuals, predicted, sample_weight)
    return _ratio(2 * counts.tp, 2 * counts.tp + counts.fp + counts.fn)


def kendall_tau(actuals: PosetVector, predicted: PosetVector, sample_weight: Any = None) -> float:
    """The mean of Kendall's tau-b over the decisions in which the truth orders anything.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        From -1 to 1.
    """
    levels = _predicted_levels(actuals, predicted)
    agreement, ordered, predicted_ordered = np.zeros((3, len(actuals)))
    for decisions, rows in actuals.segments.blocks():
        ours, theirs = actuals.levels[rows.T].copy(), levels[rows.T].copy()
        for gap in range(1, len(ours)):
            true, guess = np.sign(ours[gap:] - ours[:-gap]), np.sign(theirs[gap:] - theirs[:-gap])
            agreement[decisions] += (true * guess).sum(axis=0)
            ordered[decisions] += np.count_nonzero(true, axis=0)
            predicted_ordered[decisions] += np.count_nonzero(guess, axis=0)
    if not ordered.any():
        raise ValueError("No decision puts any alternative above another.")
    taus = agreement / np.sqrt(ordered * predicted_ordered).clip(1)
    weights = _weights(actuals, sample_weight)
    return float(np.average(taus, weights=(ordered > 0) * (1 if weights is None else weights)))


def top_k_accuracy(
    actuals: PosetVector, predicted: PosetVector, k: int = 1, sample_weight: Any = None
) -> float:
    """The share of decisions with a true winner among the first `k` predicted.

    Predicted ties are taken in random order, and count by the chance of a hit.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : PosetVector
        The prediction, such as `model.predict_task(task)`.
    k : int, default=1
        How many of the predicted places count.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        From 0 to 1.
    """
    if not isinstance(k, int | np.integer) or k < 1:
        raise ValueError(f"k must be a whole number, 1 or more, not {k!r}.")
    levels, segments = _predicted_levels(actuals, predicted).astype(np.intp), actuals.segments
    best = segments.spread(-segments.max(np.where(actuals.chosen, -levels, -len(levels) - 1)))
    places = k - segments.sum(levels < best)
    tied, winners = segments.sum(levels == best), segments.sum((levels == best) & actuals.chosen)
    miss = np.ones(len(actuals))
    for drawn in range(min(k, tied.max(initial=0))):
        open_place = (drawn < places) & (drawn < tied)
        miss[open_place] *= (1 - winners[open_place] / (tied[open_place] - drawn)).clip(0)
    return float(np.average(1 - miss, weights=_weights(actuals, sample_weight)))


def log_loss(
    actuals: PosetVector,
    predicted: Mapping[Any, Any],
    dp: int = 2,
    *,
    sample_weight: Any = None,
    normalize: bool = True,
    eps: float = _CLIP,
    labels: Any = None,
) -> dict[str, float]:
    """Each key's log loss against the rest, over all decisions.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted : mapping
        The result of `model.predict_proba_task`.
    dp : int, default=2
        The decimal places to round to.
    sample_weight : array-like, optional
        A weight for each decision.
    normalize : bool, default=True
        Whether to give the mean, and not the sum.
    eps : float, default=1e-15
        Probabilities are kept this far from 0 and 1.
    labels : ignored
        Both labels are always known. It is there for calls written for scikit-learn.

    Returns
    -------
    dict
        As `{"<key>_log_loss": loss}`.
    """
    losses, weights = _losses(actuals, predicted, eps), _weights(actuals, sample_weight)
    total = 1 if normalize else len(actuals) if weights is None else weights.sum()
    return {
        f"{key}_log_loss": round(float(np.average(loss, weights=weights) * total), dp)
        for key, loss in losses.items()
    }


def log_loss_compare_with_t_test(
    actuals: PosetVector, predicted1: Mapping[Any, Any], predicted2: Mapping[Any, Any], dp: int = 2
) -> dict[Any, float]:
    """A paired t-test on two predictions' log losses.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    predicted1 : mapping
        The first model's `predict_proba_task`.
    predicted2 : mapping
        The second's, with the same keys.
    dp : int, default=2
        The decimal places to round to.

    Returns
    -------
    dict
        The two-sided p-value for each key.
    """
    if unmatched := set(predicted1) ^ set(predicted2):
        raise ValueError(f"Only one of the predictions has {listing(unmatched)}.")
    first, second = _losses(actuals, predicted1), _losses(actuals, predicted2)
    return {key: round(paired_t_test(first[key], second[key]), dp) for key in first}


def paired_t_test(first: np.ndarray, second: np.ndarray, sample_weight: Any = None) -> float:
    """A paired t-test for equal means. Weights count as repeats.

    Parameters
    ----------
    first : ndarray
        A value for each decision, such as its loss under one model.
    second : ndarray
        The same under another.
    sample_weight : array-like, optional
        A weight for each decision.

    Returns
    -------
    float
        The two-sided p-value.
    """
    gaps = first - second
    count = len(gaps) if sample_weight is None else np.sum(sample_weight)
    if count < 2:
        raise ValueError("A t-test needs two or more decisions.")
    mean = np.average(gaps, weights=sample_weight)
    variance = np.average((gaps - mean) ** 2, weights=sample_weight) / (count - 1)
    if variance == 0:
        return float(mean == 0)
    return float(2 * stdtr(count - 1, -abs(mean) / np.sqrt(variance)))


def decision_log_losses(actuals: PosetVector, probabilities: np.ndarray) -> np.ndarray:
    """One loss per decision, from `model.predict_proba_rows(task)`.

    It is -log p of the outcome, over the number of alternatives picked. Each place of a ranking
    is picked from among those left, and a subset or a tie in any order. A predicted chance of a
    draw is split between the sides.

    Parameters
    ----------
    actuals : PosetVector
        The truth, such as `task.truth`.
    probabilities : ndarray
        A probability for each row of `actuals`.

    Returns
    -------
    ndarray
        A loss for each decision.
    """
    actuals.require_outcomes()
    segments, levels = actuals.segments, actuals.levels
    chances = _checked(probabilities, len(levels), "the rows").clip(_CLIP)
    if actuals.paired:
        chances = chances + segments.spread((1 - segments.sum(chances)).clip(0) / 2)
        return -segments.sum(actuals.wins * np.log(chances))
    order = segments.argsort(levels)
    chances, levels = chances[order], levels[order]
    left = np.empty(len(chances))
    for _, rows in segments.blocks():
        left[rows[:, ::-1]] = np.cumsum(chances[rows[:, ::-1]], axis=1)
    tiers = segments.split_by(levels)
    picked = levels < segments.spread(segments.max(levels))
    losses, sizes = np.zeros(len(levels)), tiers.sizes
    above_last = np.flatnonzero(picked[tiers.starts])
    for same_size in equal_groups(sizes[above_last]):
        size = sizes[above_last[same_size[0]]]
        for part in chunks(len(same_size), sets_in_cache(size) if size > 1 else len(same_size)):
            first = tiers.starts[above_last[same_size[part]]]
            ratios = chances[first + np.arange(size)[:, None]] / left[first + size]
            losses[first] = integrated(ratios)[0] if size > 1 else np.log1p(1 / ratios[0])
    return segments.sum(losses) / segments.sum(picked).clip(1)


def _losses(
    actuals: PosetVector, predicted: Mapping[Any, Any], clip: float = _CLIP
) -> dict[Any, np.ndarray]:
    if not isinstance(actuals, PosetVector) or not isinstance(predicted, Mapping):
        raise TypeError("Expected task.subset_vec and the dictionary from predict_proba_task.")
    actuals.require_outcomes()
    wins, losses = actuals.wins, {}
    for key, values in predicted.items():
        chances = _checked(values, len(actuals), repr(key))
        won = _wins_of(actuals, wins, key, chances)
        losses[key] = -won * np.log(chances.clip(clip, 1 - clip))
        losses[key] -= (1 - won) * np.log((1 - chances).clip(clip, 1 - clip))
    return losses


def _checked(values: Any, length: int, name: str) -> np.ndarray:
    chances = np.asarray(values, dtype=float)
    if chances.shape != (length,):
        raise ValueError(f"There are {chances.size:,} probabilities for {name}, not {length:,}.")
    if (bad := ~((chances >= 0) & (chances <= 1 + 1e-9))).any():
        raise ValueError(
            f"The probabilities for {name} hold {listing(np.unique(chances[bad]))} at "
            f"{listing(np.flatnonzero(bad))}. They must be from 0 to 1, with no NaN."
        )
    return chances


def _wins_of(actuals: PosetVector, wins: np.ndarray, key: Any, chances: np.ndarray) -> np.ndarray:
    """What the entity, or the column, that `key` names won in each decision."""
    won = np.zeros(len(actuals))
    columns = [column_key(column) for column in actuals.columns]
    if key in actuals.entities:
        rows = np.flatnonzero(actuals.codes == actuals.entities.get_loc(key))
        won[actuals.segments.owner[rows]] = wins[rows]
    elif key in columns:
        won = wins[columns.index(key) :: len(columns)]
    elif chances.any():
        hint = did_you_mean(key, [*columns, *actuals.entities])
        raise ValueError(f"{key!r} has a chance of winning, but no decision offers it.{hint}")
    return won
