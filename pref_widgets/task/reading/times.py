"""When each decision was made: dates, numbers, or ordered seasons."""

import contextlib
import datetime
import re
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets._labels import as_index
from pref_widgets._problems import TaskError
from pref_widgets._values import as_numbers, best_notation, column_kind
from pref_widgets.task.reading.table import TableReader

_EXAMPLES = 500
_MOST_YEARS_AHEAD = 5
_SHORT_DATE = r"\w+[ ./-]+\w+[ ./,-]+\d\d"
_SEASON = r"^(\d{4})\s*[-/–_]\s*(?:\d{2})?(\d{2})$"
_NUMBERED = r"^([^\W\d_]+)[\s._#-]*(\d+)$"  # As in "Week 12".
_MONTHS = r"(?i)jan|feb|mar(?:ch)?$|apr|may$|jun|jul|aug|sep|oct|nov|dec"


class Times(NamedTuple):
    """Dates, or numbers. Where those stand for seasons, `seasons` has each one's label."""

    values: np.ndarray
    seasons: dict[float, Any] | None = None


def read_times(
    table: TableReader, name: Hashable, day_first: bool | None, role: str = "time"
) -> Times:
    """The time of each row of the table."""
    column = table.column(name, role)
    if column.dtype.kind in "Mf" or isinstance(column.dtype, pd.PeriodDtype):
        times = Times(_times_of(column, name, day_first).values)
    else:
        codes, labels = table.labels(name, role, missing_ok=True)
        distinct = pd.Series(as_index(labels))
        if getattr(column.dtype, "ordered", False) and column_kind(distinct) == "categorical":
            places = column.cat.categories.get_indexer(labels).astype(float)
            by_label = Times(places, dict(enumerate(column.cat.categories)))
        else:
            by_label = _times_of(distinct, name, day_first)
        values = pd.api.extensions.take(by_label.values, codes, allow_fill=True)
        times = Times(values, by_label.seasons)
    if (missing := column.isna().to_numpy()).any():
        raise table.error(role, name, "has no value", missing)
    if (bad := ~np.isfinite(times.values)).any():
        advice = "That is not a date, a number or a season."
        in_code = "Other periods can be given as an ordered categorical."
        raise table.bad_values(role, name, bad, advice, in_code=in_code)
    return times


def moment_among(times: Times, value: Any) -> Any:
    """One date, number or season on the scale of `times`. A year stands for its last day."""
    for number, label in (times.seasons or {}).items():
        if label == value:
            return float(number)
    has_dates = times.values.dtype.kind == "M"
    is_year = has_dates and re.fullmatch(r"\d{4}", str(value))
    table = TableReader(pd.DataFrame({"time": [f"{value}-12-31" if is_year else value]}), [])
    with contextlib.suppress(TaskError):
        (moment,) = read_times(table, "time", None).values
        if moment.dtype.kind == times.values.dtype.kind:
            return moment
    seasons = list((times.seasons or {}).values())
    example = "a date such as '2024-01-31'" if has_dates else "a number"
    expected = f"a season such as {seasons[-1]!r}" if seasons else example
    raise TaskError(f"Expected {expected}, not {value!r}.", "time")


def _times_of(values: pd.Series, name: Hashable, day_first: bool | None) -> Times:
    kind = column_kind(values)
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    if values.dtype.kind == "m" or pd.api.types.infer_dtype(values) == "timedelta":
        return Times((pd.to_timedelta(values) / pd.Timedelta(days=1)).to_numpy(float))
    if kind == "datetime":
        dates = pd.to_datetime(values, utc=True).dt.tz_localize(None)
        return Times(dates.to_numpy("datetime64[us]"))
    if kind == "numeric":
        return Times(_numbers_or_dates(values.to_numpy(float, na_value=np.nan)))
    text = values.astype(str).str.strip()
    examples = text.iloc[:: max(1, len(text) // _EXAMPLES)]
    if np.isfinite(as_numbers(examples.to_numpy(object))).mean() > 0.5:
        return Times(_numbers_or_dates(as_numbers(text.to_numpy(object))))
    if np.isfinite(_season_numbers(examples)).mean() > 0.5:
        numbers = _season_numbers(text)
        return Times(numbers, dict(sorted(zip(numbers.tolist(), text, strict=True))))
    return Times(_with_their_years(_dates(text, examples, name, day_first), text))


def _with_their_years(dates: np.ndarray, text: pd.Series) -> np.ndarray:
    """A year of two digits is not decades ahead, and "March" or "10:30" has no year to go by."""
    if dates.dtype.kind != "M" or (short := ~text.str.contains(r"\d{4}").to_numpy(bool)).sum() == 0:
        return dates
    moments = pd.Series(dates).mask(short & ~text.str.contains(_SHORT_DATE).to_numpy(bool))
    is_ahead = short & (moments.dt.year > datetime.date.today().year + _MOST_YEARS_AHEAD)
    moments[is_ahead] -= pd.DateOffset(years=100)
    return moments.to_numpy("datetime64[us]")


def _numbers_or_dates(numbers: np.ndarray) -> np.ndarray:
    """Whole numbers such as 20240131 are dates: as numbers, a year's end would be a leap."""
    known = numbers[~np.isnan(numbers)]
    are_dates = (numbers > 1700e4) & (numbers < 2200e4) & (numbers == numbers.round())
    if 2 * are_dates.sum() > len(known):
        digits = pd.Series(numbers).where(are_dates).astype("Int64").astype(str)
        dates = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
        if dates.count() > 0.6 * len(known):
            return dates.to_numpy("datetime64[us]")
    return numbers


def _season_numbers(text: pd.Series) -> np.ndarray:
    """2019 for 2019-20, and 12 for "Week 12". NaN for anything else, such as the month 2019-03."""
    years = text.str.extract(_SEASON).astype(float)
    if years[0].notna().any():
        follows = (years[0] + 1) % 100 == years[1]
        are_months = years[1].dropna().between(1, 12).all() and not follows[years[0].notna()].all()
        return years[0].where(follows & (not are_months)).to_numpy()
    parts = text.str.extract(_NUMBERED)
    words = parts[0].dropna().str.casefold()
    if words.nunique() != 1 or words.str.match(_MONTHS).any():
        return np.full(len(text), np.nan)
    return parts[1].astype(float).to_numpy()


def _dates(
    text: pd.Series, examples: pd.Series, name: Hashable, day_first: bool | None
) -> np.ndarray:
    notation = best_notation(examples, dates_only=True)
    if notation.share == 0:
        return np.full(len(text), np.nan)
    dates = notation.read(text)
    if len(unread := text[np.isnat(dates)]) and len(examples) < len(text):
        notation = best_notation([*examples, *unread[:_EXAMPLES]], dates_only=True)
        dates = notation.read(text)
    if notation.day_first is None or day_first is False:
        return dates
    others = notation.day_first(text)
    if np.isnat(others).sum() > np.isnat(dates).sum():
        return dates
    if day_first is None:
        example = text[(dates != others) & ~np.isnat(dates)].iloc[0]
        message = (
            f"Column {name!r} holds text such as {example!r}, which could have the day or the "
            "month first."
        )
        raise TaskError(message, "day_first", name, in_code="Set day_first.")
    return others
