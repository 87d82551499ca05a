"""A pair's rows with the detail taken out, so that no mark of a report's plot is one of them."""

import numpy as np
import pandas as pd

STEPS = 40
FEWEST_ROWS = 5
RARE = "(rare)"


def coarsened(rows: pd.DataFrame, kinds: tuple[str, str]) -> pd.DataFrame:
    """`rows` are those of `Scorer.fit`, in which every column but x is in the units of y."""
    columns = {}
    for name, values in rows.items():
        like, kind = (rows["x"], kinds[0]) if name == "x" else (rows["y"], kinds[1])
        coarsen = _pooled if kind == "categorical" else _rounded
        columns[name] = values if values.isna().all() else coarsen(values, like)
    return pd.DataFrame(columns)


def _pooled(values: pd.Series, like: pd.Series) -> pd.Series:
    counts = like.astype(object).map(str).value_counts()
    rare = values.notna() & (values.astype(object).map(str).map(counts) < FEWEST_ROWS)
    return values.astype(object).mask(rare, RARE) if rare.any() else values


def _rounded(values: pd.Series, like: pd.Series) -> pd.Series:
    if like.dtype.kind in "mM":
        # In microseconds, whose range holds the span of any two dates.
        times, ends = (_on_the_wall_clock(column) for column in (values, like))
        step = (ends.max() - ends.min()) / STEPS
        return times.dt.round(step) if step else times
    numbers, ends = (pd.to_numeric(c, errors="coerce").astype(float) for c in (values, like))
    ends = ends[np.isfinite(ends)]
    least = ends.max() / STEPS - ends.min() / STEPS
    if not least > 0:
        return values
    # A round step leaves counts and ratings as they are.
    unit = 10 ** np.floor(np.log10(least))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= 0.7 * least)
    return np.floor(numbers / step + 0.5) * step


def _on_the_wall_clock(times: pd.Series) -> pd.Series:
    if times.dtype.kind == "m":
        return times.astype("timedelta64[us]")
    return pd.Series(times.dt.tz_localize(None).to_numpy("datetime64[us]"), times.index)
