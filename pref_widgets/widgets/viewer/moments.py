"""The setting and the control that pick a time."""

import datetime
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from pref_widgets.charts.ranking import time_labels
from pref_widgets.widgets.traits import BadValue
from pref_widgets.widgets.viewer.blocks import Block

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
