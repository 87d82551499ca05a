"""A bounded look at a table, so that guessing costs the same at any number of rows."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pref_widgets._labels import COLLECTIONS, Factor, factorize, parse_list
from pref_widgets._names import words
from pref_widgets._problems import plain
from pref_widgets._values import as_numbers, best_notation, column_kind, numbers_in_text

SAMPLE_ROWS = 1500
MOST_COLUMNS = 400
_FIRST_CELLS = 200
_TIE = r"\s*=\s*"
_BRACE = re.compile("[{}]")
_FEWEST_GROUPS = 8
_MOST_AMOUNTS = 15

Result = TypeVar("Result")


def is_numeral(word: str) -> bool:
    return word.isdecimal() or word in ("one", "two", "three", "four")


class SampledColumn:
    """One column's values in the rows at hand."""

    def __init__(self, name: Hashable, values: pd.Series) -> None:
        self.name, self.values = name, values
        self.words = words(name)
        self.text = "".join(self.words)
        self.stem = tuple(word for word in self.words if not is_numeral(word))
        self.kind = column_kind(values)
        self.is_number = self.kind == "numeric"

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

    @property
    def numbered(self) -> np.ndarray:
        """Its numbers, or else a number for each label."""
        return self.numbers if self.is_number else np.where(self.codes < 0, np.nan, self.codes)

    @cached_property
    def is_whole(self) -> bool:
        known = self.numbers[~np.isnan(self.numbers)] if self.is_number else np.empty(0)
        return len(known) > 0 and bool(np.isfinite(known).all() and (known % 1 == 0).all())

    @cached_property
    def is_text(self) -> bool:
        if self.kind != "categorical":
            return False
        return any(isinstance(label, str) for label in self.coded.labels[:5]) and not self.is_flag

    @cached_property
    def is_numbers_as_text(self) -> bool:
        """As a stray "?" makes a column of a file. A categorical is meant as it is."""
        if not self.is_text or isinstance(self.values.dtype, pd.CategoricalDtype):
            return False
        labels = self.coded.labels[:_FIRST_CELLS]
        if not any(str(label)[-1:].isdecimal() for label in labels[:10]):
            return False
        return bool(np.isnan(numbers_in_text(labels, units=False)).mean() < 0.5)

    @cached_property
    def is_amounts(self) -> bool:
        """Whether it holds a few amounts such as €35, as an attribute of a conjoint study does."""
        labels = self.coded.labels
        if not self.is_text or len(labels) > _MOST_AMOUNTS or self.is_numbers_as_text:
            return False
        is_categorical = isinstance(self.values.dtype, pd.CategoricalDtype)
        return not (is_categorical or np.isnan(numbers_in_text(labels)).any())

    @cached_property
    def spells_dates(self) -> bool:
        """Whether it is text of whole dates. A time of day or a weekday is none."""
        texts = [str(label) for label in self.coded.labels[:40]] if self.is_text else []
        dated = [text for text in texts if len(re.findall(r"\d+", text)) >= 2 and text[2:3] != ":"]
        dated = [text for text in dated if len(text) >= 6 and text[1] != ":"]
        return len(dated) > len(texts) / 2 and best_notation(dated, dates_only=True).share > 0.8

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
        texts: Any = self.coded.labels[:20] if self.is_text else []
        plain_texts = [t for t in texts if isinstance(t, str) and parse_list(t) is t]
        for mark in ">|;,":
            # Many ballots name only one candidate, and few other texts hold a ">" between words.
            fewest = max(0, 0.25 * len(texts)) if mark == ">" else max(2, 0.7 * len(texts))
            if sum(mark in text.strip()[1:-1] for text in plain_texts) > fewest:
                return rf"\s*[{mark}]\s*"
        return None

    @cached_property
    def lists(self) -> list[list[Any]] | None:
        """The first cells, if they are lists or text that spells lists. A missing one is empty."""
        if self.values.dtype.kind not in "OU":
            return None
        first = self.values.iloc[:_FIRST_CELLS].tolist()
        if self.separator:
            gaps = f"{self.separator}|{_TIE}"
            first = [
                re.split(gaps, _BRACE.sub("", c).strip()) if isinstance(c, str) else c
                for c in first
            ]
        elif not any(isinstance(parse_list(cell), COLLECTIONS) for cell in first[:10]):
            return None
        lists = [_flat(parse_list(cell)) for cell in first]
        return lists if all(isinstance(item, Hashable) for row in lists for item in row) else None

    @property
    def items(self) -> set[Any]:
        """What `lists` hold."""
        return {item for row in self.lists or [] for item in row}

    def same_as(self, other: "SampledColumn") -> np.ndarray:
        return self.cells == other.cells


