"""The ways in which a long table's rows could belong together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import joint_codes
from pref_widgets.layouts import names
from pref_widgets.layouts.roles import Guess
from pref_widgets.layouts.sample import Sample, SampledColumn

MOST_KEYS = 10
# With no telling names, this many decisions must fit the pattern, so that chance cannot.
FEWEST_UNNAMED_DECISIONS = 8


class Grouping:
    """The groups of rows that some key columns form."""

    def __init__(self, key: tuple[SampledColumn, ...], columns: list[SampledColumn]) -> None:
        self.key = key
        self.others = [column for column in columns if column not in key]
        self.codes = joint_codes([column.codes for column in key])
        self.sizes = np.bincount(self.codes)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes, values, len(self.sizes))

    def distinct(self, column: SampledColumn) -> int:
        """The number of different (decision, value) pairs."""
        known = column.codes >= 0
        return len(pd.unique(self.codes[known] * len(column.labels) + column.codes[known]))

    def varies(self, column: SampledColumn) -> bool:
        """Whether the column differs within some decision."""
        return bool(self.distinct(column) > np.count_nonzero(self.sum(column.codes >= 0)))

    def marks_one(self, marked: np.ndarray, named: bool) -> bool:
        """Whether each decision has one marked row. If `named`, some may be unanswered."""
        counts = self.sum(marked)
        if named and np.mean(counts > 0) >= 0.5:
            counts = counts[counts > 0]
        return bool(np.mean(counts == 1) >= 0.95)

    def key_says(self, vocabulary: frozenset[str]) -> bool:
        return any(column.says(vocabulary) for column in self.key)

    @cached_property
    def alternatives(self) -> list[SampledColumn]:
        """Columns whose values recur between decisions, but never within one, bar a slip."""
        fewest = len(self.codes) * (0.99 if self.key_says(names.DECISIONS) else 1)
        found = [
            column
            for column in self.others
            if column.is_label
            and self.sizes.max() <= len(column.labels) <= 0.75 * len(self.codes)
            and self.distinct(column) >= fewest
        ]
        return sorted(found, key=lambda c: (not c.is_text, not c.says(names.ENTITIES)))

    def guess(self, layout: str, **values: Any) -> Guess:
        named = {k: v.name if isinstance(v, SampledColumn) else v for k, v in values.items()}
        return Guess(layout, decision=tuple(column.name for column in self.key), **named)


def groupings(sample: Sample) -> Iterator[Grouping]:
    """By one column, then by two, then by three that are all named as keys."""
    keys = [
        column
        for column in sample.columns
        if (column.is_label or column.kind == "datetime")
        and 2 <= len(column.labels) <= len(sample.rows) / _fewest_rows([column])
        and column.codes.min() >= 0
    ]
    keys = sorted(keys, key=lambda column: not column.says(names.DECISIONS))[:MOST_KEYS]
    named = [column for column in keys if column.says(names.DECISIONS | names.SEQUENCES)][:5]
    for key in chain(combinations(keys, 1), combinations(keys, 2), combinations(named, 3)):
        grouping = Grouping(key, sample.columns)
        if grouping.sizes.mean() >= _fewest_rows(key):
            yield grouping


def _fewest_rows(key: Sequence[SampledColumn]) -> float:
    """For each decision, on average. Many a voter names only one candidate."""
    return 1.2 if names.unlisted_come_last([column.name for column in key]) else 1.8
