"""The user's tables, as the builder reads them."""

import pandas as pd

from pref_widgets._frames import is_frame
from pref_widgets._names import a_kind
from pref_widgets.task import as_frame
from pref_widgets.task.guess import Roles, Sample, guess
from pref_widgets.widgets.builder.preparation import Preparation
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.following import Origin
from pref_widgets.widgets.traits import Labels


class UserTable:
    """An index that says something counts among the columns, as `index_columns`.

    That is one with a name, or in a secondary table any index of labels.
    """

    def __init__(self, origin: Origin, secondary: bool = False) -> None:
        if not is_frame(table := origin.held):
            raise TypeError(f"TaskBuilder takes DataFrames, not {a_kind(table)} ({origin.name}).")
        self.origin, self.name = origin, origin.name
        self._is_pandas = isinstance(table, pd.DataFrame)
        self._plain = Traced(as_frame(table, "table", []), origin.source)
        indexed = _index_can_be_columns(self._plain.value, secondary)
        self._traced = self._plain.reset_index() if indexed else self._plain
        self.frame: pd.DataFrame = self._traced.value
        self.index_columns = list(self.frame.columns[: self.frame.shape[1] - table.shape[1]])
        self.labels = Labels(self.frame.columns)
        self.sample = Sample(self.frame)

    def guess(self, layout: str | None = None) -> Roles | None:
        """From the columns proper, if they are enough."""
        without_index = self.index_columns and guess(Sample(self._plain.value), layout)
        return without_index or guess(self.sample, layout)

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
