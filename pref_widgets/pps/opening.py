"""From whatever frame the user passed to a table."""

from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from pref_widgets._frames import is_dask
from pref_widgets.pps.dask_frames import sampled_table
from pref_widgets.pps.options import Options
from pref_widgets.pps.sources import NarwhalsFrame, PandasFrame
from pref_widgets.pps.table import Table


def open_table(df: Any, options: dict[str, Any], wanted: Iterable[Any] | None = None) -> Table:
    """`wanted` names the columns that will be scored, where that is known."""
    if isinstance(df, pd.DataFrame):
        return Table(PandasFrame(df), Options.from_keywords(options))
    if is_dask(df):
        names = None if wanted is None else [name for name in wanted if isinstance(name, Hashable)]
        return sampled_table(df, Options.from_keywords(options), names)
    import narwhals as nw

    frame = nw.from_native(df, pass_through=True)
    if isinstance(frame, nw.DataFrame):
        return Table(NarwhalsFrame(frame), Options.from_keywords(options))
    hint = " Collect it first." if isinstance(frame, nw.LazyFrame) else ""
    raise TypeError(
        f"The data should be a pandas, Polars, Arrow or Dask frame, not {type(df).__name__}.{hint}"
    )


def listed(columns: Iterable[Hashable] | None) -> list[Hashable] | None:
    if isinstance(columns, str) or not isinstance(columns, Iterable | None):
        raise TypeError(f"'columns' should be a list of column names, such as [{columns!r}].")
    return None if columns is None else list(columns)
