"""A target of classes: their rates along the feature, as seen and as forecast."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import labels_for
from pref_widgets.charts import palette
from pref_widgets.charts.pps.pair_parts import (
    ASIDE,
    MOST_CATEGORIES,
    MOST_CLASSES,
    PLOT_HEIGHT,
    Plot,
    aside,
    caption,
    class_colours,
    fields_tooltip,
    key,
    keyed,
    rows_height,
)
from pref_widgets.charts.pps.variable import Variable
from pref_widgets.charts.spec import Spec, expr, inline, layer

MOST_BINS = 20
ROWS_IN_A_BIN = 25
KEYS = {"seen": palette.ACCENT, "forecast": palette.HIGHLIGHT, "overall": palette.FAINT}


def rates_plot(x: Variable, y: Variable, rates: pd.DataFrame) -> Plot:
    """Of the rarer of two classes, or else of each class."""
    seen, forecast, pooled = _by_class(y, rates)
    title, colours = y.name, class_colours(seen.columns, pooled)
    if seen.shape[1] <= 2:
        rarer = seen.sum()[::-1].idxmin()
        seen, forecast = seen[[rarer]], forecast[[rarer]]
        title, colours = f"{y.name} = {rarer}", None
    axis = {"title": title, "titleLimit": 190, "format": "~%", "tickCount": 4, "domain": False}
    rate = {"type": "quantitative", "axis": axis, "stack": None}
    overall = keyed(pd.DataFrame({"rate": seen.mean()}), KEYS)
    if x.is_categorical or x.values.nunique() <= 2:
        category = x.grouped(MOST_CATEGORIES)
        means = _means(seen, forecast, category).rename(columns={"group": "category"})
        has_order = not x.is_categorical or getattr(x.values.dtype, "ordered", False)
        highest_first = means.sort_values("forecast", ascending=False, kind="stable")["category"]
        row = x.bands(category.categories if has_order or colours else pd.Index(highest_first))
        layers = _stacks(means, row, rate, colours) if colours else _bars(means, row, rate, overall)
        return layers, rows_height(len(category.categories))
    numbers = x.numbers()
    bins = _even_bins(numbers)
    means = _means(seen, forecast, bins)
    means["x"] = means["group"].map(pd.Series(numbers).groupby(bins).mean())
    return _curves(means, x, rate, colours, overall), PLOT_HEIGHT


def _by_class(y: Variable, rates: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, bool]:
    """Whether each row is of each class, and its forecast. The last class may pool the rest.

    A class is named only if the rows hold it, so a name that was taken out of them stays out.
    """
    codes = rates.columns.get_indexer(pd.Index(y.values.array, tupleize_cols=False))
    sizes = np.bincount(codes[codes >= 0], minlength=rates.shape[1])
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    pooled = bool(len(kept) > MOST_CLASSES or (codes < 0).any())
    kept = kept[: MOST_CLASSES - pooled]
    if pd.api.types.is_numeric_dtype(rates.columns) or getattr(y.values.dtype, "ordered", False):
        kept = kept[rates.columns[kept].argsort()]
    names = list(labels_for(rates.columns[kept]).values())
    seen = pd.DataFrame(codes[:, None] == kept, columns=names)
    forecast = pd.DataFrame(rates.to_numpy()[:, kept], columns=names)
    if pooled:
        seen["(others)"] = ~seen.any(axis=1)
        forecast["(others)"] = (1 - forecast.sum(axis=1)).clip(lower=0)
    return seen, forecast, pooled


def _even_bins(numbers: np.ndarray) -> np.ndarray:
    """Of about as many rows each, and -1 for the missing. A common value takes only one."""
    known = ~np.isnan(numbers)
    _, codes, sizes = np.unique(numbers[known], return_inverse=True, return_counts=True)
    least = max(
        min(ROWS_IN_A_BIN, len(codes) / 4),
        np.minimum(sizes, len(codes) / MOST_BINS).sum() / MOST_BINS,
    )
    bin_of_value, current, held = [], 0, 0
    for size in sizes.tolist():
        if held >= least or (size >= least and held >= least / 2):
            current, held = current + 1, 0
        bin_of_value.append(current)
        held += size
    last = current - 1 if held < least / 2 and current > 1 else current
    bins = np.full(len(numbers), -1)
    bins[known] = np.minimum(bin_of_value, last)[codes]
    return bins


def _means(seen: pd.DataFrame, forecast: pd.DataFrame, group: Any) -> pd.DataFrame:
    """A row for each class in each group: its rate, its mean forecast, and the group's rows."""
    rows = pd.DataFrame(
        {
            "group": pd.concat([pd.Series(group)] * seen.shape[1], ignore_index=True),
            "class": pd.Categorical(seen.columns.repeat(len(seen)), seen.columns),
            "rate": seen.to_numpy(float).ravel("F"),
            "forecast": forecast.to_numpy().ravel("F"),
        }
    )
    groups = rows.groupby(["group", "class"], observed=True)
    return groups.mean().assign(rows=groups.size()).reset_index()


