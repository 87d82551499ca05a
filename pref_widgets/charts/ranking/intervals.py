"""A dot and an interval per row: strengths, and coefficients."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets._problems import option
from pref_widgets.charts import palette
from pref_widgets.charts.spec import (
    NAMES_AXIS,
    ROW_HEIGHT,
    Spec,
    as_labels,
    band,
    expr,
    inline,
    layer,
    layered,
    number,
    numbered,
    tooltip,
)


class Scale(NamedTuple):
    """`centre` is the value of an average entity. `ticks` and `digits` are formats of numbers."""

    title: str
    centre: float
    ticks: str
    digits: str


SCALES = {
    "strength": Scale("Strength", 0, "~f", ".2f"),
    "elo": Scale("Elo", 1000, "d", ".0f"),
    "probability": Scale("Chance of beating an average entity", 0.5, ".0%", ".1%"),
}
AXES = SCALES | {
    "reliability": Scale("Reliability", 1, "~f", ".2f"),
    "difference": Scale("Difference", 0, "~f", ".2f"),
    "elo difference": Scale("Difference in Elo", 0, "~f", ".0f"),
}


def leaderboard(table: pd.DataFrame, *, scale: str = "strength", top: int | None = 50) -> Spec:
    """Draw each entity's strength as a dot with its interval.

    Parameters
    ----------
    table : DataFrame
        The result of `model.leaderboard(scale=scale)`.
    scale : {"strength", "elo", "probability"}, default="strength"
        The scale that `table` is on.
    top : int or None, default=50
        How many rows to draw. None draws all.

    Returns
    -------
    Chart
        A row per entity.
    """
    rows = leaderboard_rows(table).iloc[:top]
    return intervals(inline(rows), len(rows), option(scale, "scale", SCALES))


def coefficients(table: pd.DataFrame) -> Spec:
    """Draw each term as a dot with its interval.

    Terms have their own units, so each has its own scale. The line marks no effect, and an interval
    that crosses it is grey.

    Parameters
    ----------
    table : DataFrame
        The result of `model.coefficients()` or `evaluation.explained_coefficients`.

    Returns
    -------
    Chart
        A row per term.
    """
    return intervals(inline(coefficient_rows(table)), len(table), None)


def leaderboard_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Entities outside the first one's group are faint, since they cannot be compared with it."""
    table = table.reindex(columns=["entity", "strength", "lower", "upper", "component"])
    component = table["component"].fillna(0)
    return pd.DataFrame(
        {
            "name": as_labels(table["entity"]),
            "at": table["strength"].to_numpy(),
            "from": table["lower"].to_numpy(),
            "to": table["upper"].to_numpy(),
            "faint": (component != component.mode().min()).to_numpy(),
        }
    )


def coefficient_rows(table: pd.DataFrame) -> pd.DataFrame:
    gaps = table[["estimate", "lower", "upper"]].sub(table.get("no_effect", 0), axis=0)
    at, low, high = gaps.div(gaps.abs().max(axis=1).replace(0, 1), axis=0).to_numpy().T
    return pd.DataFrame(
        {
            "name": as_labels(table.index),
            "at": np.where(np.isnan(low), np.nan, at),
            "from": low,
            "to": high,
            "faint": ~(low * high > 0),
            "text": [
                "not identified" if np.isnan(lower) else f"{value:.3g} ({lower:.3g} to {upper:.3g})"
                for value, lower, upper in table[["estimate", "lower", "upper"]].to_numpy()
            ],
        }
    )


def intervals(data: dict[str, Any], n_rows: int, scale: str | None, labelled: bool = True) -> Spec:
    """With no `scale`, rows run from -1 to 1. The viewer writes its own labels."""
    axis, centre, domain = None, 0.0, {"domain": [-1.05, 1.05]}
    value, more = "datum.text", {}
    if scale is not None:
        title, centre, ticks, digits = AXES[scale]
        value, low, high = (f"format(datum['{at}'], '{digits}')" for at in ("at", "from", "to"))
        more = {
            "Interval": f"isValid(datum.to) ? {low} + ' to ' + {high} : datum.absent",
            "Could rank": "datum.rank_best && datum.rank_best + '–' + datum.rank_worst",
        }
        axis = {
            "title": title if labelled else None,
            "format": ticks,
            "tickCount": expr("max(2, width / 60)"),
            "labelOverlap": True,
            "labelFlush": True,
            "domain": False,
            "ticks": False,
            "labelPadding": 6,
        }
        domain = {}

    def position(field: str) -> Any:
        return number(field, axis, zero=False, nice=False, padding=8, **domain)

    rows = {"y": band("name", None, NAMES_AXIS if labelled else None)}
    colour = {"condition": {"test": "datum.faint", "value": palette.MUTED}, "value": palette.ACCENT}
    span = {**rows, "x": position("from"), "x2": {"field": "to"}, "color": colour}
    dot = {**rows, "x": position("at"), "color": colour}
    details = tooltip(Name="datum.name", Estimate=value, **more)
    layers = [
        layer(
            "rule",
            {"x": position("at")},
            data={"values": [{"at": centre}]},
            color=palette.FAINT,
            strokeDash=[3, 3],
            aria=False,
        ),
        layer("rule", span, strokeWidth=5, strokeCap="round", opacity=0.35, aria=False),
        layer("circle", dot, size=64, opacity=1, aria=labelled, tooltip=details),
    ]
    if labelled:
        beside = {"x": expr("width + 8"), "align": "left", "color": palette.MUTED}
        tagged = expr(f"({value}) + (datum.tag ? ' · ' + datum.tag : '')")
        layers.append(layer("text", rows, text=tagged, tooltip=details, **beside))
    return numbered(layered(layers, data, 420, ROW_HEIGHT * max(n_rows, 1)))
