"""Reading numbers and dates that are stored as text."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from pref_widgets._problems import ignoring_warnings
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns.sources import Values

Parser: TypeAlias = Callable[[pd.Series], Array]

_DECORATION = "[\\s\u00a0\u202f$€£¥₹%']"
# A digit, and no words but those of dates. This spares most text columns the slower trials.
_COULD_BE_READ = re.compile(
    r"(?=\D*+\d)(?:[^a-z]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|mon|tue|wed|thu|fri|sat|sun)[a-z]*+|[ap]m|utc|gmt|[etz])*+",
    re.IGNORECASE,
)
_NUMBER = r"[-+]?(?:\d{{1,3}}(?:{group}\d{{3}})+|\d*)(?:{point}\d*)?(?:[eE][-+]?\d+)?"


def best_parser(values: Values) -> tuple[Parser, float]:
    """The notation that reads most of the values, and the share of them that it reads."""
    best, best_share = partial(_numbers, point=".", group=","), 0.0
    if not any(_COULD_BE_READ.fullmatch(text) for text in set(map(str, values))):
        return best, best_share
    text = _as_text(values)
    for parser in _notations(text):
        share = float(pd.notna(parser(text)).mean())
        if share > best_share:
            best, best_share = parser, share
        if best_share == 1:
            break
    return best, best_share


def parse(values: Values, parser: Parser) -> Array:
    """Numbers or dates, missing wherever the text is neither."""
    codes, distinct = pd.factorize(values)
    return pd.api.extensions.take(parser(_as_text(distinct)), codes, allow_fill=True)


def _as_text(values: Values) -> pd.Series:
    return pd.Series([str(value).strip() for value in values], dtype="string")


def _notations(text: pd.Series) -> list[partial[Array]]:
    layouts = {"ISO8601": None}
    with ignoring_warnings("Parsing dates in"):  # whenever a date overrules `dayfirst`
        for day_first in (False, True):
            for example in text.iloc[:: max(1, len(text) // 4)]:
                layout = guess_datetime_format(example[:64], dayfirst=day_first)
                if layout and "%Y" in layout:
                    layouts[layout] = None
    return [
        partial(_numbers, point=".", group=","),
        partial(_numbers, point=",", group="."),
        *(partial(_dates, layout=layout) for layout in (*layouts, "%m/%d/%y", "%d/%m/%y")),
    ]


def _numbers(text: pd.Series, point: str, group: str) -> Array:
    bare = text.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    bare = bare.where(bare.str.fullmatch(_NUMBER.format(point=f"[{point}]", group=f"[{group}]")))
    plain = bare.str.replace(group, "").str.replace(point, ".")
    return pd.to_numeric(plain, errors="coerce").to_numpy(float, na_value=np.nan)


def _dates(text: pd.Series, layout: str) -> Array:
    dates = pd.to_datetime(text, format=layout, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")
