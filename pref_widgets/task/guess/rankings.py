"""Tables with a whole ranking in each row."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from pref_widgets.task.guess import names
from pref_widgets.task.guess.offers import all_differ
from pref_widgets.task.guess.roles import Roles
from pref_widgets.task.guess.sample import Column, Sample


def ranking_layouts(sample: Sample) -> Iterator[Roles]:
    for column in sample.columns:
        if column.lists and (column.says(names.RANKINGS) or _are_orderings(column.lists)):
            yield Roles("ranking_lists", outcome=column.name)
    for group in _groups_of_small_numbers(sample):
        ranks = np.column_stack([column.numbers for column in group])
        if _are_ranks(ranks):
            top_k = len(set(np.isnan(ranks).sum(axis=1))) == 1
            yield Roles("ranking_wide", alternatives=_names(group), unranked_last=top_k)
    places = sorted((c for c in sample.columns if c.is_text and _place(c)), key=_place)
    shared = len(places) > 2 and not places[1].labels.isdisjoint(places[2].labels)
    if shared and all_differ(places):
        yield Roles("ranking_places", alternatives=_names(places))


def _names(columns: list[Column]) -> tuple[object, ...]:
    return tuple(column.name for column in columns)


def _are_orderings(lists: list[list[object]]) -> bool:
    """The same few things in every row, in changing order."""
    same_items = len(set(map(frozenset, lists))) == 1 and len(set(lists[0])) == len(lists[0]) > 2
    return same_items and len(set(map(tuple, lists))) > 1


def _groups_of_small_numbers(sample: Sample) -> Iterator[list[Column]]:
    """Those with a word in common, then all of them, then runs of neighbours."""

    def is_small(column: Column) -> bool:
        numbers = column.numbers[~np.isnan(column.numbers)] if column.is_number else np.empty(0)
        return len(numbers) > 0 and 1 <= numbers.min() <= numbers.max() <= len(sample.columns)

    small = list(filter(is_small, sample.columns))
    by_word = defaultdict(list)
    for column in small:
        for word in column.words:
            by_word[word].append(column)
    runs = [list(run) for fits, run in groupby(sample.columns, small.__contains__) if fits]
    trimmed = [part for run in runs for part in (run[1:], run[:-1], run[2:], run[:-2], run[1:-1])]
    return (group for group in [*by_word.values(), small, *runs, *trimmed] if len(group) > 2)


def _are_ranks(ranks: np.ndarray) -> bool:
    """Most rows hold each of 1, 2, 3... once."""
    ranks = np.sort(ranks, axis=1)
    fits = (ranks == np.arange(1, ranks.shape[1] + 1)) | np.isnan(ranks)
    return bool(np.mean(fits.all(axis=1) & ~np.isnan(ranks[:, 1])) >= 0.75)


def _place(column: Column) -> int:
    """1 for first, gold, 1st or rank_1. 0 where the name is no place."""
    for word in column.words:
        if word in names.ORDINALS:
            return names.ORDINALS.index(word) % 5 + 1
        if word.isdecimal() and column.says(names.RANKINGS | {"choice", "st", "nd", "rd", "th"}):
            return int(word)
    return 0
