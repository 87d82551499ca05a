"""Forecast each period from the ones before it."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import base, metrics
from pref_widgets._problems import DataWarning, TaskError, quiet
from pref_widgets.data_processing import RankingPosetVec
from pref_widgets.evaluation.elo import elo_forecasts
from pref_widgets.evaluation.scores import accuracy_of
from pref_widgets.task import PrefTask, require_task

ELO = "Elo"
_HALF_A_YEAR = np.timedelta64(15_778_800, "s")


def backtest(
    models: Any,
    task: PrefTask,
    periods: int = 8,
    *,
    length: Any = None,
    progress: "base.Progress | bool | None" = None,
) -> pd.DataFrame:
    """Forecast each of the latest periods from the decisions before it, beside a plain Elo.

    Each model is copied and fitted afresh for each period, and learns nothing while it lasts. Nor
    does Elo, which has a home advantage, and the K-factor of 10, 20 or 40 that did best until then.

    Parameters
    ----------
    models : model, list or dict
        Models or grid searches, by name if in a dictionary. They need not be fitted.
    task : PrefTask
        Decisions with their outcomes and times.
    periods : int, default=8
        How many to forecast. Those with no decision do not count, and there may be too few times.
    length : number, Timedelta or text such as "30D", optional
        Of a period. By default the periods fill the later half of the decisions' time, but none is
        longer than half a year.
    progress : callable or bool, optional
        It is called as `progress(done, total)`, and may raise to cancel. Otherwise a bar appears
        after two seconds: True shows it at once, and False never.

    Returns
    -------
    DataFrame
        A row per model and period: `model`, `period` from 1, its first and last times `start` and
        `end`, `decisions`, `log_loss` and `accuracy` as in `compare`, and the model's log loss over
        all the periods, `overall`.
    """
    from sklearn.base import clone

    named, task = _by_name(models), require_task(task).answered().counted()
    numbers = period_numbers(task, periods, length)
    elo = f"Plain {ELO}" if ELO in named else ELO
    ratings, count = elo_forecasts(task, numbers), int(numbers.max())
    rows: list[dict[str, Any]] = []
    with base.reporting(progress, "Backtest") as report, quiet(DataWarning):
        for period in range(1, count + 1):
            past, test = task.take(numbers < period), task.take(numbers == period)
            for name, model in named.items():
                done, total = len(rows) - period + 1, count * len(named)
                fitted = clone(model).fit_task(past, progress=_as_part(report, done, total))
                chances = fitted.predict_proba_rows(test) if fitted.tags.probabilities else None
                rows.append(_row(name, period, test, chances, fitted.predict_ranking_task(test)))
                report((done + 1) / total)
            scores, segments = (
                ratings[task.truth.segments.spread(numbers == period)],
                test.truth.segments,
            )
            order = test.truth.with_levels(segments.ranks(-scores), RankingPosetVec)
            rows.append(_row(elo, period, test, segments.softmax(scores), order))
    by_model = np.arange(len(rows)).reshape(count, -1).T
    table = pd.DataFrame(rows).iloc[by_model.ravel()].reset_index(drop=True)
    losses, sizes = (
        table[name].to_numpy().reshape(-1, count) for name in ("log_loss", "decisions")
    )
    return table.assign(overall=np.average(losses, axis=1, weights=sizes).repeat(count))


def period_numbers(task: PrefTask, periods: int, length: Any = None) -> np.ndarray:
    """Each decision's period, from 1, or 0 for those before the first."""
    if not isinstance(periods, Integral) or periods < 1:
        raise ValueError(f"periods is a whole number, 1 or more, not {periods!r}.")
    if task.time is None:
        raise TaskError("A backtest needs times. Name their column with time=.", "time")
    ages = task.time.max() - task.time
    if not ages.any():
        raise TaskError("A backtest needs two or more times, and there is only one.", "time")
    if length is None:
        # By the decisions, so that one stray date cannot stretch the periods.
        length = (np.sort(ages)[len(ages) // 2] or ages.max()) / periods
        length = min(length, _HALF_A_YEAR) if ages.dtype.kind == "m" else length
    else:
        length = _as_length(length, ages.dtype.kind == "m")
    back = np.unique(np.floor(ages / length), return_inverse=True)[1]
    if not back.any():
        raise ValueError("One period of that length holds every decision. Give a shorter length.")
    return (min(periods, back.max()) - back).clip(0)


def _as_length(length: Any, of_dates: bool) -> Any:
    if of_dates and not isinstance(length, Real) and pd.Timedelta(length) > pd.Timedelta(0):
        return pd.Timedelta(length).to_timedelta64()
    if not of_dates and isinstance(length, Real) and float(length) > 0:
        return length
    expected = "a duration such as '30D'" if of_dates else "a number above 0"
    raise ValueError(f"For these times length is {expected}, not {length!r}.")


def _by_name(models: Any) -> dict[Any, Any]:
    is_named = isinstance(models, Mapping)
    listed = list(
        models.values() if is_named else models if isinstance(models, list | tuple) else [models]
    )
    for model in listed:
        if isinstance(model, type) or not hasattr(model, "fit_task"):
            raise TypeError(f"backtest takes models, such as BradleyTerry(), not {model!r}.")
    named = dict(models) if is_named else {model.tags.title: model for model in listed}
    if len(named) < len(listed):
        raise ValueError("Two of the models have the same title. Name them in a dictionary.")
    return named


def _as_part(report: Any, part: int, parts: int) -> "base.Progress":
    return lambda done, total: report((part + done / total) / parts)


def _row(
    name: Any, period: int, test: PrefTask, chances: np.ndarray | None, order: Any
) -> dict[str, Any]:
    truth, weights, loss = test.truth, test.decision_weights, np.nan
    assert test.time is not None
    if chances is not None:
        loss = np.average(metrics.decision_log_losses(truth, chances), weights=weights)
    start, end = ((test.seasons or {}).get(it, it) for it in (test.time.min(), test.time.max()))
    return {
        "model": name,
        "period": period,
        "start": start,
        "end": end,
        "decisions": len(test) if test.weights is None else weights.sum(),
        "log_loss": loss,
        "accuracy": accuracy_of(order, test),
    }
