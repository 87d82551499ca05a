"""The user's tables, as the builder reads them."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from pref_widgets._frames import is_frame
from pref_widgets._names import a_kind, did_you_mean, findable, labels_for
from pref_widgets.codegen import Traced
from pref_widgets.layouts import (
    Layout,
    Preparation,
    Recognition,
    Sample,
    recognise,
    with_shared_roles,
)
from pref_widgets.task import TaskError, as_frame


class UserTable:
    """An index that says something counts among the columns, as `index_columns`.

    That is one with a name, or in a secondary table any index of labels. `origin` has the table as
    `held`, with its `name` and the `source` by which code refers to it.
    """

    def __init__(self, origin: Any, secondary: bool = False) -> None:
        if not is_frame(table := origin.held):
            raise TypeError(f"TaskBuilder takes DataFrames, not {a_kind(table)} ({origin.name}).")
        self.origin, self.name = origin, origin.name
        self._is_pandas = isinstance(table, pd.DataFrame)
        self._plain = Traced(as_frame(table, "table", []), origin.source)
        indexed = _index_can_be_columns(self._plain.value, secondary)
        self._traced = self._plain.reset_index() if indexed else self._plain
        self.frame: pd.DataFrame = self._traced.value
        self.index_columns = list(self.frame.columns[: self.frame.shape[1] - table.shape[1]])
        self.labels = labels_for(map(findable, self.frame.columns))
        self.sample = Sample(self.frame)

    def recognise(self, layouts: Mapping[str, Layout], layout: str | None = None) -> Recognition:
        """From the columns proper, if they are enough."""
        found = recognise(self.sample, layout, layouts)
        if self.index_columns:
            proper = recognise(Sample(self._plain.value), layout, layouts)
            # A layout with no shared roles reads the table as a whole, index and all.
            if proper.readings and proper.readings[0].layout.shared_roles:
                readings = (with_shared_roles(self.sample, one) for one in proper.readings)
                return proper._replace(readings=tuple(readings))
        return found

    def key(self, given: Any) -> Hashable:
        """The column that a link gives by its name, or by its label."""
        for name, label in self.labels.items():
            if given in (label, name):
                return name
        raise TaskError(f"There is no column {given!r}.{did_you_mean(given, self.labels)}", "link")

    def preparation(self, variable: str) -> Preparation:
        steps = Preparation(self._plain, self._is_pandas, variable)
        if self.index_columns:
            steps.replace(self._traced)
        return steps


def _index_can_be_columns(frame: pd.DataFrame, secondary: bool) -> bool:
    names = frame.index.names
    if None in names and not (secondary and frame.index.dtype.kind == "O"):
        return False
    clash = any(name in frame.columns for name in names if name is not None)
    return frame.columns.nlevels == 1 and len(set(names)) == len(names) and not clash
