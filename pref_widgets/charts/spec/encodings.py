"""Encodings that the charts share."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pref_widgets._names import labels_for
from pref_widgets.charts import palette
from pref_widgets.charts.spec.layers import Spec

ROW_HEIGHT = 26
NAMES_AXIS = {
    "title": None,
    "ticks": False,
    "domain": False,
    "labelPadding": 8,
    "labelLimit": {"expr": "label_room"},
}


def expr(expression: str) -> Any:
    return {"expr": expression}


def as_labels(names: pd.Series | pd.Index) -> list[str]:
    labels = labels_for(names)
    return [labels[name] for name in names]


def band(field: str, domain: Any, axis: Any = NAMES_AXIS, gap: float = 0) -> Any:
    """With no `domain`, the rows keep the order of the data, in a chart that is `numbered`."""
    scale = {"type": "band", "paddingInner": gap, "paddingOuter": gap / 2}
    scale |= {} if domain is None else {"domain": domain}
    order = {"field": "row_order", "op": "min"} if domain is None else None
    return {"field": field, "type": "nominal", "scale": scale, "axis": axis, "sort": order}


def numbered(spec: Spec) -> Spec:
    """Number the rows. Vega's own order of appearance would outlast a change of the data."""
    return {**spec, "transform": [{"window": [{"op": "row_number", "as": "row_order"}]}]}


def number(field: str, axis: Any = None, **scale: Any) -> Any:
    return {"field": field, "type": "quantitative", "axis": axis, "scale": scale}


def series(field: str, names: Sequence[str]) -> Any:
    """A colour for each name, with a legend if there are several."""
    names = list(dict.fromkeys(names))
    legend = {"orient": "bottom", "title": None, "direction": "vertical", "labelLimit": 240}
    return {
        "field": field,
        "type": "nominal",
        "scale": {"domain": names, "range": palette.CATEGORICAL},
        "legend": legend if len(names) > 1 else None,
    }


def swatches(title: str, values: Sequence[float], digits: str) -> Any:
    """The legend of a colour scale. An SVG gradient goes blank once the page's address changes."""
    looks = {"type": "symbol", "symbolType": "square", "symbolStrokeWidth": 0, "columnPadding": 6}
    return {"title": title, "values": list(values), "format": digits, "orient": "bottom", **looks}


def tooltip(**rows: str) -> Any:
    """Expressions by title. A row whose value is undefined is left out."""
    return expr("{" + ", ".join(f"'{title}': {row}" for title, row in rows.items()) + "}")


def layered(
    layers: list[Spec],
    data: Spec,
    width: int | None = None,
    height: int | None = None,
    **values: Any,
) -> Spec:
    """`values` are parameters, through which a widget fits the chart to its room."""
    values = {"label_room": 160, **values}
    params = [{"name": name, "value": value} for name, value in values.items()]
    size = {} if width is None else {"width": width, "height": height}
    return {"data": data, "layer": layers, "params": params, **size}
