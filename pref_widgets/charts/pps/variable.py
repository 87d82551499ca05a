"""One side of a pair: its values as numbers or as a few labels, and its axis."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import labels_for

RANGES = 6
MISSING = "(missing)"


class Variable:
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

    def in_ranges(self) -> "Variable":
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
        return Variable(pd.Series(ranges), self.name, "categorical")

    def as_classes(self) -> "Variable":
        return Variable(self.values, self.name, "categorical")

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
        axis["labelFlush"] = 14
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