def _tooltip(**first: str) -> Any:
    titles = {"class": "Class", "rate": "Rate in the rows", "forecast": "Forecast", "rows": "Rows"}
    return fields_tooltip(**first, **titles)


def _curves(
    means: pd.DataFrame, x: Variable, rate: Spec, colours: Any, overall: Spec
) -> list[Spec]:
    size = {"type": "sqrt", "domain": [0, int(means["rows"].max())], "range": [8, 70]}
    dot = {
        "y": {"field": "rate", **rate},
        "size": {"field": "rows", "type": "quantitative", "scale": size, "legend": None},
        "color": colours or key("seen", KEYS),
        "tooltip": _tooltip(),
    }
    line = {"y": {"field": "forecast", **rate}, "color": colours or key("forecast", KEYS)}
    along = {"x": x.position("x")}
    placed, gap = keyed(means[means["group"] >= 0], KEYS), means[means["group"] < 0]
    layers = [
        layer("circle", along | dot, data=placed, opacity=0.6),
        layer("line", along | line, data=placed, strokeWidth=2, strokeJoin="round", aria=False),
    ]
    if len(gap):
        level: Spec = {
            "orient": "horizontal",
            "size": 20,
            "thickness": 2,
            "opacity": 1,
            "aria": False,
        }
        layers += [
            *aside(),
            layer("circle", dot, data=keyed(gap, KEYS), x=ASIDE, opacity=0.6),
            layer("tick", line, data=keyed(gap, KEYS), x=ASIDE, **level),
        ]
    if colours:
        return [*layers, caption("lines are the forecast, dots the rows", x=0, y=-12, align="left")]
    return [*layers, _overall("y", rate, overall)]


def _bars(means: pd.DataFrame, row: Spec, rate: Spec, overall: Spec) -> list[Spec]:
    shared, data = {"y": row, "tooltip": _tooltip(category="Category")}, keyed(means, KEYS)
    bar = {**shared, "x": {"field": "rate", **rate}, "color": key("seen", KEYS)}
    point = {**shared, "x": {"field": "forecast", **rate}, "color": key("forecast", KEYS)}
    label = {**shared, "text": {"field": "rate", "type": "quantitative", "format": ".2~p"}}
    return [
        layer("bar", bar, data=data, height=12, cornerRadiusEnd=3),
        _overall("x", rate, overall),
        layer("point", point, data=data, shape="diamond", filled=True, size=90, opacity=1),
        layer("text", label, data=data, x=expr("width + 10"), align="left", aria=False),
    ]


def _stacks(means: pd.DataFrame, row: Spec, rate: Spec, colours: Any) -> list[Spec]:
    end = means.groupby("category", observed=True)["forecast"].cumsum().clip(upper=1)
    stack = {
        "y": row,
        "x": {"field": "start", **rate},
        "x2": {"field": "end"},
        "color": colours,
        "tooltip": _tooltip(category="Category"),
    }
    data = inline(means.assign(start=(end - means["forecast"]).clip(lower=0), end=end))
    return [
        layer("bar", stack, data=data, height=14),
        caption("the forecast of each class", x=0, y=-8, align="left"),
    ]


def _overall(channel: str, rate: Spec, overall: Spec) -> Spec:
    rule = {channel: {"field": "rate", **rate}, "color": key("overall", KEYS)}
    return layer("rule", rule, data=overall, strokeDash=[3, 3], aria=False)
