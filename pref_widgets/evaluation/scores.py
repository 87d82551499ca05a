"""Models side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import metrics
from pref_widgets.task import PrefTask


def compare(models: Mapping[Any, Any], task: PrefTask) -> pd.DataFrame:
    """Score models side by side.

    Parameters
    ----------
    models : dict
        Fitted models or grid searches, by name.
    task : PrefTask
        Decisions with their outcomes.

    Returns
    -------
    DataFrame
        A row per model. `log_loss` is the mean over decisions. `accuracy` is the share of them,
        draws aside, whose likeliest alternative won. `p_value` is that of a paired t-test against
        the model with the lowest log loss, over the task's groups where it has them. Rankings add
        `kendall_tau`, subsets `f1`, and a model of draws its mean predicted `draws`.
    """
    task = task.answered()
    truth, weights = task.truth, task.decision_weights
    rows, losses = {}, {}
    for name, model in models.items():
        order = model.predict_ranking_task(task)
        row = rows[name] = {"log_loss": np.nan, "accuracy": accuracy_of(order, task)}
        if model.tags.probabilities:
            losses[name] = metrics.decision_log_losses(truth, model.predict_proba_rows(task))
            row["log_loss"] = np.average(losses[name], weights=weights)
        if task.kind == "ranking":
            row["kendall_tau"] = metrics.kendall_tau(truth, order, task.weights)
        elif task.kind == "subset":
            row["f1"] = metrics.f1_score(truth, model.predict_task(task), task.weights)
        elif truth.paired and model.tags.draws:
            row["draws"] = np.average(model.predict_draw_proba(task), weights=weights)
    best = min(losses, key=lambda name: rows[name]["log_loss"], default=None)
    p_values = [
        _p_value(losses[name] - losses[best], task) if name in losses and name != best else np.nan
        for name in rows
    ]
    index = pd.Index(list(rows), name="model", tupleize_cols=False)
    return pd.DataFrame(list(rows.values()), index).assign(p_value=p_values)


def accuracy_of(order: Any, task: PrefTask) -> float:
    """The share of decisions, draws aside, that the first in a predicted `order` won."""
    truth, weights = task.truth, task.decision_weights
    decided = weights * (truth.first_share != 0.5) if truth.paired else weights
    return metrics.top_k_accuracy(truth, order, 1, decided) if decided.any() else np.nan


def blind_guess(task: PrefTask) -> dict[str, float]:
    """The log loss and the accuracy of giving every alternative the same chance."""
    truth, segments, weights = task.truth, task.truth.segments, task.decision_weights
    losses = metrics.decision_log_losses(truth, segments.spread(1 / segments.sizes))
    hits = np.average(segments.sum(truth.chosen) / segments.sizes, weights=weights)
    return {
        "log_loss": float(np.average(losses, weights=weights)),
        "accuracy": 0.5 if truth.paired else float(hits),
    }


def count_draws(task: PrefTask) -> float:
    """The games that were drawn, by weight. Every other game has one side at a level above 0."""
    levels = task.truth.levels
    if task.weights is None:
        return len(task) - float(np.count_nonzero(levels))
    return float(task.weights @ (levels[::2] == levels[1::2]))


def calibration(models: Mapping[Any, Any], task: PrefTask, bins: int = 10) -> pd.DataFrame:
    """For alternatives given about the same chance, how often they won.

    A draw is half a win. In games it is about the first side, and where several may be chosen about
    each one's share of the picks.

    Parameters
    ----------
    models : dict
        Fitted models or grid searches, by name.
    task : PrefTask
        Decisions with their outcomes.
    bins : int, default=10
        How many equal parts the range of each model's chances is cut into.

    Returns
    -------
    DataFrame
        A row per model and bin: `model`, `predicted`, `observed` and `count`.
    """
    task = task.answered()
    truth, segments = task.truth, task.truth.segments
    weights, rows = segments.spread(task.decision_weights), []

    def as_shares(values: np.ndarray) -> np.ndarray:
        return values / segments.spread(segments.sum(values)).clip(1e-300)

    wins = truth.wins if truth.paired else as_shares(truth.wins)
    if task.has_sides:
        weights[1::2] = 0  # The second sides would cancel out a missed advantage of the first.
    for name, model in models.items():
        if not model.tags.probabilities:
            continue
        chances = model.predict_proba_rows(task)
        if truth.paired:
            chances = chances + segments.spread(1 - segments.sum(chances)) / 2
        chances = as_shares(chances)
        # Over the range that the model uses, which is narrow when there are many alternatives.
        low, span = chances.min(), np.ptp(chances) or 1
        place = np.minimum((chances - low) / span * bins, bins - 1).astype(np.intp)
        sums = (np.bincount(place, weights * values) for values in (1, chances, wins))
        rows += [(name, p / n, o / n, n) for n, p, o in zip(*sums, strict=True) if n]
    return pd.DataFrame(rows, columns=["model", "predicted", "observed", "count"])


def rank_moves(models: Mapping[Any, Any], top: int = 15) -> pd.DataFrame:
    """The ranks of the same entities under several models.

    Parameters
    ----------
    models : dict
        Fitted models or grid searches, by name. Those with no leaderboard are left out.
    top : int, default=15
        How many of the first model's strongest entities to follow.

    Returns
    -------
    DataFrame
        The columns `model`, `entity` and `rank`.
    """
    orders = {name: strongest_first(m) for name, m in models.items() if m.tags.leaderboard}
    followed = set(next(iter(orders.values()), [])[:top])
    rows = [
        (name, entity, rank)
        for name, order in orders.items()
        for rank, entity in enumerate(order, 1)
        if entity in followed
    ]
    return pd.DataFrame(rows, columns=["model", "entity", "rank"])


def strongest_first(model: Any) -> list[Any]:
    """The entities of a model with a leaderboard. No interval is computed for this."""
    if model.tags.uncertainty:
        return model.rank_entities(ascending=False).tolist()
    return model.leaderboard().sort_values("strength", ascending=False)["entity"].tolist()


def _p_value(gaps: np.ndarray, task: PrefTask) -> float:
    weights = task.weights
    if task.groups is not None:
        groups = pd.factorize(task.groups)[0]
        gaps, weights = np.bincount(groups, gaps * task.decision_weights), None
    if (len(gaps) if weights is None else weights.sum()) < 2:
        return np.nan
    return metrics.paired_t_test(gaps, np.zeros(len(gaps)), weights)
