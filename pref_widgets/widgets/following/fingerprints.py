"""An object as it was, and whether it has since been changed in place.

Checks run after every cell, so their cost must not grow with a table that has not been touched.
"""

import copy
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from pref_widgets._frames import column_names, frame_types, is_dask

WATCHED_CELLS = 50_000
FEWEST_WATCHED_ROWS = 10
CHANGED, EDITED, REFITTED = "has changed", "has been edited", "has been refitted"


class Fingerprint:
    """`held` is a shallow copy of `value`, which later changes to `value` do not reach."""

    def __init__(self, value: Any) -> None:
        self.value = self.held = value

    def change(self, read_values: bool = True) -> str:
        """Words that follow the object's name, or "" if it is as it was.

        A table's values can be read only while none of the user's code is running.
        """
        return ""


def fingerprint(value: Any) -> Fingerprint:
    kind = type(value)
    library = next((lib for frame, lib in frame_types().items() if issubclass(kind, frame)), None)
    if library == "pandas":
        return _PandasTable(value)
    if library == "polars":
        return _PolarsTable(value)
    if is_dask(value):
        return _DaskTable(value)
    if issubclass(kind, Mapping) and all(map(is_model, value.values())):
        return _Models(value)
    if kind in (dict, list):
        return _Container(value)
    return _Attributes(value) if is_model(value) or is_task(value) else Fingerprint(value)


def is_model(value: object) -> bool:
    return hasattr(type(value), "fit_task")


def is_task(value: object) -> bool:
    return hasattr(type(value), "require_outcomes")


def _same_objects(these: Sequence[Any], those: Sequence[Any]) -> bool:
    return len(these) == len(those) and all(map(operator.is_, these, those))


class _TableFingerprint(Fingerprint):
    _edited = False

    def change(self, read_values: bool = True) -> str:
        if not self._same_columns():
            return "has other columns now"
        if len(self.value) != len(self.held):
            return "has other rows now"
        if read_values:
            self._edited = not self._same_values()
        return EDITED if self._edited else ""

    @property
    def _step(self) -> int:
        """Between the rows that are watched: all of a small table, and a spread of a large one."""
        rows, columns = self.held.shape
        return max(1, rows // max(FEWEST_WATCHED_ROWS, WATCHED_CELLS // max(columns, 1)))

    def _same_columns(self) -> bool:
        raise NotImplementedError

    def _same_values(self) -> bool:
        raise NotImplementedError


class _PandasTable(_TableFingerprint):
    """While a copy shares its arrays, pandas 3 must give the table new ones in order to edit it.

    So the values are compared only after that. pandas 2 also writes into the shared arrays.
    """

    def __init__(self, value: pd.DataFrame) -> None:
        self.value, self.held = value, value.copy(deep=False)
        self._sharer = value.copy(deep=False)
        self._arrays, self._equal = self._current_arrays(), True
        copies_on_write = int(pd.__version__.partition(".")[0]) >= 3 and self._arrays
        self._excerpt = None if copies_on_write else value.iloc[:: self._step].copy()

    def _current_arrays(self) -> list[Any]:
        # pandas has no public way to ask this that is cheap for a wide table.
        blocks = getattr(getattr(self.value, "_mgr", None), "blocks", ())
        return [block.values for block in blocks]

    def _same_columns(self) -> bool:
        return self.value.columns.equals(self.held.columns)

    def _same_values(self) -> bool:
        if not _same_objects(arrays := self._current_arrays(), self._arrays):
            self._arrays, self._equal = arrays, _equal(self.value, self.held)
            self._sharer = self.value.copy(deep=False)
        if self._excerpt is None or not self._equal:
            return self._equal
        return _equal(self.value.iloc[:: self._step], self._excerpt)


class _PolarsTable(_TableFingerprint):
    def __init__(self, value: Any) -> None:
        self.value, self.held = value, value.clone()
        self._excerpt = value.gather_every(self._step)

    def _same_columns(self) -> bool:
        return self.value.columns == self.held.columns

    def _same_values(self) -> bool:
        comparable = [name for name, kind in self.held.schema.items() if not kind.is_object()]
        return _equal(self.value.gather_every(self._step)[comparable], self._excerpt[comparable])


def _equal(table: Any, other: Any) -> bool:
    try:
        return bool(table.equals(other))
    except Exception:  # Cells may hold objects that refuse to be compared.
        return False


class _DaskTable(Fingerprint):
    """Its keys name the work that gives it, so none of that work is started."""

    def __init__(self, value: Any) -> None:
        self.value, self.held = value, value.copy()

    def change(self, read_values: bool = True) -> str:
        if column_names(self.value) != column_names(self.held):
            return "has other columns now"
        return "" if self.value.expr is self.held.expr else EDITED


class _Attributes(Fingerprint):
    """A model or a task. A fit gives a model new attributes, and leaves the old ones whole."""

    def __init__(self, value: Any) -> None:
        self.value, self.held = value, copy.copy(value)
        self._attributes = {k: v for k, v in vars(value).items() if not k.startswith("_")}

    def change(self, read_values: bool = True) -> str:
        now = vars(self.value)
        changed = [name for name, was in self._attributes.items() if now.get(name) is not was]
        if not changed:
            return ""
        return REFITTED if any(name.endswith("_") for name in changed) else CHANGED


class _Container(Fingerprint):
    def __init__(self, value: Any) -> None:
        self.value = self.held = value
        self._items = self._current_items()

    def _current_items(self) -> list[Any]:
        value = self.value
        return [*value, *value.values()] if isinstance(value, Mapping) else list(value)

    def change(self, read_values: bool = True) -> str:
        return "" if _same_objects(self._current_items(), self._items) else CHANGED


class _Models(_Container):
    def __init__(self, value: Mapping[Any, Any]) -> None:
        super().__init__(value)
        self._models = {key: _Attributes(model) for key, model in value.items()}
        self.held = {key: model.held for key, model in self._models.items()}

    def change(self, read_values: bool = True) -> str:
        changes = (model.change() for model in self._models.values())
        within = next(filter(None, changes), "")
        return super().change() or (within and f"has a model that {within}")
