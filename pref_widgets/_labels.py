"""Labels become integers here, once, at the boundary."""

import ast
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets._problems import plain

COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)

_SAMPLE = 4096
_LIST_TEXT = re.compile(r"\s*(\[.*\]|\(.*\)|\{.*\})\s*", re.DOTALL)
_LIST_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s][^,]*""")
_INTEGER = re.compile(r"-?[1-9]\d*|0")


class Coded(NamedTuple):
    """`labels[codes]` gives the values back. A missing value has the code -1."""

    codes: np.ndarray
    labels: np.ndarray

    def lookup(self, per_label: np.ndarray, missing: Any = -1) -> np.ndarray:
        """Translate through a table with one entry per label."""
        return np.append(per_label, np.array(missing, dtype=per_label.dtype)).take(self.codes)


def factorize(values: pd.Series | np.ndarray) -> Coded:
    """Number the distinct values that occur, in no promised order."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        categorical = pd.Categorical(values)
        codes, used = _factorize_integers(categorical.codes)
        if len(used) and used[0] < 0:
            codes, used = codes - 1, used[1:]
        return Coded(codes, categorical.categories.to_numpy()[used])
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "ib":
        return _factorize_integers(np.asarray(values))
    if values.dtype == object or getattr(values.dtype, "storage", None) == "python":
        return _factorize_objects(np.ascontiguousarray(values, dtype=object))
    codes, labels = pd.factorize(values)
    return Coded(codes, np.asarray(labels))


def _factorize_integers(values: np.ndarray) -> Coded:
    low, high = (int(values.min()), int(values.max())) if len(values) else (0, -1)
    if not 0 <= high - low <= len(values):
        return Coded(*pd.factorize(values, sort=True))
    codes = np.subtract(values, low, dtype=np.intp) if low else values.astype(np.intp, copy=False)
    used = np.bincount(codes) > 0
    labels = (np.flatnonzero(used) + low).astype(values.dtype)
    return Coded(codes if used.all() else (np.cumsum(used) - 1).take(codes), labels)


def _factorize_objects(values: np.ndarray) -> Coded:
    """A column of names mostly repeats a few objects, and addresses hash faster than text."""
    addresses = np.frombuffer(values.data.cast("B"), dtype=np.intp) if len(values) else values
    sample = addresses[:_SAMPLE]
    if len(values) <= _SAMPLE or len(pd.unique(sample)) > 0.95 * _SAMPLE:
        return Coded(*pd.factorize(values))
    codes, distinct = pd.factorize(addresses, size_hint=_SAMPLE)
    example = np.empty(len(distinct), dtype=np.intp)
    example[codes] = np.arange(len(values))
    merged, labels = pd.factorize(values[example])
    same = len(labels) == len(distinct)
    return Coded(codes if same else merged.take(codes), labels)


def as_index(labels: Any) -> pd.Index:
    """An index of exactly these labels: no integer turns into a float, no tuple into a level."""
    if isinstance(labels, np.ndarray) and labels.dtype.kind in "iufbM":
        return pd.Index(labels)
    objects = np.fromiter(map(plain, labels), dtype=object, count=len(labels))
    index = pd.Index(objects, dtype=object, tupleize_cols=False)
    return index.infer_objects() if index.inferred_type in ("integer", "floating") else index


def sorted_union(label_sets: Sequence[np.ndarray]) -> pd.Index:
    """Every label once, in order. Labels that do not compare are ordered by type, then text."""
    if len({labels.dtype for labels in label_sets}) > 1:
        label_sets = [labels.astype(object) for labels in label_sets]
    distinct = pd.unique(np.concatenate(label_sets))
    if distinct.dtype != object:
        return as_index(np.sort(distinct))
    try:
        return as_index(sorted(distinct))
    except TypeError:
        return as_index(sorted(distinct, key=lambda label: (type(label).__name__, str(label))))


def positions_in(index: pd.Index, labels: Any) -> np.ndarray:
    """Where each label stands in `index`, or -1."""
    return index.get_indexer(labels if isinstance(labels, pd.Index) else as_index(labels))


def sorted_codes(coded: Coded) -> tuple[np.ndarray, pd.Index]:
    """The same values, numbered in sorted order."""
    labels = sorted_union([coded.labels])
    return coded.lookup(positions_in(labels, coded.labels)), labels


class Cells(NamedTuple):
    """A column whose cells each hold any number of labels. A missing cell has the size -1."""

    sizes: np.ndarray
    items: Coded


def flatten(cells: Any) -> Cells:
    """Read cells that are lists, tuples, sets, arrays, or single labels."""
    if isinstance(cells, np.ndarray) and cells.ndim == 2:
        return Cells(np.full(len(cells), cells.shape[1]), factorize(cells.ravel()))
    if not isinstance(cells, pd.Series | np.ndarray):
        cells = np.fromiter(cells, dtype=object)
    if not holds_collections(cells):
        codes, labels = factorize(cells)
        return Cells(np.where(codes < 0, -1, 1), Coded(codes[codes >= 0], labels))
    cells = np.asarray(cells, dtype=object)
    missing = pd.isna(cells)
    present = cells[~missing].tolist()
    if not set(map(type, present)) <= {list, tuple, np.ndarray}:
        present = list(map(_as_sequence, present))
    sizes = np.full(len(cells), -1)
    sizes[~missing] = np.fromiter(map(len, present), dtype=np.intp, count=len(present))
    items = np.fromiter(chain.from_iterable(present), dtype=object, count=sizes[~missing].sum())
    return Cells(sizes, factorize(items))


def holds_collections(cells: pd.Series | np.ndarray) -> bool:
    if cells.dtype != object:
        return cells.dtype.type is list
    if pd.api.types.infer_dtype(cells) in ("string", "integer"):
        return False
    return any(issubclass(kind, COLLECTIONS) for kind in set(map(type, np.asarray(cells))))


def _as_sequence(cell: Any) -> Any:
    if isinstance(cell, set | frozenset):
        return sorted(cell, key=str)  # A set's own order changes from run to run.
    return cell if isinstance(cell, COLLECTIONS) else [cell]


def parse_list(text: Any) -> Any:
    """The list that a CSV cell such as "['a', 'b']" or "[a, b]" spells; anything else as it is."""
    match = _LIST_TEXT.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        return text
    inside = match[1][1:-1]
    if re.fullmatch(r"[\d\s-]+", inside):  # NumPy prints integers with no commas.
        inside = ",".join(inside.split())
    items = [item.strip() for item in _LIST_ITEM.findall(inside)]
    if all(map(_INTEGER.fullmatch, items)):
        return [int(item) for item in items]
    quoted = re.compile(r"""'.*'|".*\"""", re.DOTALL)
    return [ast.literal_eval(item) if quoted.fullmatch(item) else item for item in items]
