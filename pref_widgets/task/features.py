"""Select the feature columns, and bring each to one value per alternative or per decision."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list, sorted_codes
from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError, warn
from pref_widgets._values import column_kind, looks_like_numbers
from pref_widgets.task.linking import Link
from pref_widgets.task.offers import Offers
from pref_widgets.task.table import TableReader

MAX_CATEGORIES = 1000
MAX_CATEGORIES_UNASKED = 50

Values = Any  # A float array, or a pandas Categorical with sorted categories.


@dataclass
class Features:
    """Feature values by name, and the reason for each column that "all" left out."""

    alternative: dict[Hashable, Values] = field(default_factory=dict)
    decision: dict[Hashable, Values] = field(default_factory=dict)
    skipped: dict[Hashable, str] = field(default_factory=dict)

    @property
    def names(self) -> list[Hashable]:
        return [*self.decision, *self.alternative]

    def __bool__(self) -> bool:
        return bool(self.alternative or self.decision)

    def take(self, decisions: np.ndarray, rows: np.ndarray) -> "Features":
        return Features(
            {name: values[rows] for name, values in self.alternative.items()},
            {name: values[decisions] for name, values in self.decision.items()},
            self.skipped,
        )


def read_features(offers: Offers, link: Link | None, features_to_use: Any) -> Features:
    features = Features()
    for name, columns in offers.features.items():
        features.alternative[name] = _from_slot_columns(offers, columns)
    tables = [offers.table, link.table] if link else [offers.table]
    everything = isinstance(features_to_use, str) and features_to_use == "all"
    names = as_list(features_to_use)
    if everything:
        names = [name for table in tables for name in table.frame if name not in table.roles]
    linked_rows = None
    for name in dict.fromkeys(names):
        if name in offers.features and name not in offers.table.frame:
            continue
        table = _table_with(name, tables)
        rows, per_alternative = offers.long_rows, offers.long_rows is not None
        if link and table is link.table:
            linked_rows = link.rows() if linked_rows is None else linked_rows
            per_alternative = link.per_alternative
            rows = linked_rows if per_alternative else linked_rows[offers.segments.starts]
        try:
            values = _read_column(table, name, rows, asked=not everything)
        except TaskError as error:
            if not everything:
                raise
            features.skipped[name] = str(error)
            continue
        if offers.long_rows is not None and _constant_within_decisions(offers, values):
            values, per_alternative = values[offers.segments.starts], False
        (features.alternative if per_alternative else features.decision)[name] = values
    if features.skipped:
        warn("Some columns are not used as features. " + " ".join(features.skipped.values()))
    return features


def as_array(values: Values) -> np.ndarray:
    """Numbers that are equal exactly where the feature's values are."""
    return values.codes if isinstance(values, pd.Categorical) else values


def _table_with(name: Hashable, tables: list[TableReader]) -> TableReader:
    holders = [table for table in tables if name in table.frame.columns]
    holders = holders or [table for table in tables if table.has(name)]
    if not holders:
        hint = did_you_mean(name, [column for table in tables for column in table.frame])
        raise TaskError(f"There is no column {name!r} to use as a feature.{hint}", "features", name)
    if len(holders) > 1 and holders[1].roles.get(name) != "link":
        raise TaskError(f"Both tables have a column {name!r}. Rename one.", "features", name)
    if holders[0].roles.get(name) == "target":
        raise TaskError(f"Column {name!r} is the outcome, not a feature.", "features", name)
    return holders[0]


def _constant_within_decisions(offers: Offers, values: Values) -> bool:
    array, segments = as_array(values), offers.segments
    head = array[: segments.offsets[1]]
    return bool(
        (head == head[0]).all() and (array == segments.spread(array[segments.starts])).all()
    )


def _read_column(
    table: TableReader, name: Hashable, rows: np.ndarray | None, asked: bool
) -> Values:
    """The values at `rows`, or at every row."""
    kind = column_kind(table.column(name, "features"), booleans="numeric")
    if kind == "datetime":
        message = f"Column {name!r} holds dates or times. Turn it into a number or a category."
        raise TaskError(message, "features", name)
    values: Values = (
        table.numbers(name, "features") if kind == "numeric" else _categories(table, name, asked)
    )
    values = values if rows is None else values[rows]
    missing = ~np.isfinite(values) if kind == "numeric" else values.codes < 0
    if missing.any():
        where = missing if rows is None else rows[missing]
        raise table.error("features", name, "has a missing or infinite value", where)
    return values


def _categories(table: TableReader, name: Hashable, asked: bool) -> pd.Categorical:
    coded = table.labels(name, "features", missing_ok=True)
    count = len(coded.labels)
    if not isinstance(table.frame[name].dtype, pd.CategoricalDtype):
        _refuse_numbers_as_text(table, name, coded.labels[:200])
    limit = MAX_CATEGORIES if asked else MAX_CATEGORIES_UNASKED
    if count > limit or (not asked and count == len(table) >= 20):
        message = f"Column {name!r} has {count:,} different values, too many for a category."
        advice = (
            f"Pool the rare ones: one named in features_to_use may have up to {MAX_CATEGORIES:,}."
        )
        raise TaskError(message, "features", name, in_code=advice)
    return pd.Categorical.from_codes(*sorted_codes(coded))


def _refuse_numbers_as_text(table: TableReader, name: Hashable, labels: np.ndarray) -> None:
    """One stray word, or a decimal comma, would silently turn a quantity into categories."""
    if looks_like_numbers(labels):
        column = table.frame[name]
        odd = (pd.to_numeric(column, errors="coerce").isna() & column.notna()).to_numpy()
        advice = "These are numbers stored as text."
        in_code = "Convert the column to numbers or to 'category'."
        rows = np.flatnonzero(odd if odd.any() else column.notna())
        raise table.bad_values("features", name, rows, advice, in_code=in_code, whole_column=True)


def _from_slot_columns(offers: Offers, columns: dict[int, Hashable]) -> Values:
    """A feature with a column per alternative. An alternative with no column has 0."""
    slots = offers.row_slots()
    places = [np.flatnonzero(slots == slot) for slot in columns]
    parts = [
        _read_column(offers.table, name, offers.segments.owner[rows], asked=True)
        for name, rows in zip(columns.values(), places, strict=True)
    ]
    categorical = [isinstance(part, pd.Categorical) for part in parts]
    values = np.zeros(len(slots), dtype=object if any(categorical) else float)
    if any(categorical) and not (all(categorical) and sum(map(len, places)) == len(slots)):
        name = list(columns.values())[categorical.index(True)]
        message = f"Column {name!r} holds categories, so every alternative needs such a column."
        raise TaskError(message, "features", name)
    for rows, part in zip(places, parts, strict=True):
        values[rows] = part
    return pd.Categorical(values) if any(categorical) else values
