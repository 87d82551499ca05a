"""Which alternatives each decision offered, from columns, lists or a long table."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import (
    LabelLists,
    joint_codes,
    merge_spellings,
    positions_in,
    sorted_codes,
    sorted_union,
)
from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError, listing
from pref_widgets._ragged import Segments, repeated_rows
from pref_widgets._values import as_numbers
from pref_widgets.data_processing import PosetVector
from pref_widgets.task.reading.table import TableReader
from pref_widgets.task.teams import Teams

MAX_OFFERED = 100_000_000
NO_CHOICE = "none"
_SIZE_KEYS = ("top_size", "boot_size", "top_size_const", "boot_size_const")


@dataclass
class Offers:
    """The offered alternatives, and the rows of the table that they came from."""

    table: TableReader
    columns: Sequence[Hashable]  # The columns that name the alternatives.
    entities: pd.Index
    segments: Segments
    codes: np.ndarray
    long_rows: np.ndarray | None = None  # In a long table, the row of each alternative.
    slots: np.ndarray | None = None  # Which of `columns` each came from, if some were empty.
    features: dict[Hashable, dict[int, Hashable]] = field(default_factory=dict)  # Slot: column.
    notes: list[str] = field(default_factory=list)  # How the table was read, where it is not plain.
    skips_unanswered: bool = False  # Whether no outcome means "not played", and not a fault.
    unlabelled: bool | None = None  # Whether the entities are only positions, if that is known.
    no_choice: Any = None  # The entity that stands for choosing nothing.
    teams: Teams | None = None
    has_added: bool = False  # Whether some alternatives have no row, and borrow their decision's.
    members: "Offers | None" = None  # Of teams: each game's players, as if they were on offer.

    def __post_init__(self) -> None:
        self.codes, self.entities, merged = merge_spellings(
            self.codes, self.entities, self.segments
        )
        self.notes += spelling_notes(merged)
        if len(repeats := repeated_rows(self.segments, self.codes)):
            names = listing(self.entities[pd.unique(self.codes[repeats])])
            problem = f"repeats {names} within one decision"
            rows, advice = self.table_rows()[repeats], ""
            if self.long_rows is not None and len(pd.unique(self.long_rows)) > self.segments.count:
                advice = "If another column tells such rows apart, pass a list as decision."
            raise self.table.error("alternatives", self.columns[-1], problem, rows, in_code=advice)
        if self.entities.dtype == object and self.entities.inferred_type == "mixed-integer":
            self._require_one_type()

    def _require_one_type(self) -> None:
        """Ids that are 7 in one column and "7" in another would be two entities each."""
        texts = self.entities.astype(str)
        if len(twice := texts[texts.duplicated()]) > 1:
            message = f"The ids {listing(twice)} occur both as numbers and as text."
            advice = f"Give {listing(self.columns)} one type, as with astype(str)."
            raise TaskError(message, "alternatives", self.columns[-1], in_code=advice)

    def table_rows(self) -> np.ndarray:
        """The table's row for each offered alternative."""
        return self.segments.owner if self.long_rows is None else self.long_rows

    def row_slots(self) -> np.ndarray:
        return self.segments.positions() if self.slots is None else self.slots

    def per_decision(self, values: np.ndarray, name: Hashable, role: str) -> np.ndarray:
        """One value per decision, from one per row of the table."""
        if self.long_rows is None:
            return values
        values = values[self.long_rows]
        first = values[self.segments.starts]
        if (varies := values != self.segments.spread(first)).any():
            problem, rows = "changes within a decision", self.long_rows[varies]
            raise self.table.error(role, name, problem, rows, whole_column=varies.mean() > 0.1)
        return first

    def only(self, kept: np.ndarray) -> "Offers":
        """Without the alternatives that are not `kept`. Each decision must keep one."""
        used, codes = np.unique(self.codes[kept], return_inverse=True)
        return replace(
            self,
            entities=self.entities[used],
            segments=Segments.of_sizes(self.segments.sum(kept)),
            codes=codes,
            long_rows=None if self.long_rows is None else self.long_rows[kept],
            slots=self.row_slots()[kept],
        )

    def completed(self) -> tuple["Offers", np.ndarray]:
        """A long table in which every decision offers every entity, and where its own rows went."""
        count, width = self.segments.count, len(self.entities)
        require_cells(count, width, "unranked_last")
        places = self.segments.owner * width + self.codes
        rows = np.repeat(self.table_rows()[self.segments.starts], width)
        rows[places] = self.table_rows()
        whole = replace(
            self,
            segments=Segments(count, width),
            codes=np.tile(np.arange(width), count),
            long_rows=rows,
            has_added=True,
        )
        return whole, places

    def marked(self, name: Hashable) -> tuple[np.ndarray, np.ndarray]:
        """In a long table: the rows that a column of flags or names picks, and those left blank."""
        values = self.table.labels(name, "target", missing_ok=True)
        named = positions_in(self.entities, values.labels)
        if (named >= 0).all() and not np.isin(as_numbers(values.labels), (0, 1)).all():
            picks = self.segments.spread(self.per_decision(values.lookup(named), name, "target"))
            return self.codes == picks, picks < 0
        flags = self.table.flags(name, "target")[self.table_rows()]
        return flags == 1, np.isnan(flags)

    def check_sizes(
        self, name: Hashable, declared: Mapping[str, Any] | None, truth: PosetVector | None = None
    ) -> None:
        """Check the sizes that type kwargs declare. With no `truth`, all of an offer is its top."""
        if not declared:
            return
        if unknown := [key for key in declared if key not in _SIZE_KEYS]:
            hint = did_you_mean(unknown[0], _SIZE_KEYS)
            raise TaskError(f"{unknown[0]!r} is not a type kwarg.{hint}", "type_kwargs")
        segments = self.segments
        levels = np.zeros(segments.n_rows) if truth is None else truth.levels
        top, known = segments.sum(levels == 0), levels[segments.starts] >= 0
        for key, sizes in (("top_size", top), ("boot_size", segments.sizes - top)):
            expected = declared.get(key)
            if expected is None and declared.get(f"{key}_const") and known.any():
                expected, key = sizes[known][0], f"{key}_const"
            if expected is not None and (bad := known & (sizes != expected)).any():
                problem = f"gives a size of {sizes[bad][0]}, where {key} asks for {expected},"
                rows = self.table_rows()[segments.starts[bad]]
                raise self.table.error("type_kwargs", name, problem, rows)

    def locate(self, picks: LabelLists, name: Hashable) -> np.ndarray:
        """The row of each label that the decisions' cells in column `name` pick."""
        decisions = np.repeat(np.arange(self.segments.count), picks.sizes.clip(0))
        labels = picks.items.labels
        known = positions_in(self.entities, labels)
        if (known < 0).all():  # A file's ids can be numbers inside lists and text outside them.
            spellings = self.entities.astype(str)
            known = spellings.get_indexer(labels.astype(str)) if spellings.is_unique else known
        codes = picks.items.lookup(known)
        if (picks.sizes == 1).all():
            hits = np.flatnonzero(self.codes == self.segments.spread(codes))
            rows = np.full(len(codes), -1)
            rows[self.segments.owner[hits]] = hits
        else:
            order = self.segments.argsort(self.codes)
            offered = self.segments.owner * len(self.entities) + self.codes[order]
            wanted = decisions * len(self.entities) + codes
            found = np.searchsorted(offered, wanted).clip(max=len(order) - 1)
            rows = np.where((offered[found] == wanted) & (codes >= 0), order[found], -1)
        if (absent := rows < 0).any():
            values = pd.unique(picks.items.lookup(labels.astype(object), None)[absent])
            unknown = values[0] not in self.entities
            advice = did_you_mean(values[0], self.entities) if unknown else ""
            problem = f"holds {listing(values)}, which was not offered,"
            raise self.table.error("target", name, problem, decisions[absent], advice.strip())
        if (twice := np.bincount(rows, minlength=1)[rows] > 1).any():
            problem = f"repeats {listing(self.entities[pd.unique(self.codes[rows[twice]])])}"
            raise self.table.error("target", name, problem, decisions[twice])
        return rows


