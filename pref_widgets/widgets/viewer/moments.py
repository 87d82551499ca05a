"""The setting and the control that pick a time."""

import datetime
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from pref_widgets._problems import TaskError
from pref_widgets.charts.ranking import time_labels
from pref_widgets.widgets.traits import BadValue
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page

MOST_STOPS = 300


class Moment(traitlets.TraitType):
    """A date, a number or a season, held as the browser gets it. None is the latest."""

    default_value: Any = None
    allow_none = True

    def validate(self, obj: Any, value: Any) -> Any:
        if isinstance(value, datetime.date | np.datetime64) and not pd.isna(value):
            return pd.Timestamp(value).isoformat(" ").removesuffix(" 00:00:00")
        if isinstance(value, Real) and np.isfinite(float(value)):
            return np.asarray(value).item()
        if not isinstance(value, str):
            raise BadValue(f"{self.name} is a date, a number or a season, not {value!r}.")
        return value or None


MOMENT = {"at": Moment()}


def moment_option(page: Page) -> dict[str, Any]:
    """The argument for the chosen time. A model whose strengths stand still takes none."""
    return {"at": page.at.at} if page.at.at is not None and page.model.tags.over_time else {}


def moment_label(page: Page) -> str:
    return str(moment_option(page).get("at", time_labels(page.model.times_[[0, -1]])[1]))


def moment_control(page: Page) -> Block:
    return timeline("at", "As of", page.model.times_) if page.model.tags.over_time else Block(None)


def carried_moment(page: Page) -> dict[str, Any]:
    wanted, trained = page.at.at, page.trained
    try:
        is_known = wanted is not None and np.any(trained.time_of(wanted) >= trained.time)
    except TaskError:
        is_known = False
    return {"at": wanted if is_known else None}


def timeline(setting: str, label: str, times: pd.Index) -> Block:
    """A slider with stops among the sorted `times`, beside a box for any date."""
    if len(times) > MOST_STOPS:
        times = times[np.linspace(0, len(times) - 1, MOST_STOPS).round().astype(int)]
    are_numbers = times.dtype.kind in "iuf"
    values = times.tolist() if are_numbers else time_labels(times)
    stops = dict(zip(values, time_labels(times), strict=True))
    has_days = isinstance(times, pd.DatetimeIndex) and " " not in values[0]
    return Block(
        {
            "type": "timeline",
            "setting": setting,
            "label": label,
            "stops": list(map(list, stops.items())),
            "calendar": has_days,
        }
    )
