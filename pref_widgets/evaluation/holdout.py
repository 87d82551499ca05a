"""Keep decisions from a fit, to judge it on."""

from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import factorize, sorted_codes
from pref_widgets._problems import TaskError
from pref_widgets._values import best_notation
from pref_widgets.task import PrefTask

Task = TypeVar("Task", bound=PrefTask)

_SEASON = r"\d{4}[-/–_](?:\d{2}|\d{4})"


def hold_out(
    task: Task,
    share: float = 0.2,
    *,
    groups: Any = None,
    time: Any = None,
    day_first: bool | None = None,
    random_state: int = 0,
) -> tuple[Task, Task]:
    """Split a task into decisions to fit and decisions to test on.

    Parameters
    ----------
    task : PrefTask
        The decisions.
    share : float, default=0.2
        About how many of them to test on.
    groups : column of values, optional
        Keeps each group whole. It is a column of the table that was read, such as ``df["judge"]``.
    time : column of values, optional
        Holds out the latest decisions, as with ``time=df["date"]``.
    day_first : bool, optional
        Needed only for text such as 01/02/2020, where no date shows which comes first.
    random_state : int, default=0
        The seed of a random split.

    Returns
    -------
    train, test : PrefTask
        The two parts.
    """
    if not 0 < share < 1:
        raise ValueError(f"The share to hold out is between 0 and 1, such as 0.2, not {share!r}.")
    if groups is not None and time is not None:
        raise ValueError("Split by groups or by time, not both.")
    rng = np.random.default_rng(random_state)
    if groups is None and time is None:
        order, unit = rng.permutation(len(task)), "decisions"
    else:
        column = pd.Series(groups if time is None else time).iloc[task.table_rows]
        codes, labels = _sorted_labels(column)
        if time is None:
            order, unit = rng.permutation(len(labels))[codes], "groups"
        else:
            order, unit = _in_time(labels, column.name, day_first)[codes], "times"
    ends = np.bincount(order).cumsum()
    if len(ends) < 2:
        raise TaskError(f"A split needs two or more {unit}, and there is only one.", "split")
    fitted = order <= np.abs(ends[:-1] - (1 - share) * len(task)).argmin()
    return task.take(fitted), task.take(~fitted)


def _sorted_labels(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    if column.isna().any():
        raise TaskError(f"Column {column.name!r} has missing values, so it cannot split.", "split")
    try:
        return sorted_codes(factorize(column))
    except (TypeError, NotImplementedError) as error:
        message = f"Column {column.name!r} must hold one value per cell, not lists."
        raise TaskError(message, "split") from error


def _in_time(labels: pd.Index, name: object, day_first: bool | None) -> np.ndarray:
    """The place in time of each of the sorted labels. Only text does not sort by time."""
    if labels.inferred_type != "string" or labels.str.fullmatch(_SEASON).all():
        return np.arange(len(labels))
    notation = best_notation(labels, dates_only=True)
    dates = notation.read(labels) if notation.share else np.full(len(labels), np.nan)
    if notation.share < 1:
        text = labels[pd.isna(dates)][0]
        message = f"Column {name!r} holds text such as {text!r}, which is not a date."
        raise TaskError(message, "split", in_code="Convert it to numbers, or with pd.to_datetime.")
    places = pd.factorize(dates, sort=True)[0]
    if notation.day_first is None or day_first is False:
        return places
    others = pd.factorize(notation.day_first(labels), sort=True)[0]
    if day_first is None and not np.array_equal(places, others):
        message = (
            f"Column {name!r} holds text such as {labels[0]!r}, which could have the day or the "
            "month first."
        )
        raise TaskError(message, "day_first", in_code="Set day_first.")
    return others
