"""One pair: the plot that suits its two types, with the fitted prediction.

Every plot draws a bounded summary, never the rows themselves.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.charts import palette
from pref_widgets.charts.data import inline, labels_for
from pref_widgets.charts.spec import Spec, layer

MOST_CATEGORIES = 12
MOST_CLASSES = len(palette.CATEGORICAL)
RANGES = 6
MISSING = "(missing)"
SCATTER_GRID = 44
HISTOGRAM_BINS = 24
PLOT_HEIGHT = 190
ROW_HEIGHT = 22
LEGEND = {"orient": "bottom", "title": None, "labelLimit": 90, "columns": 3, "offset": 10}


def pps_pair(
    rows: pd.DataFrame, feature: Hashable, target: Hashable, kinds: tuple[str, str]
) -> Spec:
    """Plot `rows` (columns x, y and prediction, as `Scorer.fit` gives them).

    `kinds` says whether the feature and the target are "numeric", "datetime" or "categorical".
    """
    x = _Variable(rows["x"], str(feature), kinds[0])
    y = _Variable(rows["y"], str(target), kinds[1])
    if not x.is_categorical and x.values.isna().any():
        x = x.in_ranges()
    plot = {
        (False, False): _scatter,
        (True, False): _boxes,
        (False, True): _histogram,
        (True, True): _shares,
    }[x.is_categorical, y.is_categorical]
    layers, height = plot(x, y, rows["prediction"])
    return {"layer": layers, "width": 360, "height": height}


class _Variable:
    """One side of the pair, and how it is put on an axis."""

    def __init__(self, values: pd.Series, name: str, kind: str) -> None:
        self.values, self.name = values, name
        self.is_categorical = kind == "categorical"
        self.is_time = values.dtype.kind == "M" and not self.is_categorical

    @property
    def n_distinct(self) -> int:
        return len({value for value, _ in _with_gaps(self.values)})

    def numbers(self, values: pd.Series | None = None) -> np.ndarray:
        """Times become milliseconds on the wall clock, and durations seconds."""
        values = self.values if values is None else values
        if values.dtype.kind == "M":
            # pandas would subtract in nanoseconds, which reach only from 1677 to 2262.
            moments = values.dt.tz_localize(None).to_numpy("datetime64[us]")
            return (moments - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        if values.dtype.kind == "m":
            values = values.dt.total_seconds()
        return pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)

    def in_ranges(self) -> "_Variable":
        """As a few ranges, so that missing values can be a category beside them."""
        numbers = pd.Series(self.numbers(), self.values.index)
        part = (numbers.rank(method="min", pct=True) * RANGES).clip(upper=RANGES - 1) // 1
        ends = self.values.groupby(part).agg(["min", "max"])
        spelling = (
            "%Y-%m-%d %H:%M" if self.is_time else ".4g" if self.values.dtype.kind == "f" else ""
        )
        names = {
            at: f"{low:{spelling}} to {high:{spelling}}" for at, low, high in ends.itertuples()
        }
        ranges = pd.Categorical(part.map(names), list(dict.fromkeys(names.values())), ordered=True)
        return _Variable(pd.Series(ranges), self.name, "categorical")

    def grouped(self, limit: int, values: pd.Series | None = None) -> pd.Categorical:
        """The labels of `values`, by default our own. All but our commonest share one label."""
        own = [MISSING if gap else value for value, gap in _with_gaps(self.values)]
        counts = Counter(own)
        kept = [value for value, _ in counts.most_common(limit - (len(counts) > limit))]
        if getattr(self.values.dtype, "ordered", False):
            kept = [value for value in [*self.values.cat.categories, MISSING] if value in kept]
        elif all(isinstance(value, int | float | np.number) for value in kept):
            kept.sort()
        labels, rest = labels_for(kept), f"({len(counts) - len(kept):,} others)"
        chosen = own if values is None else [None if gap else v for v, gap in _with_gaps(values)]
        names = [None if value is None else labels.get(value, rest) for value in chosen]
        return pd.Categorical(names, [*labels.values(), *[rest] * (len(counts) > limit)])

    def position(self, field: str, **scale: Any) -> Any:
        axis = {"title": self.name, "titleLimit": 220, "tickCount": 5, "labelOverlap": True}
        if self.is_time:
            return {"field": field, "type": "temporal", "scale": {"type": "utc"}, "axis": axis}
        numbers = self.numbers()
        size, spread = np.nanmax(np.abs(numbers)), np.nanmax(numbers) - np.nanmin(numbers)
        if size >= 1e4 or 0 < size < 1e-3:
            axis["format"] = "~s" if spread > size / 1000 else ".12~g"
        elif not np.nanmax(numbers % 1):
            axis |= {"format": "d", "tickMinStep": 1}
        scale = {"zero": False, "nice": False, "padding": 8, **scale}
        return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}

    def bands(self, categories: pd.Index) -> Any:
        axis = {"title": self.name, "titleLimit": 160, "labelLimit": 90, "ticks": False}
        return {
            "field": "category",
            "type": "nominal",
            "scale": {"domain": list(categories)},
            "axis": {**axis, "domain": False, "labelPadding": 6},
        }


def _with_gaps(values: pd.Series) -> Iterator[tuple[Any, bool]]:
    """Each value, as text if it is a list or the like, and whether it is missing."""
    hashable = (value if isinstance(value, Hashable) else str(value) for value in values.tolist())
    return zip(hashable, values.isna().tolist(), strict=True)


def _bins(numbers: np.ndarray, count: int) -> np.ndarray:
    """Equal-width bins, or one for each value where there are few."""
    distinct, codes = np.unique(numbers, return_inverse=True)
    if len(distinct) <= count:
        return codes
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    return np.minimum((numbers - low) / (high - low) * count, count - 1) // 1


def _tooltip(**fields: str) -> Any:
    """Titles are ours: Vega-Lite pastes them into expressions."""
    return [
        {"field": field, "title": title, "type": "nominal"}
        if field in ("category", "class")
        else {"field": field, "title": title, "type": "quantitative", "format": ",.4~r"}
        for field, title in fields.items()
    ]


def _prediction_key(label: str) -> Any:
    scale = {"domain": [label], "range": [palette.HIGHLIGHT]}
    legend = {**LEGEND, "labelLimit": 240, "symbolStrokeWidth": 2 * label.startswith("mean")}
    return {"field": "key", "type": "nominal", "scale": scale, "legend": legend}


def _class_colours(classes: pd.Index, pooled: bool) -> Any:
    colours = palette.CATEGORICAL[: len(classes) - pooled] + [palette.FAINT] * pooled
    scale = {"domain": list(classes), "range": colours}
    return {"field": "class", "type": "nominal", "scale": scale, "legend": LEGEND}


def _scatter(x: _Variable, y: _Variable, prediction: pd.Series) -> tuple[list[Spec], int]:
    rows = pd.DataFrame({"x": x.numbers(), "y": y.numbers(), "fit": y.numbers(prediction)})
    column, row = _bins(x.numbers(), SCATTER_GRID), _bins(y.numbers(), SCATTER_GRID)
    dots = rows.groupby([column, row]).agg(x=("x", "mean"), y=("y", "mean"), rows=("x", "size"))
    size = {"type": "sqrt", "domain": [1, max(8, int(dots["rows"].max()))], "range": [14, 130]}
    line = rows.groupby(column)[["x", "fit"]].mean().dropna()
    dot = {
        "x": x.position("x"),
        "y": y.position("y"),
        "size": {"field": "rows", "type": "quantitative", "scale": size, "legend": None},
        "tooltip": _tooltip(rows="Rows"),
    }
    layers = [
        layer("circle", dot, data=inline(dots), color=palette.ACCENT, opacity=0.4, aria=False),
        layer(
            "line",
            {"x": dot["x"], "y": y.position("fit"), "stroke": _prediction_key("mean prediction")},
            data=inline(line.assign(key="mean prediction")),
            strokeWidth=2,
            strokeJoin="round",
            aria=False,
        ),
    ]
    return layers[: 2 if len(line) else 1], PLOT_HEIGHT


def _boxes(x: _Variable, y: _Variable, prediction: pd.Series) -> tuple[list[Spec], int]:
    category = x.grouped(MOST_CATEGORIES)
    rows = pd.DataFrame({"category": category, "y": y.numbers(), "fit": y.numbers(prediction)})
    groups = rows.groupby("category", observed=True)
    boxes = groups["y"].quantile([0.05, 0.25, 0.5, 0.75, 0.95]).unstack()
    boxes.columns = ["low", "q1", "median", "q3", "high"]
    boxes = boxes.assign(
        fit=groups["fit"].mean(), rows=groups.size(), key="prediction"
    ).reset_index()
    tooltip = _tooltip(category="Category", rows="Rows", median="Median", fit="Prediction")
    row, data = {"y": x.bands(category.categories), "tooltip": tooltip}, inline(boxes)
    whisker = {**row, "x": y.position("low"), "x2": {"field": "high"}}
    box = {**row, "x": y.position("q1"), "x2": {"field": "q3"}}
    median = {**row, "x": y.position("median")}
    fit = {**row, "x": y.position("fit"), "fill": _prediction_key("prediction")}
    layers = [
        layer("rule", whisker, data=data, color=palette.FAINT),
        layer("bar", box, data=data, color=palette.SEQUENTIAL[1], height=12, cornerRadius=2),
        layer("tick", median, data=data, color=palette.ACCENT, size=12, thickness=2, opacity=1),
        layer("point", fit, data=data, shape="diamond", size=80, strokeWidth=0, opacity=1),
    ]
    return layers[: 4 if boxes["fit"].notna().any() else 3], _rows_height(len(boxes))


def _class_counts(
    group: Any, y: _Variable, prediction: pd.Series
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
    return counts, usual, _class_colours(classes.categories, y.n_distinct > MOST_CLASSES)


def _histogram(x: _Variable, y: _Variable, prediction: pd.Series) -> tuple[list[Spec], int]:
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
        "tooltip": _tooltip(**{"class": "Class", "rows": "Rows"}),
    }
    strip = {**edges, "tooltip": _tooltip(**{"class": "Prediction"})}
    layers = [
        layer("rect", stack, data=inline(counts)),
        layer("rect", strip, data=inline(usual), y=-16, y2=-9, cornerRadius=2),
        _caption("prediction", x=0, y=-24, align="left"),
    ]
    return layers[: 3 if len(usual) else 1], PLOT_HEIGHT - 20


def _shares(x: _Variable, y: _Variable, prediction: pd.Series) -> tuple[list[Spec], int]:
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
        "tooltip": _tooltip(**{"category": "Category", "class": "Class", "rows": "Rows"}),
    }
    dot = {**row, "tooltip": _tooltip(**{"class": "Prediction"})}
    layers = [
        layer("bar", stack, data=inline(counts), height=14),
        layer("circle", dot, data=inline(usual), x={"expr": "width + 16"}, size=110, opacity=1),
        _caption("prediction", x={"expr": "width + 24"}, y=-7, align="right"),
    ]
    return layers[: 3 if len(usual) else 1], _rows_height(len(category.categories))


def _caption(text: str, **place: Any) -> Spec:
    return layer("text", {}, data={"values": [{}]}, text=text, color=palette.MUTED, **place)


def _rows_height(count: int) -> int:
    return max(ROW_HEIGHT * count, 72)
