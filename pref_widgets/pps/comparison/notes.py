"""What has changed in a column, in words. They give shares and middles, and never a row's value."""

from collections.abc import Hashable
from datetime import timedelta

import numpy as np
import pandas as pd

from pref_widgets.pps.columns import Column, Table
from pref_widgets.pps.sentences import short_number

_HOLDS = {
    "numeric": "numbers",
    "categorical": "labels",
    "datetime": "dates",
    "unsupported": "values that cannot be scored",
}
_DURATIONS = timedelta, np.timedelta64
# A smaller change in a share of the rows is worth a word only if nothing else is.
_NOTABLE = 0.05
_RESCALED, _SAME_SHAPE = 2, 0.25
# A cut that moves a share s of the rows scores about s squared, and seldom so many times that.
_OF_ONE_CUT = 15
# Kolmogorov and Smirnov's bound at 1%: the squared gap between two samples, times one's rows.
_LUCKY_GAP = 5.3
_FEW_VALUES = 5
_FEWEST_ROWS = 5
_QUANTILES = [0.1, 0.25, 0.5, 0.75, 0.9]


def change_of_form(name: Hashable, train: Table, test: Table) -> str | None:
    """What makes a column's values impossible to compare, if anything does."""
    if not (train.has(name) and test.has(name)):
        return f"Only the {'first' if train.has(name) else 'second'} table has this column."
    before, after = train.column(name), test.column(name)
    if (is_empty := not len(before.examples)) != (not len(after.examples)):
        return f"All missing in the {'first' if is_empty else 'second'} table."
    if not is_empty and (old := _holds(before)) != (new := _holds(after)):
        return f"Its type changed from {old} to {new}."
    return None


def _holds(column: Column) -> str:
    is_duration = column.kind == "datetime" and isinstance(column.examples[0], _DURATIONS)
    return "durations" if is_duration else _HOLDS[column.kind]


def change_of_values(before: pd.Series, after: pd.Series, kind: str, score: float) -> str:
    """The plainest difference between two samples that `score` tells apart."""
    gaps = before.isna().mean(), after.isna().mean()
    about_gaps = "Missing values went from {} to {} of the rows.".format(*_percents(*gaps))
    before, after = before.dropna(), after.dropna()
    if abs(gaps[0] - gaps[1]) > _NOTABLE or before.empty or after.empty:
        return about_gaps
    if kind == "datetime":
        return _about_times(before, after)
    if kind == "numeric":
        before, after = before.astype(float), after.astype(float)
        if rescaled := _rescaling(before, after):
            return rescaled
    if kind == "categorical" or max(before.nunique(), after.nunique()) <= _FEW_VALUES:
        size, note = _about_labels(
            *(it.map(short_number if kind == "numeric" else str) for it in (before, after))
        )
    else:
        size, note = _about_numbers(before, after)
        if _OF_ONE_CUT * size**2 < score:
            exact = "Its exact values are other ones, as after rounding or a small change of scale."
            is_luck = size**2 * min(len(before), len(after)) < _LUCKY_GAP
            note = exact if is_luck else f"{note} {exact}"
    # A rare gap is as telling as a much larger shift among the values.
    return about_gaps if 2 * abs(gaps[0] - gaps[1]) > size else note


def _about_labels(before: pd.Series, after: pd.Series) -> tuple[float, str]:
    """The share of the rows that changed, and a sentence."""
    before, after = before.astype(object), after.astype(object)
    is_new = ~after.isin(before.unique())
    # Among rare labels, a second sample always has about as many new ones as the first had once.
    surplus = is_new.mean() - (before.value_counts() == 1).sum() / len(before)
    shares = pd.concat([it.value_counts(normalize=True) for it in (before, after)], axis=1).fillna(
        0
    )
    changes = (shares.iloc[:, 0] - shares.iloc[:, 1]).abs()
    changes = changes[shares.max(axis=1) * len(before) >= _FEWEST_ROWS]
    if changes.empty or surplus >= min(_NOTABLE, changes.max() / 2):
        tidy = [it.str.strip().str.casefold() for it in (after[is_new], before.drop_duplicates())]
        is_respelt = tidy[0].isin(tidy[1]).mean() > 0.5
        what = "changed in letter case or spaces" if is_respelt else "the first table lacks"
        return surplus, f"{_percents(is_new.mean(), 0)[0]} of the rows have values that {what}."
    label = changes.idxmax()
    return changes.max(), "“{}” went from {} to {} of the rows.".format(
        label, *_percents(*shares.loc[label])
    )


def _rescaling(before: pd.Series, after: pd.Series) -> str | None:
    """A change of unit or of sign, which moves every quantile by one factor."""
    old, new = (it[it != 0].quantile(_QUANTILES).to_numpy() for it in (before, after))
    if not (old @ old > 0 and new @ new > 0):
        return None
    factor = np.sqrt(new @ new / (old @ old))
    for sign, scaled in [(1, factor * old), (-1, -factor * old[::-1])]:
        if np.abs(new - scaled).max() <= _SAME_SHAPE * np.abs(new).max():
            times = max(factor, 1 / factor)
            times = float(f"{times:.1g}" if times > 80 else f"{times:.2g}")
            size = f"about {short_number(times)} times {'larger' if factor > 1 else 'smaller'}"
            changes = ["of the other sign"] if sign < 0 else []
            if times >= _RESCALED:
                changes.append(size)
            return f"Values are {', and '.join(changes)}." if changes else None
    return None


def _about_numbers(before: pd.Series, after: pd.Series) -> tuple[float, str]:
    """Where the two distributions lie furthest apart, or how one value came to fill a column."""
    old, new = np.sort(before), np.sort(after)
    cuts = np.unique(
        np.quantile(np.concatenate([old, new]), np.linspace(0.02, 0.98, 49), method="lower")
    )
    above = [1 - it.searchsorted(cuts, "right") / len(it) for it in (old, new)]
    equal = [
        (it.searchsorted(cuts, "right") - it.searchsorted(cuts)) / len(it) for it in (old, new)
    ]
    # A new value at either end, such as -999, moves the shares above it by as much.
    is_spike = np.abs(equal[0] - equal[1]).max() > 0.8 * np.abs(above[0] - above[1]).max()
    first, second = equal if is_spike else above
    at = np.abs(first - second).argmax()
    size, value = abs(first[at] - second[at]), short_number(cuts[at])
    medians = [short_number(np.median(it)) for it in (old, new)]
    shift = abs(np.mean(old <= np.median(new)) - np.mean(old <= np.median(old)))
    if not is_spike and medians[0] != medians[1] and shift > 0.7 * size:
        return size, "The median went from {} to {}.".format(*medians)
    rows = f"Values {'of' if is_spike else 'above'} {value}"
    return size, "{} went from {} to {} of the rows.".format(
        rows, *_percents(first[at], second[at])
    )


def _about_times(before: pd.Series, after: pd.Series) -> str:
    middles = [it.sort_values().iloc[len(it) // 2] for it in (before, after)]
    texts = [f"{it:%Y-%m-%d}" if isinstance(it, pd.Timestamp) else str(it) for it in middles]
    if texts[0] == texts[1]:
        return f"The values are spread differently around {texts[0]}."
    return "The median went from {} to {}.".format(*texts)


def _percents(first: float, second: float) -> list[str]:
    decimals = int(abs(first - second) < _NOTABLE)
    return [f"{share:.{decimals}%}" for share in (first, second)]
