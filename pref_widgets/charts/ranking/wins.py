"""Who beats whom: as it happened, and in an imagined decision."""

from typing import Any

import pandas as pd

from pref_widgets.charts import palette
from pref_widgets.charts.spec import (
    NAMES_AXIS,
    Spec,
    as_labels,
    band,
    expr,
    inline,
    layer,
    layered,
    numbered,
    swatches,
    tooltip,
)

DRAW = "(draw)"
_DOT_WIDTH = "bandwidth('x') * (0.3 + 0.42 * sqrt(datum.often))"


def head_to_head(table: pd.DataFrame) -> Spec:
    """Draw predicted and observed shares of wins as a grid.

    Parameters
    ----------
    table : DataFrame
        The result of `evaluation.head_to_head`.

    Returns
    -------
    Chart
        A square's colour is the row's predicted share, and its dot's the observed share. The more
        often two met, the larger the dot.
    """
    count = table["entity"].nunique()
    side = max(14, min(44, 640 // max(count, 1)))
    return win_grid(inline(head_to_head_rows(table)), side * count, legend=True)


def head_to_head_rows(table: pd.DataFrame) -> pd.DataFrame:
    names = as_labels(pd.concat([table["entity"], table["opponent"]]))
    rows = table.assign(entity=names[: len(table)], opponent=names[len(table) :])
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    most = max(table["meetings"].to_numpy().max(initial=0), 1e-300)
    return rows.assign(place=rows["opponent"].map(places), often=table["meetings"] / most)


def win_grid(data: dict[str, Any], size: int, legend: bool) -> Spec:
    slanted = {"orient": "top", "labelAngle": -50, "labelAlign": "left", "labelBaseline": "middle"}
    grid = {
        "x": {
            **band("opponent", None, {**NAMES_AXIS, **slanted}, gap=0.07),
            "sort": {"field": "place", "op": "min"},
        },
        "y": band("entity", None, gap=0.07),
    }
    shares = [0, 0.25, 0.5, 0.75, 1]
    key = swatches("Row's share of wins", shares, ".0%") if legend else None
    scale = {"domain": shares, "range": palette.DIVERGING, "interpolate": "rgb"}

    def shade(field: str) -> Any:
        return {"field": field, "type": "quantitative", "scale": scale, "legend": key}

    def share(field: str) -> str:
        return f"isValid(datum.{field}) ? format(datum.{field}, '.0%') : 'none'"

    cell = {
        "cursor": "pointer",
        "description": expr(
            f"datum.entity + ' against ' + datum.opponent + ': ' + ({share('predicted')})"
        ),
        "tooltip": tooltip(
            Entity="datum.entity",
            Opponent="datum.opponent",
            Predicted=share("predicted"),
            Observed=share("observed"),
            Meetings="format(datum.meetings, ',.6~r')",
        ),
    }
    on_dark = {"test": "abs(datum.observed - 0.5) > 0.3", "value": palette.SURFACE}
    layers = [
        layer(
            "rect",
            grid,
            fill="transparent",
            stroke=palette.LINE,
            strokeWidth=0.5,
            cornerRadius=3,
            aria=False,
        ),
        layer(
            "rect",
            {**grid, "fill": shade("predicted")},
            where="isValid(datum.predicted)",
            cornerRadius=3,
            **cell,
        ),
        layer(
            "point",
            {**grid, "fill": shade("observed")},
            where="datum.meetings > 0",
            size=expr(f"pow({_DOT_WIDTH}, 2)"),
            stroke=palette.INK,
            strokeWidth=1,
            strokeOpacity=0.22,
            opacity=1,
            aria=False,
            cursor="pointer",
            tooltip=cell["tooltip"],
        ),
        layer(
            "text",
            {**grid, "color": {"condition": on_dark, "value": palette.INK}},
            where="datum.meetings > 0",
            text=expr(f"{_DOT_WIDTH} < 30 ? '' : format(datum.observed, '.0%')"),
            fontSize=10,
            aria=False,
            cursor="pointer",
            tooltip=cell["tooltip"],
        ),
        layer(
            "rect",
            {"y": grid["y"]},
            where="datum.entity === picked",
            x=0,
            x2=expr("width"),
            filled=False,
            stroke=palette.INK,
            strokeWidth=1.25,
            cornerRadius=3,
            aria=False,
        ),
    ]
    return numbered(layered(layers, data, size, size, picked=""))


def with_draw(chances: list[tuple[Any, float]]) -> list[tuple[Any, float]]:
    """What two sides' chances leave over stands between them."""
    left = 1 - sum(chance for _, chance in chances)
    return [chances[0], (DRAW, left), chances[1]] if len(chances) == 2 and left > 1e-6 else chances