def require_cells(n_decisions: int, n_alternatives: int, role: str) -> None:
    if int(n_decisions) * int(n_alternatives) > MAX_OFFERED:
        raise TaskError(
            f"{n_decisions:,} decisions among {n_alternatives:,} alternatives each are too many: "
            f"the limit is {MAX_OFFERED:,} in all.",
            role,
        )


def spelling_notes(merged: dict[str, list[str]]) -> list[str]:
    """A sentence on the labels that `merge_spellings` made one, if there are any."""
    shown = [f"{listing(names)} as {name!r}" for name, names in list(merged.items())[:5]]
    more = f"; and {len(merged) - 5:,} more" if len(merged) > 5 else ""
    return [f"Read as one entity each: {'; '.join(shown)}{more}."] if merged else []


def offers_in_columns(
    table: TableReader, names: Sequence[Hashable], gaps_ok: bool = False
) -> Offers:
    """One alternative per column. With `gaps_ok`, an empty cell offers nothing."""
    if gaps_ok:
        columns = table.places(names, "alternatives")
    else:
        columns = [table.labels(name, "alternatives") for name in names]
    entities = sorted_union([column.labels for column in columns])
    codes = np.empty((len(table), len(names)), dtype=np.int32)
    for slot, column in enumerate(columns):
        column.lookup(positions_in(entities, column.labels).astype(np.int32), out=codes[:, slot])
    if gaps_ok and codes.min() < 0:
        return offers_where(table, names, entities, codes, codes >= 0)
    return Offers(table, names, entities, Segments(*codes.shape), codes.ravel())


