"""Who beats whom: as it happened, and in an imagined decision."""

from typing import Any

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
    number,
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
    return layered(layers, data, size, size, picked="")


def what_if(probabilities: pd.Series) -> Spec:
    """Draw the chances in an imagined decision.

    Parameters
    ----------
    probabilities : Series
        The result of `model.what_if`. What two sides' chances leave over is shown as a draw.

    Returns
    -------
    Chart
        A bar per entity.
    """
    chances = chance_rows(probabilities)
    rows = {"y": band("name", None)}
    chance = {**number("chance", domain=[0, 1]), "stack": None}
    colour = {"condition": {"test": "datum.faint", "value": palette.FAINT}, "value": palette.ACCENT}
    percent = "format(datum.chance, '.1%')"
    layers = [
        layer(
            "bar",
            rows,
            x=0,
            x2=expr("width"),
            height=14,
            cornerRadius=4,
            aria=False,
            color=palette.SEQUENTIAL[0],
        ),
        layer("bar", {**rows, "x": chance, "color": colour}, height=14, cornerRadius=4, aria=False),
        layer(
            "text",
            rows,
            x=expr("width + 50"),
            align="right",
            text=expr(percent),
            description=expr(f"datum.name + ': ' + {percent}"),
            fontSize=13,
            fontWeight=600,
        ),
    ]
    return layered(layers, inline(chances), 360, (ROW_HEIGHT + 4) * len(chances))


def chance_rows(probabilities: pd.Series) -> pd.DataFrame:
    rows = with_draw(list(zip(as_labels(probabilities.index), probabilities, strict=True)))
    faint = [len(rows) > len(probabilities) and at == 1 for at in range(len(rows))]
    return pd.DataFrame(rows, columns=["name", "chance"]).assign(faint=faint)


def with_draw(chances: list[tuple[Any, float]]) -> list[tuple[Any, float]]:
    """What two sides' chances leave over stands between them."""
    left = 1 - sum(chance for _, chance in chances)
    return [chances[0], (DRAW, left), chances[1]] if len(chances) == 2 and left > 1e-6 else chances
