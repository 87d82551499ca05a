"""A numeric target: its spread along the feature, with the prediction and its band."""

import numpy as np
import pandas as pd

from pref_widgets.charts import palette
from pref_widgets.charts.pps.pair_parts import (
    ASIDE,
    MOST_CATEGORIES,
    PLOT_HEIGHT,
    Plot,
    aside,
    fields_tooltip,
    key,
    keyed,
    rows_height,
)
from pref_widgets.charts.pps.variable import Variable
from pref_widgets.charts.spec import Spec, inline, layer

SCATTER_GRID = 44
BAND = "80% forecast"
_FORECAST = {"fit": "prediction", "lower": "lower", "upper": "upper"}


def scatter(x: Variable, y: Variable, predicted: pd.DataFrame) -> Plot:
    rows = _in_numbers(y, predicted).assign(x=x.numbers())
    known = rows["x"].notna().to_numpy()
    rows["column"] = -1.0
    rows.loc[known, "column"] = _bins(rows["x"].to_numpy()[known], SCATTER_GRID)
    cells = rows.groupby(["column", _bins(y.numbers(), SCATTER_GRID)])
    dots = cells.agg(x=("x", "mean"), y=("y", "mean"), rows=("y", "size"))
    size = {"type": "sqrt", "domain": [1, max(8, int(dots["rows"].max()))], "range": [14, 130]}
    curve = rows.drop(columns="y").groupby("column").mean().dropna(subset="fit")
    along, dot = (
        {"x": x.position("x")},
        {
            "y": y.position("y"),
            "size": {"field": "rows", "type": "quantitative", "scale": size, "legend": None},
            "tooltip": fields_tooltip(rows="Rows"),
        },
    )
    has_band = "lower" in curve
    fit, colours = _keys(has_band, "mean prediction")
    symbol: Spec = {"symbolType": "square"} if has_band else {"symbolStrokeWidth": 2}
    median = {"y": y.position("fit"), "color": key(fit, colours, **symbol)}
    band = {
        "y": y.position("lower"),
        "y2": {"field": "upper"},
        "color": key(BAND, colours, **symbol),
    }
    faint: Spec = {"color": palette.ACCENT, "opacity": 0.35, "aria": False}

    line, gap = curve.dropna(subset="x"), curve[curve["x"].isna()]
    layers = [layer("circle", along | dot, data=inline(dots.dropna()), **faint)]
    if len(line) and has_band:
        layers.append(
            layer("area", along | band, data=keyed(line, colours), opacity=0.4, aria=False)
        )
    if len(line):
        looks: Spec = {"strokeWidth": 2, "strokeJoin": "round", "aria": False}
        layers.append(layer("line", along | median, data=keyed(line, colours), **looks))
    if not known.all():
        unplaced = inline(dots[dots["x"].isna()])
        layers += [*aside(), layer("circle", dot, data=unplaced, x=ASIDE, **faint)]
    if len(gap):
        place: Spec = {"data": keyed(gap, colours), "x": ASIDE, "aria": False}
        if has_band:
            layers.append(layer("rule", band, strokeWidth=20, opacity=0.4, **place))
        level: Spec = {"orient": "horizontal", "size": 20, "thickness": 2, "opacity": 1}
        layers.append(layer("tick", median, **level, **place))
    return layers, PLOT_HEIGHT


def boxes(x: Variable, y: Variable, predicted: pd.DataFrame) -> Plot:
    category = x.grouped(MOST_CATEGORIES)
    groups = _in_numbers(y, predicted).assign(category=category).groupby("category", observed=True)
    spread = groups["y"].quantile([0.05, 0.25, 0.5, 0.75, 0.95]).unstack()
    spread.columns = ["low", "q1", "median", "q3", "high"]
    spread = spread.join(groups.mean().drop(columns="y")).assign(rows=groups.size()).reset_index()
    has_band = "lower" in spread
    fit, colours = _keys(has_band, "prediction")
    titles = {"category": "Category", "rows": "Rows", "median": "Median", "fit": "Prediction"}
    if has_band:
        titles |= {"lower": "80% from", "upper": "80% to"}
    row = {"y": x.bands(category.categories), "tooltip": fields_tooltip(**titles)}
    data = keyed(spread, colours)
    whisker = {**row, "x": y.position("low"), "x2": {"field": "high"}}
    box = {**row, "x": y.position("q1"), "x2": {"field": "q3"}}
    median = {**row, "x": y.position("median")}
    thickness = 8 if has_band else 12
    layers = [
        layer("rule", whisker, data=data, color=palette.FAINT),
        layer("bar", box, data=data, color=palette.SEQUENTIAL[1], height=thickness, cornerRadius=2),
        layer(
            "tick", median, data=data, color=palette.ACCENT, size=thickness, thickness=2, opacity=1
        ),
    ]
    if has_band:
        band = {
            **row,
            "x": y.position("lower"),
            "x2": {"field": "upper"},
            "fill": key(BAND, colours),
        }
        layers.insert(0, layer("bar", band, data=data, height=16, cornerRadius=2, opacity=0.4))
    if spread["fit"].notna().any():
        point = {**row, "x": y.position("fit"), "fill": key(fit, colours)}
        layers.append(
            layer("point", point, data=data, shape="diamond", size=80, strokeWidth=0, opacity=1)
        )
    return layers, rows_height(len(spread))


def _in_numbers(y: Variable, predicted: pd.DataFrame) -> pd.DataFrame:
    """Each row's y and fit, and lower and upper where the learner gives them."""
    columns = {ours: theirs for ours, theirs in _FORECAST.items() if theirs in predicted}
    numbers = {ours: y.numbers(predicted[theirs]) for ours, theirs in columns.items()}
    return pd.DataFrame({"y": y.numbers(), **numbers})


def _keys(has_band: bool, plain: str) -> tuple[str, dict[str, str]]:
    """What the prediction is called, and the legend's colours."""
    if not has_band:
        return plain, {plain: palette.HIGHLIGHT}
    return "median", {"median": palette.HIGHLIGHT, BAND: palette.BAND}


def _bins(numbers: np.ndarray, count: int) -> np.ndarray:
    """Equal-width bins, or one for each value where there are few."""
    distinct, codes = np.unique(numbers, return_inverse=True)
    if len(distinct) <= count:
        return codes
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    return np.minimum((numbers - low) / (high - low) * count, count - 1) // 1
