"""Questions that ask for the best and the worst of a few items, in each layout that surveys use."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from pref_widgets._labels import Factor, as_index, as_list, positions_in, sorted_union
from pref_widgets._names import says
from pref_widgets._problems import TaskError, listing
from pref_widgets._ragged import Segments
from pref_widgets._values import as_numbers
from pref_widgets.task.reading.offers import (
    Offers,
    offers_in_columns,
    offers_in_lists,
    offers_in_rows,
)
from pref_widgets.task.reading.table import TableReader

Picks = tuple[Offers, np.ndarray]  # With a rank for each offered item: 0 best, 1, 2 worst, or NaN.


def best_worst_in_rows(
    table: Any, decision: Any, alternative: Hashable, best: Hashable, worst: Hashable
) -> Picks:
    """A row for each item shown. If `best` is `worst`, it holds 1 and -1, or those two words."""
    offers = offers_in_rows(TableReader(table, [alternative]), as_list(decision), alternative)
    if best is not None and best == worst:
        signs = _signs(offers.table, best)[offers.table_rows()]
        return _ranked(offers, [signs > 0, signs < 0], [best, worst])
    marks = [None if name is None else offers.marked(name)[0] for name in (best, worst)]
    return _ranked(offers, marks, [best, worst])


def _signs(table: TableReader, name: Hashable) -> np.ndarray:
    values = table.labels(name, "target", missing_ok=True)
    signs = as_numbers(values.labels)
    for sign, spellings in ((1, {"best", "most", "b"}), (-1, {"worst", "least", "w"})):
        signs[[says(label, spellings) for label in values.labels]] = sign
    if (bad := values.lookup(~np.isin(signs, (-1, 0, 1)), False)).any():
        raise table.bad_values("target", name, bad, "It must hold 1 for best, -1 for worst, or 0.")
    return values.lookup(signs, 0)


def best_worst_in_columns(table: Any, alternative: Any, best: Any, worst: Any) -> Picks:
    """A row for each question, or with lists for `best` and `worst`, for each respondent."""
    is_several = isinstance(best, list) or isinstance(worst, list)
    items = [as_list(it) for it in (as_list(alternative) if is_several else [alternative])]
    names = [as_list(it) or [None] * len(items) for it in (best, worst)]
    if not all(items) or any(len(it) != len(items) for it in names):
        message = "Each question needs its columns of items, a best column and a worst column."
        raise TaskError(message, "alternatives")
    source = TableReader(table, [name for columns in (*items, *names) for name in columns])
    questions = []
    for columns, *picks in zip(items, *names, strict=True):
        if len(columns) == 1:
            offers = offers_in_lists(source, columns[0])
        else:
            offers = offers_in_columns(source, columns, gaps_ok=True)
        marks = [None if name is None else _picked(offers, name) for name in picks]
        questions.append(_ranked(offers, marks, picks))
    return _stacked(questions)


def _picked(offers: Offers, name: Hashable) -> np.ndarray:
    """The column holds the item, or else its position among those shown, from 1."""
    picks = offers.table.cells(name, "target", offers.entities)
    marks = np.zeros(len(offers.codes), dtype=bool)
    try:
        marks[offers.locate(picks, name)] = True
    except TaskError:
        slots, places = offers.row_slots(), as_numbers(picks.items.labels) - 1
        if not np.isin(places, np.arange(slots.max() + 1)).all() or picks.sizes.max() > 1:
            raise
        wanted = np.full(len(picks.sizes), -1)
        wanted[picks.sizes > 0] = picks.items.lookup(places.astype(np.intp))
        marks = slots == offers.segments.spread(wanted)
        if (offers.segments.sum(marks) < (wanted >= 0)).any():
            raise
        offers.notes.append(f"{name!r} is taken to hold positions among the items shown.")
    return marks


def best_worst_in_marks(
    table: Any, questions: Sequence[Mapping[Any, Hashable]], best: Any, worst: Any
) -> Picks:
    """A column for each item of each question, in which `best` and `worst` are the two marks."""
    if not questions or not all(isinstance(it, Mapping) and it for it in questions):
        raise TaskError("questions must be as in [{'fig': 'Q1_1', ...}, ...].", "alternatives")
    source, parts = TableReader(table, []), []
    for question in questions:
        items, names = as_index(list(question)), list(question.values())
        entities = sorted_union([items.to_numpy()])
        codes = np.tile(positions_in(entities, items), len(source))
        offers = Offers(source, names, entities, Segments(len(source), len(names)), codes)
        columns = [source.labels(name, "target", missing_ok=True) for name in names]
        marks = [
            None if mark is None else np.column_stack([_holds(it, mark) for it in columns]).ravel()
            for mark in (best, worst)
        ]
        parts.append(_ranked(offers, marks, [names[0], names[0]]))
    offers, ranks = _stacked(parts)
    if np.isnan(ranks).all():
        raise TaskError(f"No column holds the marks {listing([best, worst])}.", "target")
    return offers, ranks


def _holds(column: Factor, mark: Any) -> np.ndarray:
    is_mark = as_numbers(column.labels) == as_numbers(np.array([mark], dtype=object))
    return column.lookup(is_mark | (positions_in(as_index([mark]), column.labels) == 0), False)


def _ranked(offers: Offers, marks: Sequence[np.ndarray | None], names: Sequence[Hashable]) -> Picks:
    segments, table, rows = offers.segments, offers.table, offers.table_rows()
    best, worst = (np.zeros(len(offers.codes), bool) if it is None else it for it in marks)
    for picked, name, word in zip((best, worst), names, ("best", "worst"), strict=True):
        if (several := segments.spread(segments.sum(picked) > 1) & picked).any():
            raise table.error("target", name, f"marks more than one item as {word}", rows[several])
    if (best & worst).any():
        raise table.error(
            "target", names[1], "marks the best item as worst too", rows[best & worst]
        )
    answered = segments.spread(segments.max(best | worst))
    return offers, np.where(answered, 1.0 - best + worst, np.nan)


def _stacked(questions: list[Picks]) -> Picks:
    """One question after another within each row of the table."""
    if len(questions) == 1:
        return questions[0]
    parts = [offers for offers, _ in questions]
    table, entities = parts[0].table, sorted_union([it.entities.to_numpy() for it in parts])
    codes = np.concatenate([positions_in(entities, it.entities)[it.codes] for it in parts])
    rows = np.concatenate([it.table_rows() for it in parts])
    order = np.argsort(rows, kind="stable")
    segments = Segments.of_sizes(np.column_stack([it.segments.sizes for it in parts]).ravel())
    columns = [name for it in parts for name in it.columns]
    offers = Offers(table, columns, entities, segments, codes[order], long_rows=rows[order])
    offers.notes += list(dict.fromkeys(note for it in parts for note in it.notes))[:2]
    return offers, np.concatenate([ranks for _, ranks in questions])[order]
