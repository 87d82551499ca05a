"""Tables whose rows spell out what was on offer: as a list, or in three or more columns."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from pref_widgets.task.guess import names
from pref_widgets.task.guess.roles import Roles
from pref_widgets.task.guess.sample import Column, Sample

MOSTLY = 0.9


def offer_layouts(sample: Sample) -> Iterator[Roles]:
    listed = [column for column in sample.columns if column.lists]
    # Where two columns list the same things, the one that is named as a ranking is the outcome.
    listed.sort(key=lambda column: column.says(names.RANKINGS))
    picks = sorted(sample.columns, key=lambda column: not column.says(names.OUTCOMES))
    for offer in listed:
        for pick in picks:
            if pick is not offer and _picks_from(pick, offer):
                if pick.lists and (pick.says(names.RANKINGS) or _same_sizes(pick, offer)):
                    yield Roles("ranking_lists", outcome=pick.name, alternative=offer.name)
                else:
                    yield Roles("lists", alternatives=(offer.name,), outcome=pick.name)
    for pick in picks:
        if pick.is_text or (pick.is_whole and pick.says(names.CHOICES)):
            columns = _offered_in_columns(pick, sample)
            if len(columns) > 2:
                yield Roles("lists", alternatives=tuple(c.name for c in columns), outcome=pick.name)


def _picks_from(pick: Column, offer: Column) -> bool:
    offers = offer.lists or []
    picked = pick.lists or [[cell] * (cell == cell) for cell in pick.cells[: len(offers)]]
    rows = [(chosen, offered) for chosen, offered in zip(picked, offers, strict=True) if chosen]
    inside = [set(map(str, chosen)) <= set(map(str, offered)) for chosen, offered in rows]
    # A film's main genre is always the first of its genres.
    first = all(chosen == offered[:1] for chosen, offered in rows)
    # An address also has commas, and its town a column of its own.
    telling = pick.says(names.OUTCOMES | names.RANKINGS) or not (first or offer.separator)
    return bool(rows) and sum(inside) >= MOSTLY * len(rows) and telling


def _same_sizes(pick: Column, offer: Column) -> bool:
    return list(map(len, pick.lists or [])) == list(map(len, offer.lists or []))


def _offered_in_columns(pick: Column, sample: Sample) -> list[Column]:
    """Columns that differ within each row, and of which one always equals the pick."""
    columns = [
        column
        for column in sample.columns
        if column is not pick
        and column.is_label
        and not column.labels.isdisjoint(pick.labels)
        and 0 < column.same_as(pick).mean() < 1
    ]
    for column in columns:
        family = [other for other in columns if _stem(other) == _stem(column)]
        for group in (family, columns):
            if len(group) > 2 and all_differ(group):
                found = np.any([member.same_as(pick) for member in group], axis=0)
                if found[pick.codes >= 0].mean() >= MOSTLY:
                    return group
    return []


def _stem(column: Column) -> tuple[str, ...]:
    return column.words[:-1]


def all_differ(columns: list[Column]) -> bool:
    return not any(one.same_as(other).any() for one, other in combinations(columns, 2))
