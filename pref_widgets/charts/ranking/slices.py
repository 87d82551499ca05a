"""Entities by slices."""

import pandas as pd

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
    swatches,
    tooltip,
)

_LEAST_REACH = 0.5  # So that departures of no importance stay pale.


def slice_differences(table: pd.DataFrame) -> Spec:
    """Draw each entity's rank in each slice, coloured by its departure from the overall strength.

    Parameters
    ----------
    table : DataFrame
        Rows of `model.slice_differences()`.

    Returns
    -------
    Chart
        A row per entity and a column per slice, with the entities that are strongest first.
    """
    rows = table[["strength", "rank", "departure"]].assign(
        entity=as_labels(table["entity"]), slice=as_labels(table["slice"])
    )
    entities = rows.groupby("entity", sort=False)["strength"].mean().sort_values(ascending=False)
    slices = list(dict.fromkeys(rows["slice"]))
    reach = float(rows["departure"].abs().to_numpy().max(initial=_LEAST_REACH))
    steps = [round(reach * step, 2) for step in (-1, -0.5, 0, 0.5, 1)]
    slanted = {"orient": "top", "labelAngle": -35, "labelAlign": "left", "labelBaseline": "middle"}
    grid = {
        "x": band("slice", slices, {**NAMES_AXIS, **slanted}, gap=0.05),
        "y": band("entity", entities.index.tolist(), gap=0.1),
    }
    fill = {
        "field": "departure",
        "type": "quantitative",
        "scale": {"domain": steps, "range": palette.DIVERGING, "interpolate": "rgb"},
        "legend": swatches("Departure", steps, "+.2~f"),
    }
    on_dark = {"test": f"abs(datum.departure) > {0.6 * reach}", "value": palette.SURFACE}
    details = tooltip(
        Entity="datum.entity",
        Slice="datum.slice",
        Rank="datum.rank",
        Strength="format(datum.strength, '.2f')",
        Departure="format(datum.departure, '+.2f')",
    )
    ink = {"condition": on_dark, "value": palette.INK}
    layers = [
        layer("rect", {**grid, "fill": fill}, cornerRadius=3, tooltip=details),
        layer("text", {**grid, "color": ink}, text=expr("datum.rank"), tooltip=details, aria=False),
    ]
    width = min(72 * len(slices), 720)
    return layered(layers, inline(rows), width, ROW_HEIGHT * max(len(entities), 1))