def offers_where(
    table: TableReader,
    names: Sequence[Hashable],
    entities: pd.Index,
    codes: np.ndarray,
    offered: np.ndarray,
) -> Offers:
    """The cells of a decisions x slots grid that are on offer."""
    sizes = offered.sum(axis=1)
    if not sizes.all():
        raise table.error("alternatives", names[0], "and its neighbours are all empty", sizes == 0)
    codes = codes[offered]
    used = np.bincount(codes, minlength=len(entities)) > 0
    codes = (np.cumsum(used) - 1)[codes]
    segments = Segments.of_sizes(sizes)
    return Offers(table, names, entities[used], segments, codes, slots=np.nonzero(offered)[1])


def offers_in_lists(table: TableReader, name: Hashable, cells: LabelLists | None = None) -> Offers:
    """A list of alternatives per cell."""
    sizes, items = cells or table.cells(name, "alternatives")
    if (sizes <= 0).any():
        raise table.error("alternatives", name, "lists no alternatives", sizes <= 0)
    if sizes.max() == 1 and any("," in str(label) for label in items.labels):
        raise table.bad_values(
            "alternatives",
            name,
            np.arange(min(3, len(table))),
            "Cells must be lists.",
            in_code="Split the text first, as with Series.str.split(',').",
            whole_column=True,
        )
    segments = Segments.of_sizes(sizes)
    codes, entities = sorted_codes(items)
    if codes.min() < 0:
        raise table.error("alternatives", name, "lists a missing value", segments.owner[codes < 0])
    return Offers(table, [name], entities, segments, codes)


def offers_in_rows(
    table: TableReader,
    decision: Sequence[Hashable],
    alternative: Hashable,
    features: Sequence[Hashable] = (),
) -> Offers:
    """One alternative per row. Decisions are numbered as they first appear.

    With no column of alternatives they are numbered, but for a row with blank `features`.
    """
    if not decision:
        raise TaskError("Name the column that identifies each decision.", "decision")
    numbers = joint_codes([table.labels(name, "decision").codes for name in decision])
    rows = np.argsort(numbers, kind="stable")
    segments = Segments.of_sizes(np.bincount(numbers))
    if alternative is not None:
        codes, entities = sorted_codes(table.labels(alternative, "alternatives"))
        return Offers(table, [alternative], entities, segments, codes[rows], long_rows=rows)
    codes = segments.positions()
    labels: list[Any] = list(range(1, segments.sizes.max() + 1))
    for name in filter(table.has, features):
        blank = table.frame[[name]].isna().to_numpy()[rows, 0]
        if segments.count > 1 and (segments.sum(blank) == 1).all() and len(labels) > 1:
            codes = segments.ranks(blank)
            codes[blank], labels[-1] = len(labels) - 1, NO_CHOICE
            break
    entities = sorted_union([np.array(labels, dtype=object)])
    return Offers(table, decision, entities, segments, codes, long_rows=rows, unlabelled=True)
