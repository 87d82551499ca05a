"""The pandas steps that come before a task, with their code, and a note on rows left out."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from pref_widgets._problems import listing
from pref_widgets.codegen import Traced


def unused_name(name: str, taken: Iterable[Hashable]) -> str:
    """`name`, with as many underscores after it as make it new."""
    taken = set(taken)
    while name in taken:
        name += "_"
    return name


class Preparation:
    """`table` is the result so far. The user's own frame, and its name, are never changed."""

    def __init__(self, table: Traced, is_pandas: bool, variable: str) -> None:
        self.table, self._is_pandas, self._variable = table, is_pandas, variable
        self.lines: list[str] = []
        self.notes: list[str] = []
        self._is_copy = False

    @property
    def frame(self) -> Traced:
        """The table, where pandas' own methods are needed."""
        if self._is_pandas or self.table.source == self._variable:
            return self.table
        return Traced(self.table.value, f"{self.table.source}.to_pandas()")

    def replace(self, table: Traced) -> None:
        self.lines.append(f"{self._variable} = {table.source}")
        self.table, self._is_copy = Traced(table.value, self._variable), False

    def name(self, variable: str, value: Traced) -> Traced:
        """Keep a value in a variable of its own."""
        self.lines.append(f"{variable} = {value.source}")
        return Traced(value.value, variable)

    def run(self, call: Traced) -> None:
        """Record a call that changes such a value in place."""
        self.lines.append(call.source)

    def unused(self, name: str) -> str:
        return unused_name(name, self.table.value.columns)

    def add(self, name: str, values: Traced) -> str:
        name = self.unused(name)
        self.replace(self.frame.assign(**{name: values}))
        return name

    def split(self, column: Hashable, pattern: str) -> None:
        """Text such as "a > b" becomes a list."""
        self._set(column, self._own(column).str.strip().str.split(pattern, regex=True))

    def recode(self, column: Hashable, values: Mapping[Any, Any]) -> None:
        self._set(column, self._own(column).map(dict(values)))

    def blank(self, columns: list[Any], labels: list[Any]) -> None:
        """These labels stand for no value."""
        cells = self._own(columns)
        self._set(columns, cells.mask(cells.isin(labels)))
        self.notes.append(f"Read as empty: {listing(labels)}.")

    def blank_repeats(self, columns: list[Any]) -> None:
        """An alternative that a row names twice keeps its first place."""
        for at, name in enumerate(columns[1:], 1):
            cells = self.table.value[columns[: at + 1]].astype(object)
            if count := cells.iloc[:, :at].eq(cells[name], axis=0).any(axis=1).sum():
                own = self._own(name).astype("object")
                again = self.table[columns[:at]].astype("object").eq(own, axis=0).any(axis=1)
                self._set(name, self.table[name].mask(again))
                self.notes.append(f"Passed over: {count:,} in {name!r} that were already named.")

    def read_as_numbers(self, column: Hashable) -> None:
        self._set(column, Traced(pd, "pd").to_numeric(self._own(column), errors="coerce"))
        self.notes.append(f"{column!r} is text, and is read as numbers.")

    def read_as_levels(self, column: Hashable) -> None:
        values = self._own(column)
        # Blanks make whole numbers floats, whose levels would be called 1.0 and 2.0.
        if values.value.dtype.kind == "f" and (values.value.dropna() % 1 == 0).all():
            values = values.astype("Int64")
        self._set(column, values.astype("category"))

    def _own(self, column: Any) -> Traced:
        """The column, in a copy of the table that may be written to."""
        if not self._is_copy:
            self.replace(self.frame.copy())
            self._is_copy = True
        return self.table[column]

    def _set(self, column: Any, values: Traced) -> None:
        # Not by `assign`, which would make the user's name a keyword in the code.
        self.lines.append(f"{self.table[column].source} = {values.source}")
        self.table.value[column] = values.value

    def drop_gaps(self, columns: Sequence[Hashable], **options: Any) -> None:
        gappy = [name for name in dict.fromkeys(columns) if self.table.value[name].hasnans]
        if gappy and (not options or len(gappy) == len(columns)):
            self.keep(self.frame.dropna(subset=gappy, **options), f"with no {listing(gappy)}")

    def drop_decisions_with_gaps(self, decision: Sequence[Hashable], column: Hashable) -> None:
        if not decision:
            self.drop_gaps([column])
        elif self.table.value[column].hasnans:
            gap = self.unused("gap")
            marked = self.frame.assign(**{gap: self.frame[column].isna()})
            gappy = marked.groupby(list(decision), dropna=False, observed=True)[gap].transform(
                "any"
            )
            self.keep(self.frame[~gappy], f"of decisions with no {column!r}")

    def drop_labels(self, column: Hashable, labels: list[Any]) -> None:
        if labels:
            kept = self.frame[~self.frame[column].isin(labels)]
            self.keep(kept, f"whose {column!r} is {listing(labels)}")

    def drop_alike(self, first: Hashable, second: Hashable, reason: str) -> None:
        sides = [self.frame[first], self.frame[second]]
        # Categories compare only if they are the same ones.
        if any(isinstance(side.value.dtype, pd.CategoricalDtype) for side in sides):
            sides = [side.to_numpy() for side in sides]
        wanted = sides[0].differs_from(sides[1])
        if pd.isna(wanted.value).any():
            wanted = self.frame[first].ne(self.frame[second]).fillna(True)
        if not wanted.value.all():
            self.keep(self.frame[wanted], reason)

    def keep(self, table: Traced, reason: str) -> None:
        if dropped := len(self.table.value) - len(table.value):
            rows = "row" if dropped == 1 else "rows"
            self.notes.append(f"Left out: {dropped:,} {rows} {reason}.")
            self.replace(table)
