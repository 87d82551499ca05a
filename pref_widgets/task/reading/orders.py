"""Rankings that list their alternatives in order: in lists, in text, or in a column per place."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pref_widgets._labels import (
    COLLECTIONS,
    Factor,
    LabelLists,
    factorize,
    flatten,
    parse_list,
    positions_in,
    sorted_union,
    typed_labels,
)
from pref_widgets._problems import TaskError
from pref_widgets._ragged import bounds_of, ranges
from pref_widgets.task.reading.table import TableReader

_MARKS = ">|;,"  # Names hold commas more often than the others.
_ENCLOSED = r"""\{[^{}]*\}|\[[^\[\]]*\]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_OUTER = re.compile(r"\[(.*)\]|\((.*)\)", re.DOTALL)
_BEFORE = re.compile(r"-*>+|[→≻»]")
_TIE = re.compile(r"\s*[=~]\s*")


class Orders(NamedTuple):
    """Each row's listed alternatives, and a number for each that rises down its list."""

    cells: LabelLists
    places: np.ndarray


def orders_in_places(table: TableReader, names: Sequence[Hashable]) -> Orders:
    """The first column holds the best. An empty cell is passed over."""
    columns = table.places(names, "target")
    labels = sorted_union([column.labels for column in columns])
    grid = np.column_stack(
        [column.lookup(positions_in(labels, column.labels)) for column in columns]
    )
    if labels.dtype.kind in "iuf" and 0 in labels:  # As R pads short orders.
        zeros = grid == labels.get_loc(0)
        if (zeros.sum(axis=1) > 1).any() and (zeros[:, 1:] >= zeros[:, :-1]).all():
            grid[zeros] = -1
    listed = grid >= 0
    used, codes = np.unique(grid[listed], return_inverse=True)
    sizes = np.where(listed.any(axis=1), listed.sum(axis=1), -1)
    cells = LabelLists(sizes, Factor(codes, labels.to_numpy()[used]))
    return Orders(cells, np.nonzero(listed)[1].astype(float))


def orders_in_column(table: TableReader, name: Hashable) -> Orders:
    """Lists, in which a list is a tie; or text such as "a > b = c" or "1,{2,3},4"."""
    column = table.column(name, "target")
    is_listed = column.dtype == object or column.dtype.type is list
    values = column.dropna().tolist() if is_listed else []
    types = set(map(type, values))
    if not types.isdisjoint({set, frozenset}):
        unordered = column.map(lambda cell: isinstance(cell, set | frozenset)).to_numpy(bool)
        raise table.error("target", name, "holds a set, which has no order,", unordered)
    if not any(issubclass(kind, COLLECTIONS) for kind in types):
        return _in_text(table, name)
    try:
        cells = flatten(column)
        if not any(isinstance(label, tuple | frozenset) for label in cells.items.labels):
            return Orders(cells, np.arange(len(cells.items.codes), dtype=float))
    except TypeError:  # Lists within lists are no labels: they are ties.
        pass
    lists = [cell if isinstance(cell, COLLECTIONS) else [cell] for cell in values]
    try:
        tiers = flatten(chain.from_iterable(lists))
    except TypeError as error:
        message = f"Column {name!r} must hold lists of labels, or of lists of tied labels."
        raise TaskError(message, "target", name) from error
    lengths = np.full(len(table), -1)
    lengths[column.notna()] = np.fromiter(map(len, lists), dtype=np.intp)
    if (tiers.sizes < 0).any():
        rows = np.repeat(np.arange(len(table)), lengths.clip(0))[tiers.sizes < 0]
        raise table.error("target", name, "lists a missing value", rows)
    return _of_tiers(lengths, tiers)


def _of_tiers(lengths: np.ndarray, tiers: LabelLists) -> Orders:
    """From each row's number of tiers, and the labels in each tier."""
    ends = bounds_of(tiers.sizes)[bounds_of(lengths.clip(0))]
    cells = LabelLists(np.where(lengths < 0, -1, np.diff(ends)), tiers.items)
    return Orders(cells, np.repeat(np.arange(len(tiers.sizes), dtype=float), tiers.sizes))


