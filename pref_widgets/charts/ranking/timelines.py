"""Charts through time: strengths with their bands, and a backtest's losses."""

from typing import Any

import pandas as pd

from pref_widgets._problems import option
from pref_widgets.charts import palette
from pref_widgets.charts.ranking.intervals import SCALES
from pref_widgets.charts.spec import (
    Spec,
    as_labels,
    band,
    inline,
    layer,
    layered,
    number,
    series,
    tooltip,
)

_QUIET_AXIS = {"domain": False, "ticks": False, "labelPadding": 6}


def history(table: pd.DataFrame, *, scale: str = "strength") -> Spec:
    """Draw strengths through time, each as a line in the band of its interval.

    Parameters
    ----------
    table : DataFrame
        The result of `model.history(entities, scale=scale)`.
    scale : {"strength", "elo", "probability"}, default="strength"
        The scale that `table` is on.

    Returns
    -------
    Chart
        A line per entity.
    """
    looks = SCALES[option(scale, "scale", SCALES)]
    places, along = _time_axis(table["time"])
    rows = table[["strength", "lower", "upper"]].round(4)
    rows = rows.assign(
        entity=as_labels(table["entity"]), time=places, when=time_labels(table["time"])
    )
    axis = {"title": looks.title, "format": looks.ticks, "tickCount": 6, **_QUIET_AXIS}
    shared = {"x": along, "color": _in_a_row(series("entity", rows["entity"]))}
    line = {**shared, "y": number("strength", axis, zero=False)}
    edges = {**shared, "y": number("lower", axis, zero=False), "y2": {"field": "upper"}}
    value, lower, upper = (
        f"format(datum.{it}, '{looks.digits}')" for it in ("strength", "lower", "upper")
    )
    details = tooltip(
        Entity="datum.entity",
        Time="datum.when",
        Value=value,
        Interval=f"{lower} + ' to ' + {upper}",
    )
    layers = [
        layer("area", edges, opacity=0.14, aria=False),
        layer("line", line, strokeWidth=2, strokeJoin="round", strokeCap="round", aria=False),
        layer("circle", line, size=150, opacity=0, tooltip=details, aria=False),
    ]
    return layered(layers, inline(rows), 720, 320)


def backtest(table: pd.DataFrame) -> Spec:
    """Draw each model's log loss in each period of a backtest.

    Parameters
    ----------
    table : DataFrame
        The result of `evaluation.backtest`.

    Returns
    -------
    Chart
        A line per model. Lower is better.
    """
    starts = time_labels(table["start"])
    rows = table[["log_loss", "decisions"]].assign(
        model=as_labels(table["model"]), start=starts, end=time_labels(table["end"])
    )
    periods = {"title": "Period from", "labelAngle": 0, "labelOverlap": True, "labelSeparation": 8}
    losses = {"title": "Log loss", "tickCount": 5, **_QUIET_AXIS}
    points = {
        "x": band(
            "start", list(dict.fromkeys(starts)), periods | {"ticks": False, "labelPadding": 6}
        ),
        "y": number("log_loss", losses, zero=False),
        "color": _in_a_row(series("model", rows["model"])),
    }
    details = tooltip(
        Model="datum.model",
        From="datum.start",
        To="datum.end",
        Decisions="format(datum.decisions, ',.0f')",
        Loss="format(datum.log_loss, '.4f')",
    )
    layers = [
        layer("line", points, strokeWidth=1.5, aria=False),
        layer("circle", points, size=55, opacity=1, stroke=palette.SURFACE, tooltip=details),
    ]
    return layered(layers, inline(rows), 620, 220)


def time_labels(times: Any) -> list[str]:
    """Dates show their hours only if all fall within a few days."""
    index = pd.Index(times)
    if isinstance(index, pd.DatetimeIndex):
        is_brief = index.max() - index.min() < pd.Timedelta(days=20)
        has_hours = is_brief and (index != index.normalize()).any()
        return index.strftime("%Y-%m-%d %H:%M" if has_hours else "%Y-%m-%d").tolist()
    return [f"{one:.10g}" if isinstance(one, float) else str(one) for one in index]


def _time_axis(times: pd.Series) -> tuple[Any, Any]:
    """Each row's place along the axis, and its encoding."""
    axis = {"title": None, "grid": False, "labelOverlap": True, "labelSeparation": 10}
    if times.dtype.kind == "M":
        milliseconds = (times - pd.Timestamp(0)) // pd.Timedelta(milliseconds=1)
        return milliseconds, {
            "field": "time",
            "type": "temporal",
            "scale": {"type": "utc"},
            "axis": axis,
        }
    if times.dtype.kind in "iuf":
        ticks = {"format": "d", "tickMinStep": 1} if times.dtype.kind != "f" else {"format": "~f"}
        return times, number("time", axis | ticks, zero=False, nice=False)
    seasons = time_labels(times.drop_duplicates().sort_values())
    return time_labels(times), band("time", seasons, axis | {"labelAngle": 0})


def _in_a_row(colours: Any) -> Any:
    """Solid swatches, three to a row, which a narrow view has room for."""
    looks = {
        "direction": "horizontal",
        "columns": 3,
        "labelLimit": 150,
        "symbolOpacity": 1,
        "symbolType": "circle",
    }
    return colours | {"legend": colours["legend"] and colours["legend"] | looks}
