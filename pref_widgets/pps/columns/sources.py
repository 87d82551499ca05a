"""Reading chosen rows of one column from the frames that users bring."""

import datetime
from collections.abc import Hashable
from decimal import Decimal
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd

from pref_widgets._frames import column_names
from pref_widgets.pps.arrays import Array

Kind: TypeAlias = Literal["numeric", "categorical", "datetime", "unsupported"]
Values: TypeAlias = Any  # a NumPy array or a pandas extension array

DATES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)
_GLIMPSE = 200


class Source(Protocol):
    """One column of the user's frame."""

    kind: Kind
    has_boxed_numbers: bool  # whether it holds plain numbers as Python objects

    @property
    def dtype(self) -> str: ...

    def take(self, rows: Array | slice) -> Values: ...

    def present(self, rows: Array | slice) -> Array:
        """False where a value is missing or infinite."""


class Frame(Protocol):
    names: list[Hashable]
    n_rows: int

    def source(self, position: int) -> Source: ...


class PandasFrame:
    def __init__(self, df: pd.DataFrame) -> None:
        self._df = df.copy(deep=False)  # columns are read later, when the user may have moved some
        self.names = column_names(df)
        self.n_rows = len(df)

    def source(self, position: int) -> Source:
        return PandasSource(self._df.iloc[:, position])


class PandasSource:
    def __init__(self, series: pd.Series) -> None:
        self._dtype = series.dtype
        if isinstance(series.dtype, pd.PeriodDtype):
            series = series.dt.to_timestamp()
        self._values = series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array
        self.has_boxed_numbers = False
        self.kind = self._infer_kind()

    @property
    def dtype(self) -> str:
        return str(self._dtype)

    def take(self, rows: Array | slice) -> Values:
        return take(self._values, rows)

    def present(self, rows: Array | slice) -> Array:
        return _is_present(self.take(rows), self.kind == "numeric")

    def _infer_kind(self) -> Kind:
        dtype = self._dtype
        if dtype.kind in "iuf" or dtype.type is Decimal:
            return "numeric"
        if dtype.kind in "mM" or isinstance(dtype, pd.PeriodDtype):
            return "datetime"
        if isinstance(dtype, pd.IntervalDtype) or dtype.kind == "c":
            return "unsupported"
        if pd.api.types.is_object_dtype(dtype):
            types = _types_of_objects(self._values)
            self.has_boxed_numbers = _are_numbers(types) and Decimal not in types
            if _are_numbers(types):
                return "numeric"
            if types and all(issubclass(each, DATES) for each in types):
                return "datetime"
        return "categorical"


def take(values: Values, rows: Array | slice) -> Values:
    """As indexing, which is slower."""
    return values[rows] if isinstance(rows, slice) else values.take(rows)


def _is_present(values: Values, numeric: bool) -> Array:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iubf":
        return np.isfinite(values)
    if values.dtype.kind == "f":
        return np.isfinite(values.to_numpy(float, na_value=np.nan))
    present = ~np.asarray(pd.isna(values))
    if numeric and values.dtype.kind == "O":
        present[present] = np.isfinite(np.asarray(values[present], float))
    elif values.dtype == object and pd.api.types.infer_dtype(values) not in ("string", "boolean"):
        present &= np.array([not isinstance(v, float) or np.isfinite(v) for v in values], bool)
    return present


def _types_of_objects(values: Array) -> set[type]:
    """Those of the present values. One glimpse of text settles that a column holds labels."""
    if any(isinstance(value, str) for value in values[:: max(1, len(values) // _GLIMPSE)]):
        return {str}
    return set(map(type, values[pd.notna(values)]))


def _are_numbers(types: set[type]) -> bool:
    numbers = Decimal | int | float | np.integer | np.floating
    others = {bool, np.timedelta64}  # which descend from integers
    return bool(types) and not types & others and all(issubclass(it, numbers) for it in types)


class NarwhalsFrame:
    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names = list(frame.columns)
        self.n_rows = len(frame)

    def source(self, position: int) -> Source:
        return NarwhalsSource(self._frame.get_column(self.names[position]))


class NarwhalsSource:
    """A Polars or Arrow column. Only the rows that are asked for are ever converted."""

    def __init__(self, series: Any) -> None:
        import narwhals as nw

        dtype = series.dtype
        self._series = series
        self._is_nested = dtype.is_nested()
        self._is_coded = dtype in (nw.Categorical, nw.Enum)
        self.dtype = str(dtype)
        self.has_boxed_numbers = False
        self.kind: Kind = "categorical"
        if dtype.is_numeric():
            self.kind = "numeric"
        elif dtype in (nw.Date, nw.Datetime, nw.Duration):
            self.kind = "datetime"
        elif self._is_nested:
            self.kind = "unsupported"

    def take(self, rows: Array | slice) -> Values:
        chosen = self._series[rows]
        if self._is_nested or self._is_coded:  # NumPy would get a matrix, or lose the nulls
            return np.fromiter(chosen.to_list(), object, len(chosen))
        return chosen.to_numpy()

    def present(self, rows: Array | slice) -> Array:
        chosen = self._series[rows]
        if chosen.dtype.is_float():
            return chosen.is_finite().fill_null(False).to_numpy()
        return ~chosen.is_null().to_numpy()