def _flat(cell: Any) -> list[Any]:
    if isinstance(cell, COLLECTIONS):
        return [item for inner in cell for item in _flat(inner)]
    return [] if pd.isna(cell) is True else [cell]


def rarely_alike(
    columns: list[SampledColumn], share: float = 0.03, ignoring: Collection[Any] = ()
) -> bool:
    """Whether at most this share of the rows has the same value in two of the columns."""
    cells = np.column_stack([column.cells for column in columns])
    codes, labels = pd.factorize(cells.ravel())
    codes[np.isin(codes, [at for at, label in enumerate(labels) if label in ignoring])] = -1
    codes = np.sort(codes.reshape(cells.shape), axis=1)
    repeats = (codes[:, 1:] == codes[:, :-1]) & (codes[:, 1:] >= 0)
    return bool(repeats.any(axis=1).mean() <= share)


class Sample:
    """Rows from all over a table, and the few facts that need the whole of a column."""

    def __init__(self, table: pd.DataFrame, most_rows: int = SAMPLE_ROWS) -> None:
        self.table = table
        self.holds_all = len(table) <= most_rows
        if self.holds_all:
            self.rows = table.dropna(how="all")
        else:
            drawn = np.random.default_rng(0).choice(len(table), most_rows, replace=False)
            self.rows = table.take(np.sort(drawn))
        self.columns = [SampledColumn(*item) for item in self.rows.iloc[:, :MOST_COLUMNS].items()]
        self._by_name = {column.name: column for column in self.columns}
        self._kept: dict[Hashable, Any] = {}

    def __getitem__(self, name: Hashable) -> SampledColumn:
        if name not in self._by_name:
            self._by_name[name] = SampledColumn(name, self.rows[name])
        return self._by_name[name]

    def kept(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result of `compute`, which runs only once for each `key`."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def has_gaps(self, name: Hashable) -> bool:
        """Whether a column lacks a value anywhere in the table, blank rows aside."""

        def compute() -> bool:
            gaps = self.table[name].isna()
            return bool(gaps.any() and self.table[gaps].notna().any(axis=None))

        return self.kept(("gaps", name), compute)

    def all_labels(self, name: Hashable) -> list[Any]:
        """Every value that the column holds, also those too rare for the sample."""
        whole = SampledColumn(name, self.table[name])
        return self.kept(("labels", name), lambda: sorted(map(plain, whole.coded.labels), key=str))

    def whole(self, key: Sequence[Hashable]) -> pd.DataFrame:
        """Some of the groups that the columns `key` form, each with all of its rows."""
        return self.kept(("whole", *key), lambda: _whole_groups(self.table, key))


def _whole_groups(rows: pd.DataFrame, key: Sequence[Hashable]) -> pd.DataFrame:
    for name in key:
        if len(rows) > SAMPLE_ROWS:
            first = rows[name].iloc[:SAMPLE_ROWS].unique()
            if len(first) < _FEWEST_GROUPS:
                first = rows[name].iloc[: 100 * SAMPLE_ROWS].unique()[:_FEWEST_GROUPS]
            rows = rows[rows[name].isin(first)]
            codes = pd.factorize(rows[name], use_na_sentinel=False)[0]
            fitting = np.searchsorted(np.bincount(codes).cumsum(), SAMPLE_ROWS)
            rows = rows[codes < max(fitting, _FEWEST_GROUPS if len(rows) < 20 * SAMPLE_ROWS else 3)]
    return rows.dropna(how="all")
