"""Find the row of the secondary table that describes each alternative or decision."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets._labels import Factor, as_index, as_list, joint_codes, positions_in, sorted_union
from pref_widgets._problems import BadRows, TaskError, listing, plain
from pref_widgets.task.reading.offers import Offers
from pref_widgets.task.reading.table import TableReader


class _Key(NamedTuple):
    secondary: Factor
    primary: Factor  # One per offered alternative.


class Link:
    """`link` maps a column of the secondary table to the primary column, or columns, it matches."""

    def __init__(self, offers: Offers, source: Any, link: Mapping[Hashable, Any] | None) -> None:
        if not isinstance(link, Mapping) or not link:
            raise TaskError(
                "A secondary table needs secondary_to_primary_link, as in "
                "{'secondary column': ['primary column', ...]}.",
                "link",
            )
        self.offers = offers
        self.table = TableReader(source, list(link), "secondary_table")
        self.columns = {name: as_list(primary) for name, primary in link.items()}
        for name, primary in self.columns.items():
            self.table.column(name, "link")
            for column in primary:
                offers.table.column(column, "link")
        # Keys with a column for each side go together by position, in whatever order is given.
        sides = next(filter(self._names_alternatives, self.columns.values()), [])
        for name, primary in self.columns.items():
            if len(primary) == len(sides) == len(offers.columns):
                self.columns[name] = [primary[sides.index(side)] for side in offers.columns]

    @property
    def per_alternative(self) -> bool:
        """Whether the rows of one decision can match different rows of the secondary table."""
        return self.offers.long_rows is not None or any(
            len(primary) != 1 or self._names_alternatives(primary)
            for primary in self.columns.values()
        )

    def rows(self) -> np.ndarray:
        """The secondary row for each offered alternative."""
        keys = [
            _Key(self.table.labels(name, "link", missing_ok=True), self._primary_key(primary))
            for name, primary in self.columns.items()
        ]
        joint = joint_codes([_shared_codes(key) for key in keys])
        held, wanted = joint[: len(self.table)], joint[len(self.table) :]
        matches = np.bincount(held, minlength=joint.max() + 1)[wanted]
        for bad, problem in ((matches == 0, "no row"), (matches > 1, "more than one row")):
            if bad.any():
                raise self._mismatch(keys, wanted, np.flatnonzero(bad), problem)
        row_of = np.empty(joint.max() + 1, dtype=np.intp)
        row_of[held] = np.arange(len(held))
        return row_of[wanted]

    def _names_alternatives(self, primary: list[Hashable]) -> bool:
        return not self.offers.unlabelled and set(primary) == set(self.offers.columns)

    def _primary_key(self, primary: list[Hashable]) -> Factor:
        offers = self.offers
        if self._names_alternatives(primary):
            return Factor(offers.codes, offers.entities.to_numpy())
        columns = [offers.table.labels(name, "link") for name in primary]
        if len(primary) == 1:
            return Factor(columns[0].codes[offers.table_rows()], columns[0].labels)
        if len(primary) != len(offers.columns):
            raise TaskError(
                f"A key links to one primary column, or to one per alternative, not to {primary}.",
                "link",
            )
        labels = sorted_union([column.labels for column in columns])
        grid = np.array([column.lookup(positions_in(labels, column.labels)) for column in columns])
        return Factor(grid[offers.row_slots(), offers.table_rows()], labels.to_numpy())

    def _mismatch(
        self, keys: list[_Key], wanted: np.ndarray, bad: np.ndarray, problem: str
    ) -> TaskError:
        distinct = bad[~pd.Index(wanted[bad]).duplicated()]
        shown = "; ".join(
            ", ".join(
                f"{name}={plain(key.primary.labels[key.primary.codes[row]])!r}"
                for name, key in zip(self.columns, keys, strict=True)
            )
            for row in distinct[:5]
        )
        more = f" and {len(distinct) - 5:,} more" if len(distinct) > 5 else ""
        positions = pd.unique(self.offers.table_rows()[bad])
        rows = self.offers.table.frame.index[positions]
        reason = f"the secondary table has {problem} for {shown}{more}"
        return TaskError(
            f"The secondary table has {problem} for {shown}{more}. "
            f"This affects {len(rows):,} of {len(self.offers.table):,} rows: {listing(rows)}.",
            "link",
            next(iter(self.columns)),
            rows,
            bad_rows=BadRows(positions, reason) if len(rows) < len(self.offers.table) else None,
        )


def _shared_codes(key: _Key) -> np.ndarray:
    """Both tables' values in one numbering, the secondary table's first."""
    secondary, primary = as_index(key.secondary.labels), as_index(key.primary.labels)
    if {secondary.inferred_type, primary.inferred_type} == {"integer", "string"}:
        # Each file is typed on its own, so the same ids can arrive as 7 and as "7".
        secondary, primary = secondary.astype(str), primary.astype(str)
    positions = positions_in(primary, secondary)
    exact = primary.get_indexer(secondary)
    positions[(exact < 0) & np.isin(positions, exact)] = -1  # An exact spelling has no rival.
    held = key.secondary.lookup(positions)
    return np.concatenate([held, key.primary.codes])
