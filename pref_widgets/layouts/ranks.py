"""Tables with a ranking in each row, spread over several columns."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from pref_widgets.codegen import Traced
from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import BEST_VALUE, UNRANKED, Guess, Role
from pref_widgets.layouts.sample import Sample, SampledColumn, all_differ
from pref_widgets.task import RankingTask


def _guess_columns(sample: Sample) -> Iterator[Guess]:
    for group in _groups_of_small_numbers(sample):
        ranks = np.column_stack([column.numbers for column in group])
        if _are_ranks(ranks):
            top_k = len(set(np.isnan(ranks).sum(axis=1))) == 1
            yield Guess("ranking_wide", alternatives=_names(group), unranked_last=top_k)
    places = sorted((c for c in sample.columns if c.is_text and _place(c)), key=_place)
    shared = len(places) > 2 and not places[1].labels.isdisjoint(places[2].labels)
    if shared and all_differ(places):
        yield Guess("ranking_places", alternatives=_names(places))


def _names(columns: list[SampledColumn]) -> tuple[object, ...]:
    return tuple(column.name for column in columns)


def _groups_of_small_numbers(sample: Sample) -> Iterator[list[SampledColumn]]:
    """Those with a word in common, then all of them, then runs of neighbours."""

    def is_small(column: SampledColumn) -> bool:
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


def _place(column: SampledColumn) -> int:
    """1 for first, gold, 1st or rank_1. 0 where the name is no place."""
    for word in column.words:
        if word in names.ORDINALS:
            return names.ORDINALS.index(word) % 5 + 1
        if word.isdecimal() and column.says(names.RANKINGS | {"choice", "st", "nd", "rd", "th"}):
            return int(word)
    return 0


class RankingInColumns(Layout):
    precedence = 60
    guess = staticmethod(_guess_columns)

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        steps.drop_gaps(reading["alternatives"], how="all")


class RankColumns(RankingInColumns):
    name = "ranking_wide"
    title = "Rankings, a column per alternative"
    sentence = "{alternatives} each hold an alternative's rank"
    roles = (Role("alternatives", "Columns of ranks", many=True, entities=True),)
    options = (BEST_VALUE, UNRANKED)

    def entities(self, sample: Sample, reading: Reading) -> set[Any]:
        return set(reading["alternatives"])

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        off = {one.name: False for one in self.options if not recipe.reading[one.name]}
        return Call(RankingTask.from_wide, recipe.reading.columns, **off, **options)


class PlaceColumns(RankingInColumns):
    name = "ranking_places"
    title = "Rankings, a column per place"
    sentence = "{alternatives} name the alternatives, best first"
    roles = (Role("alternatives", "Places, best first", many=True, entities=True),)

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        places = recipe.reading.columns
        if steps.table.value[places].isna().any(axis=None):
            steps.replace(steps.frame.reset_index(drop=True))
            named = steps.frame[places].astype(Traced.named(object))
            lists = named.stack().dropna().groupby(level=0).agg(Traced.named(list))
        else:
            lists = steps.frame[places].to_numpy().tolist()
        ranking = steps.add("ranking", lists)
        link = options.get("secondary_to_primary_link", {})
        link |= {key: ranking for key, primary in link.items() if primary == places}
        return Call(RankingTask, ranking, **options)
