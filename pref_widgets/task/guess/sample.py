"""A bounded look at a table, so that guessing costs the same at any number of rows."""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import COLLECTIONS, Factor, factorize, parse_list
from pref_widgets._problems import plain
from pref_widgets._values import as_numbers
from pref_widgets.task.guess import names

SAMPLE_ROWS = 1500
MOST_COLUMNS = 400
_FIRST_CELLS = 200


class Column:
    """One column's values in the rows at hand."""

    def __init__(self, name: Hashable, values: pd.Series) -> None:
        self.name, self.values = name, values
        self.words = names.words(name)
        self.text = "".join(self.words)
        self.is_number = values.dtype.kind in "iuf"

    def says(self, vocabulary: frozenset[str]) -> bool:
        return self.text in vocabulary or not vocabulary.isdisjoint(self.words)

    @cached_property
    def coded(self) -> Factor:
        """Cells that cannot be labels, such as lists, count as missing."""
        try:
            return factorize(self.values)
        except (TypeError, NotImplementedError):
            return Factor(np.full(len(self.values), -1), np.empty(0, dtype=object))

    @property
    def codes(self) -> np.ndarray:
        return self.coded.codes

    @cached_property
    def labels(self) -> frozenset[Any]:
        return frozenset(self.coded.labels.tolist())

    @cached_property
    def cells(self) -> np.ndarray:
        """As objects, with NaN, which equals nothing, where one is missing."""
        return self.coded.lookup(self.coded.labels.astype(object), np.nan)

    @cached_property
    def numbers(self) -> np.ndarray:
        """Yes and true are 1. Other text is NaN."""
        if self.values.dtype.kind in "iufb":
            return self.values.to_numpy(dtype=float, na_value=np.nan)
        return self.coded.lookup(as_numbers(self.coded.labels), np.nan)

    @cached_property
    def is_whole(self) -> bool:
        known = self.numbers[~np.isnan(self.numbers)] if self.is_number else np.empty(0)
        return len(known) > 0 and bool(np.isfinite(known).all() and (known % 1 == 0).all())

    @cached_property
    def is_text(self) -> bool:
        if self.values.dtype.kind not in "OUS":
            return False
        return any(isinstance(label, str) for label in self.coded.labels[:5]) and not self.is_flag

    @cached_property
    def is_numbers_as_text(self) -> bool:
        """As a stray "?" makes a column of a file. A categorical is meant as it is."""
        if not self.is_text or isinstance(self.values.dtype, pd.CategoricalDtype):
            return False
        numbers = pd.to_numeric(pd.Series(self.coded.labels, dtype=object), errors="coerce")
        return bool(numbers.notna().mean() > 0.5)

    @cached_property
    def is_label(self) -> bool:
        """Whether it could name things."""
        return self.is_whole or (self.values.dtype.kind in "OUS" and bool(self.labels))

    @cached_property
    def is_flag(self) -> bool:
        labels = self.coded.labels
        return len(labels) == 2 and set(as_numbers(labels)) == {0, 1}

    @cached_property
    def separator(self) -> str | None:
        """A pattern that splits text such as "a > b > c", where most cells have the same mark."""
        texts = self.coded.labels[: 20 * self.is_text]
        plain_texts = [t for t in texts if isinstance(t, str) and parse_list(t) is t]
        for mark in ">|;,":
            if sum(mark in text for text in plain_texts) > max(2, 0.7 * len(texts)):
                return rf"\s*[{mark}]\s*"
        return None

    @cached_property
    def lists(self) -> list[list[Any]] | None:
        """The first cells, if they are lists or text that spells lists. A missing one is empty."""
        if self.values.dtype.kind not in "OU":
            return None
        first = self.values.iloc[:_FIRST_CELLS].tolist()
        if self.separator:
            first = [re.split(self.separator, c) if isinstance(c, str) else c for c in first]
        elif not any(isinstance(parse_list(cell), COLLECTIONS) for cell in first[:10]):
            return None
        lists = [_flat(parse_list(cell)) for cell in first]
        return lists if all(isinstance(item, Hashable) for row in lists for item in row) else None

    def same_as(self, other: "Column") -> np.ndarray:
        return self.cells == other.cells


def _flat(cell: Any) -> list[Any]:
    if isinstance(cell, COLLECTIONS):
        return [item for inner in cell for item in _flat(inner)]
    return [] if pd.isna(cell) is True else [cell]


def columns_in(rows: pd.DataFrame) -> list[Column]:
    return [Column(name, values) for name, values in rows.iloc[:, :MOST_COLUMNS].items()]


class Sample:
    """Rows from all over a table, and the few facts that need the whole of a column."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.holds_all = len(table) <= SAMPLE_ROWS
        if self.holds_all:
            self.rows = table.dropna(how="all")
        else:
            drawn = np.random.default_rng(0).choice(len(table), SAMPLE_ROWS, replace=False)
            self.rows = table.take(np.sort(drawn))
        self.columns = columns_in(self.rows)
        self._by_name = {column.name: column for column in self.columns}
        self._gaps: dict[Hashable, bool] = {}
        self._labels: dict[Hashable, list[Any]] = {}
        self._wholes: dict[tuple[Hashable, ...], pd.DataFrame] = {}

    def __getitem__(self, name: Hashable) -> Column:
        if name not in self._by_name:
            self._by_name[name] = Column(name, self.rows[name])
        return self._by_name[name]

    def has_gaps(self, name: Hashable) -> bool:
        """Blank rows aside."""
        if name not in self._gaps:
            gaps = self.table[name].isna()
            self._gaps[name] = bool(gaps.any() and self.table[gaps].notna().any(axis=None))
        return self._gaps[name]

    def all_labels(self, name: Hashable) -> list[Any]:
        """Every value that the column holds, also those too rare for the sample."""
        if name not in self._labels:
            labels = Column(name, self.table[name]).coded.labels
            self._labels[name] = sorted(map(plain, labels), key=str)
        return self._labels[name]

    def whole(self, key: Sequence[Hashable]) -> pd.DataFrame:
        """Some of the groups that the columns `key` form, each with all of its rows."""
        if tuple(key) not in self._wholes:
            rows = self.table
            for name in key:
                if len(rows) > SAMPLE_ROWS:
                    rows = rows[rows[name].isin(rows[name].iloc[:SAMPLE_ROWS].unique())]
                    codes = pd.factorize(rows[name], use_na_sentinel=False)[0]
                    fitting = np.searchsorted(np.bincount(codes).cumsum(), SAMPLE_ROWS)
                    rows = rows[codes < max(fitting, 3)]
            self._wholes[tuple(key)] = rows.dropna(how="all")
        return self._wholes[tuple(key)]
