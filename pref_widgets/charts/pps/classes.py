"""A target of classes, with the class that was predicted: a histogram, or shares."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.charts.pps.pair_parts import (
    MOST_CATEGORIES,
    MOST_CLASSES,
    PLOT_HEIGHT,
    Plot,
    caption,
    class_colours,
    fields_tooltip,
    rows_height,
)
from pref_widgets.charts.pps.variable import Variable
from pref_widgets.charts.spec import inline, layer

HISTOGRAM_BINS = 24


def _class_counts(
    group: Any, y: Variable, prediction: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame, Any]:
    """Stacked counts of each class in each group, each group's usual prediction, and colours."""
    classes = y.grouped(MOST_CLASSES)

    def tally(labels: pd.Categorical) -> pd.DataFrame:
        rows = pd.DataFrame({"category": group, "class": labels})
        return rows.groupby(["category", "class"], observed=True).size().reset_index(name="rows")

    counts = tally(classes)
    counts["end"] = counts.groupby("category", observed=True)["rows"].cumsum()
    counts["start"] = counts["end"] - counts["rows"]
    predicted = tally(y.grouped(MOST_CLASSES, prediction))
    usual = predicted.sort_values("rows", ascending=False).drop_duplicates("category")
    return counts, usual, class_colours(classes.categories, y.n_distinct > MOST_CLASSES)


def histogram(x: Variable, y: Variable, prediction: pd.Series) -> Plot:
    numbers = x.numbers()
    distinct = np.unique(numbers[~np.isnan(numbers)])
    span = distinct[-1] - distinct[0]
    smallest_gap = np.diff(distinct).min() if span else 1.0
    # A whole number of the data's own steps, so that counts and codes get one bar each.
    step = smallest_gap * max(1, np.ceil(span / HISTOGRAM_BINS / smallest_gap))
    origin = distinct[0] - smallest_gap / 2
    counts, usual, colours = _class_counts((numbers - origin) // step, y, prediction)
    for frame in (counts, usual):
        frame["left"] = origin + (frame["category"] + 0.04) * step
        frame["right"] = frame["left"] + 0.92 * step
    edges = {"x": x.position("left", padding=0), "x2": {"field": "right"}, "color": colours}
    axis = {"title": "rows", "tickCount": 4, "domain": False, "ticks": False, "labelPadding": 4}
    stack = {
        **edges,
        "y": {"field": "start", "type": "quantitative", "axis": axis},
        "y2": {"field": "end"},
        "tooltip": fields_tooltip(**{"class": "Class", "rows": "Rows"}),
    }
    strip = {**edges, "tooltip": fields_tooltip(**{"class": "Prediction"})}
    layers = [
        layer("rect", stack, data=inline(counts)),
        layer("rect", strip, data=inline(usual), y=-16, y2=-9, cornerRadius=2),
        caption("prediction", x=0, y=-24, align="left"),
    ]
    return layers[: 3 if len(usual) else 1], PLOT_HEIGHT - 20


def shares(x: Variable, y: Variable, prediction: pd.Series) -> Plot:
    category = x.grouped(MOST_CATEGORIES)
    counts, usual, colours = _class_counts(category, y, prediction)
    totals = counts.groupby("category", observed=True)["rows"].transform("sum")
    counts[["start", "end"]] = counts[["start", "end"]].div(totals, axis=0)
    row = {"y": x.bands(category.categories), "color": colours}
    axis = {"title": y.name, "titleLimit": 220, "format": "%", "tickCount": 4, "grid": False}
    stack = {
        **row,
        "x": {"field": "start", "type": "quantitative", "axis": axis},
        "x2": {"field": "end"},
        "tooltip": fields_tooltip(**{"category": "Category", "class": "Class", "rows": "Rows"}),
    }
    dot = {**row, "tooltip": fields_tooltip(**{"class": "Prediction"})}
    layers = [
        layer("bar", stack, data=inline(counts), height=14),
        layer("circle", dot, data=inline(usual), x={"expr": "width + 16"}, size=110, opacity=1),
        caption("prediction", x={"expr": "width + 24"}, y=-7, align="right"),
    ]
    return layers[: 3 if len(usual) else 1], rows_height(len(category.categories))