def _in_text(table: TableReader, name: Hashable) -> Orders:
    """Each distinct text is split into tiers once, and each distinct tier into labels once."""
    codes, labels = table.labels(name, "target", missing_ok=True)
    if not any(isinstance(label, str) for label in labels):
        cells = flatten(table.frame[name])
        return Orders(cells, np.zeros(len(cells.items.codes)))
    texts = [str(label).strip() for label in labels]
    are_lists = all(map(_OUTER.fullmatch, filter(None, texts)))
    texts = texts if are_lists else _with_plain_marks(texts)
    everything = "\n".join(texts)
    if not are_lists and ">" not in everything and "<" in everything:
        rows = Factor(codes, labels).lookup(np.array(["<" in text for text in texts]), False)
        advice = "Write the best first, as in 'a > b'."
        raise table.bad_values("target", name, rows, advice, whole_column=True)
    mark = "," if are_lists else next((it for it in _MARKS if it in everything), ",")
    has_ties = not are_lists and (mark == ">" or " = " in everything)
    if are_lists:
        texts = [_without_brackets(text) for text in texts]
    pattern = re.compile(rf"\s*((?:{_ENCLOSED})(?=\s*(?:[{mark}]|$))|[^{mark}]+)")
    is_plain = not re.search(r"""[{\['"]""", everything)
    split = flatten([text.split(mark) if is_plain else pattern.findall(text) for text in texts])
    names = flatten([_tied(tier.strip(), mark, has_ties) for tier in split.items.labels])
    typed = factorize(typed_labels(names.items.labels))
    names = LabelLists(names.sizes, Factor(typed.codes[names.items.codes], typed.labels))
    present = codes[codes >= 0]
    at = ranges(bounds_of(split.sizes)[present], split.sizes[present])
    tiers = LabelLists(
        np.ones(len(at), dtype=np.intp), Factor(split.items.codes[at], split.items.labels)
    )
    orders = _of_tiers(
        np.where(codes < 0, -1, np.append(split.sizes, 0)[codes]), tiers.spelt_as(names)
    )
    orders.cells.sizes[orders.cells.sizes == 0] = -1
    return orders


def _with_plain_marks(texts: list[str]) -> list[str]:
    """Arrows become ">". So do spaces or dashes, if texts have the same parts in other orders."""
    everything = "\0".join(texts)
    if re.search("->|>>|[→≻»]", everything):
        return [_BEFORE.sub(">", text) for text in texts]
    if any(mark in everything for mark in _MARKS + "<=~{["):
        return texts
    for pattern in (r"\S+", "[^-]+", "[^/]+", r"\d+|."):
        parts = [re.findall(pattern, text) for text in texts]
        offers = Counter(frozenset(it) for it in set(map(tuple, parts)) if len(it) > 2)
        if sum(count for count in offers.values() if count > 1) > 0.5 * len(texts):
            return [">".join(it) for it in parts]
    return texts


def _without_brackets(text: str) -> str:
    if re.fullmatch(r"[\d\s\[\]-]+", text):  # NumPy prints integers with no commas.
        return ",".join(map(str, parse_list(text)))
    return re.sub(r"""(?<=['"])\s+(?=['"])""", ",", text[1:-1])  # Nor any between its texts.


def _tied(tier: str, mark: str, has_ties: bool) -> list[str]:
    """The labels of one place, with their quotes."""
    if tier[:1] + tier[-1:] in ("{}", "[]"):
        parts = re.findall(rf"\s*({_ENCLOSED}|[^,{mark}]+)", tier[1:-1])
    else:
        parts = _TIE.split(tier) if has_ties else [tier]
    return [part.strip() for part in parts if part.strip()]
