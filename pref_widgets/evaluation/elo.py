"""Plain Elo ratings: the yardstick of a backtest."""

import math

import numpy as np

from pref_widgets.task import PrefTask

_PER_POINT = math.log(10) / 400
K_FACTORS = (10, 20, 40)
_HOME_RATE, _LONGEST_STEP = 0.005, 2.0


def elo_forecasts(task: PrefTask, periods: np.ndarray) -> np.ndarray:
    """Each row's rating, in log-odds, as it stood when its decision's period began.

    Periods count from 0, and that one gets no forecast. Each uses the K-factor that had forecast
    best until then.
    """
    forecasts, losses = zip(*(_run(task, periods, k * _PER_POINT) for k in K_FACTORS), strict=True)
    best = task.truth.segments.spread(np.argmin(losses, axis=0)[periods])
    return np.array(forecasts)[best, np.arange(len(best))]


def _run(task: PrefTask, periods: np.ndarray, rate: float) -> tuple[np.ndarray, list[float]]:
    """The forecasts, and the loss before each period."""
    truth, segments = task.truth, task.truth.segments
    assert task.time is not None
    first, second, decision, share = truth.decided_pairs()
    assert share is not None
    weights = task.decision_weights * task.first_listings / np.maximum(segments.sizes - 1, 1)
    if task.teams is None:
        lineups = [[code] for code in range(len(task.entities))]
    else:
        members = task.teams.members
        lineups = [part.tolist() for part in np.split(members.indices, members.indptr[1:-1])]
    ratings = [0.0] * (max(map(max, lineups)) + 1)
    rating_of, order = ratings.__getitem__, np.argsort(task.time[decision], kind="stable")
    forecasts, losses, loss, home = np.zeros(segments.n_rows), [], 0.0, 0.0
    for period in range(periods.max() + 1):
        rows = np.flatnonzero(segments.spread(periods == period))
        totals = np.array([sum(map(rating_of, lineup)) for lineup in lineups])
        forecasts[rows] = totals[truth.codes[rows]] + home * (rows % 2 == 0)
        losses.append(loss)
        pairs = order[periods[decision[order]] == period]
        games = truth.codes[first[pairs]], truth.codes[second[pairs]], share[pairs]
        has_sides = task.has_sides
        for a, b, won, weight in zip(
            *(it.tolist() for it in (*games, weights[decision[pairs]])), strict=True
        ):
            gap = sum(map(rating_of, lineups[a])) - sum(map(rating_of, lineups[b])) + home
            chance = 1 / (1 + math.exp(-gap))
            loss += weight * ((1 - won) * gap - math.log(chance))
            step = min(rate * weight, _LONGEST_STEP) * (won - chance)
            for player in lineups[a]:
                ratings[player] += step
            for player in lineups[b]:
                ratings[player] -= step
            if has_sides:
                home += _HOME_RATE * (won - chance)
    return forecasts, losses
