"""What the plots of a pair share."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import pandas as pd

from pref_widgets.charts import palette
from pref_widgets.charts.spec import Spec, expr, inline, layer

# The layers, and their height.
Plot: TypeAlias = tuple[list[Spec], int]

MOST_CATEGORIES = 12
MOST_CLASSES = len(palette.CATEGORICAL)
PLOT_HEIGHT = 190
ROW_HEIGHT = 22
LEGEND = {"orient": "bottom", "title": None, "labelLimit": 90, "columns": 3, "offset": 10}
# Where the rows with no feature value go, beside a numeric axis.
ASIDE = expr("width + 30")
_RATES = ("rate", "forecast")


def fields_tooltip(**fields: str) -> Any:
    """Titles are ours: Vega-Lite pastes them into expressions."""
    return [
        {"field": field, "title": title, "type": "nominal"}
        if field in ("category", "class")
        else {
            "field": field,
            "title": title,
            "type": "quantitative",
            "format": ".3~p" if field in _RATES else ",.4~r",
        }
        for field, title in fields.items()
    ]


def key(label: str, colours: Mapping[str, str], **symbols: Any) -> Any:
    """The colour of the marks that are `label`, with a legend of all the labels in `colours`.

    Their data must come from `keyed`.
    """
    scale = {"domain": list(colours), "range": list(colours.values())}
    legend = {**LEGEND, "labelLimit": 240, "symbolOpacity": 1, "symbolStrokeWidth": 0, **symbols}
    return {"field": f"key {label}", "type": "nominal", "scale": scale, "legend": legend}


def keyed(frame: pd.DataFrame, labels: Iterable[str]) -> Spec:
    """Chart data with a column for each of our own `labels`, since only a field has a legend."""
    return inline(frame.assign(**{f"key {label}": label for label in labels}))


def class_colours(classes: pd.Index, pooled: bool) -> Any:
    colours = palette.CATEGORICAL[: len(classes) - pooled] + [palette.FAINT] * pooled
    scale = {"domain": list(classes), "range": colours}
    legend = {**LEGEND, "symbolOpacity": 1}
    return {"field": "class", "type": "nominal", "scale": scale, "legend": legend}


def caption(text: str, **place: Any) -> Spec:
    return layer("text", {}, data={"values": [{}]}, text=text, color=palette.MUTED, **place)


def aside() -> list[Spec]:
    """The lane for the marks at `ASIDE`."""
    lane = {"x": expr("width + 14"), "x2": expr("width + 46"), "y": 0, "y2": expr("height")}
    return [
        layer(
            "rect",
            {},
            data={"values": [{}]},
            color=palette.SEQUENTIAL[0],
            cornerRadius=3,
            aria=False,
            **lane,
        ),
        caption("missing", x=ASIDE, y=expr("height + 12")),
    ]


def rows_height(count: int) -> int:
    return max(ROW_HEIGHT * count, 72)
