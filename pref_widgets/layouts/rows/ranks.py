"""Tables with a ranking in each row, spread over several columns."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from pref_widgets._names import folded
from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import BEST_VALUE, UNRANKED, ZERO, Guess, Role, first_of
from pref_widgets.layouts.rows.lists import change_order
from pref_widgets.layouts.rows.unlisted import require_said
from pref_widgets.layouts.sample import Sample, SampledColumn, rarely_alike
from pref_widgets.task import RankingTask

_SEVERAL = "The table holds several rankings in each row, and one is fitted at a time."
_NO_NAME = {"v", "x", "col", "column", "c", "r", "unnamed"}
_ORDINAL = re.compile(r"(?:rank\s*|choice\s*|#)?(\d+)(?:st|nd|rd|th)?(?:\s.*)?", re.IGNORECASE)


def _guess_columns(sample: Sample) -> Iterator[Guess]:
    yield from first_of(_SEVERAL, _apart(_places(sample)))
    yield from first_of(_SEVERAL, _apart(_rank_columns(sample)))
    yield from _marks(sample)
    yield from _nameless_places(sample)


def _apart(guesses: Iterator[Guess]) -> list[Guess]:
    """Those that share no column with an earlier one."""
    kept, taken = [], set[Hashable]()
    for found in guesses:
        if taken.isdisjoint(found.values["alternatives"]):
            kept.append(found)
            taken.update(found.values["alternatives"])
    return kept


def _rank_columns(sample: Sample) -> Iterator[Guess]:
    last = names.unlisted_come_last(sample.table.columns)
    for group in _groups_of_small_numbers(sample):
        ranks = np.column_stack([_ranks(column) for column in group])
        if _are_ranks(ranks, named=all(column.says(names.RANKS) for column in group)):
            values = {"alternatives": _names(group), "unranked_last": last}
            found = Guess("ranking_wide", ascending=True, **values)
            if _could_be_places(group, ranks):
                question = "The numbers could be ranks, or the items' own numbers."
                found.asking(question, Guess("ranking_places", **values))
            yield found


def _names(columns: list[SampledColumn]) -> tuple[Hashable, ...]:
    return tuple(column.name for column in columns)


def _rank_in(label: Any) -> float:
    """2 for "2nd" and "Second choice"."""
    if match := _ORDINAL.fullmatch(text := folded(label)):
        return float(match[1])
    return names.ORDINALS.get(text.partition(" ")[0], np.nan)


def _ranks(column: SampledColumn) -> np.ndarray:
    """NaN throughout, unless the column holds numbers or ordinals."""
    if column.is_number:
        return column.numbers
    labels: Any = column.coded.labels if column.is_text and len(column.labels) <= 50 else []
    ranks = np.array([*map(_rank_in, labels)])
    if not len(ranks) or np.isnan(ranks).sum() > 1:
        return np.full(len(column.values), np.nan)
    return column.coded.lookup(ranks, np.nan)


def _groups_of_small_numbers(sample: Sample) -> Iterator[list[SampledColumn]]:
    """Those with a word in common, then all of them, then runs of neighbours."""

    def is_small(column: SampledColumn) -> bool:
        numbers = _ranks(column)
        numbers = numbers[~np.isnan(numbers)]
        return len(numbers) > 0 and 0 <= numbers.min() <= numbers.max() <= len(sample.columns)

    small = list(filter(is_small, sample.columns))
    by_word = defaultdict(list)
    for column in small:
        for word in dict.fromkeys([*column.words, column.words[:2]]):
            by_word[word].append(column)
    runs = [list(run) for fits, run in groupby(sample.columns, set(small).__contains__) if fits]
    trimmed = [part for run in runs for part in (run[1:], run[:-1], run[2:], run[:-2], run[1:-1])]
    groups = [*by_word.values(), small, *runs, *_adding_up(small), *trimmed]
    return (list(group) for group in dict.fromkeys(map(tuple, groups)) if len(group) > 2)


def _adding_up(columns: list[SampledColumn]) -> list[list[SampledColumn]]:
    """Stretches of neighbours whose means add up as the ranks from 1 do, the longest first."""
    totals = np.cumsum([0, *(np.nanmean(_ranks(column)) for column in columns)])
    starts, ends = np.triu_indices(len(totals), 3)
    sizes = ends - starts
    fitting = np.flatnonzero(np.abs(totals[ends] - totals[starts] - sizes * (sizes + 1) / 2) < 0.02)
    return [columns[starts[at] : ends[at]] for at in sorted(fitting, key=lambda at: -sizes[at])]


def _are_ranks(ranks: np.ndarray, named: bool) -> bool:
    """Most rows hold each of 1, 2, 3... once. 0 may stand for no rank, or for the best."""
    ranks = np.sort(np.where(ranks == 0, np.nan, ranks), axis=1)
    places = np.arange(1, ranks.shape[1] + 1)
    fits = (ranks == places) | np.isnan(ranks)
    answered = ~np.isnan(ranks[:, 0])
    if named:  # Ties are allowed.
        fits |= ranks <= places
    if np.mean(answered) < 0.3 or np.mean(~np.isnan(ranks[answered, 1])) < 0.5:
        return False
    several = ~np.isnan(ranks[:, 1])
    return bool(np.mean(fits.all(axis=1)[several]) >= 0.75)


def _could_be_places(group: list[SampledColumn], ranks: np.ndarray) -> bool:
    """Only names tell an order from its inverse, unless gaps do: those of places come last."""
    stems = {column.stem for column in group}
    nameless = len(stems) == 1 and set(*stems) <= _NO_NAME
    gaps = np.isnan(ranks) | ((ranks == 0) & ((ranks == 0).sum(axis=1).max() > 1))
    return nameless and not (gaps[:, :-1] & ~gaps[:, 1:]).any()


def _places(sample: Sample) -> Iterator[Guess]:
    by_stem = defaultdict(list)
    for column in sample.columns:
        if _place(column) and column.is_label:
            stem = tuple(w for w in column.words if not _is_place_word(w))
            by_stem[stem, column.is_text].append(column)
    texts = [column for (_, is_text), found in by_stem.items() if is_text for column in found]
    for found in [*sorted(by_stem.values(), key=lambda found: not found[0].is_text), texts]:
        places = sorted(found, key=_place)
        if len(places) < 3 or [*map(_place, places)] != [*range(1, len(places) + 1)]:
            continue
        blank = {label for column in places for label in column.labels if names.is_no_vote(label)}
        shared = not places[1].labels.isdisjoint(places[2].labels)
        if shared and rarely_alike(places, 0.25 if blank else 0.1, ignoring=blank | {0}):
            last = bool(blank) or names.unlisted_come_last(sample.table.columns)
            if not _has_gaps_within(places):
                yield Guess("ranking_places", alternatives=_names(places), unranked_last=last)


def _nameless_places(sample: Sample) -> Iterator[Guess]:
    """A file with no headings and a ballot on each line looks just like one of shopping baskets."""
    filled = [column for column in sample.columns if column.labels]
    if len(filled) < 3 or not all(c.is_text and set(c.stem) <= _NO_NAME for c in filled):
        return
    first, second = filled[:2]
    if 2 * len(first.labels & second.labels) >= len(first.labels) and rarely_alike(filled, 0.1):
        lists = [list(row[row == row]) for row in np.column_stack([c.cells for c in filled])]
        if change_order(lists[:200]):
            ballots, races = (
                Guess("ranking_places", alternatives=_names(filled), unranked_last=last)
                for last in (True, False)
            )
            question = (
                "The columns have no names. If each row is in order, best first, who is last?"
            )
            yield ballots.asking(question, races)


def _has_gaps_within(places: list[SampledColumn]) -> bool:
    """Then rank_3 is the rank of item 3: a list of places does not often skip one."""
    gaps = np.column_stack([(column.codes < 0) | (column.numbers == 0) for column in places])
    return not places[0].is_text and (gaps[:, :-1] & ~gaps[:, 1:]).any(axis=1).mean() > 0.1


def _is_place_word(word: str) -> bool:
    return word.isdecimal() or word in names.ORDINALS or word in ("st", "nd", "rd", "th")


def _place(column: SampledColumn) -> int:
    """1 for first, gold, 1st or rank_1. 0 where the name is no place."""
    placed = column.says(names.RANKINGS | {"choice", "pref", "st", "nd", "rd", "th"})
    if column.says(names.ENTITIES) and column.is_number and column.says(names.RANKS):
        return 0  # As item_3_rank.
    for word in reversed(column.words):
        if word in names.ORDINALS:
            return names.ORDINALS[word]
        if word.isdecimal() and placed:
            return int(word)
    return 0


def _marks(sample: Sample) -> Iterator[Guess]:
    """A prompt in each row, and a column of marks on one scale for each model."""
    key, *rest = sample.columns
    if not key.says(names.PROMPTS | {"task", "dataset", "benchmark"}):
        return
    columns = [c for c in rest if c.is_number and c.labels and not c.says(names.TOTALS | names.IDS)]
    if len(columns) < max(3, len(rest) - 2) or len(key.labels) < len(sample.rows):
        return
    highest = [np.nanmax(np.abs(column.numbers)) for column in columns]
    if max(highest) <= 3 * min(highest):
        higher, lower = (
            Guess(
                "ranking_wide", alternatives=_names(columns), ascending=rising, unranked_last=False
            )
            for rising in (False, True)
        )
        yield higher.asking("The numbers could be marks, or errors and times.", lower)


def _in_brackets(reading: Reading) -> dict[Hashable, str]:
    """A form's export heads each column with the whole question, and then [the item]."""
    found = {name: re.fullmatch(r"(?s)(.+)\[(.+)\]", str(name)) for name in reading.columns}
    matches = {name: match for name, match in found.items() if match}
    if len(matches) < len(found) or len({match[1] for match in matches.values()}) > 1:
        return {}
    return {name: match[2] for name, match in matches.items()}


class RankingInColumns(Layout):
    precedence = 60
    is_survey = True
    guess = staticmethod(_guess_columns)

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        steps.drop_gaps(reading["alternatives"], how="all")


class RankColumns(RankingInColumns):
    name = "ranking_wide"
    title = "Ranks or marks, a column per alternative"
    sentence = "{alternatives} each hold an alternative's rank or mark"
    roles = (Role("alternatives", "Columns of ranks", many=True, entities=True),)
    options = (BEST_VALUE, UNRANKED, ZERO)

    def unexplained(self, sample: Sample, reading: Reading) -> list[Hashable]:
        """Its columns hold numbers, which other columns share by chance."""
        return []

    def entities(self, sample: Sample, reading: Reading) -> set[Any]:
        return {_in_brackets(reading).get(name, name) for name in reading.columns}

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading, sample = recipe.reading, recipe.sample
        for name in reading.columns:
            if sample[name].is_text and not np.isnan(_ranks(sample[name])).all():
                ranks = {label: _rank_in(label) for label in sample.all_labels(name)}
                steps.recode(name, {k: int(rank) for k, rank in ranks.items() if rank == rank})
        columns = reading.columns
        if items := _in_brackets(reading):
            steps.replace(steps.frame.rename(columns=items))
            link = options.get("secondary_to_primary_link", {})
            link |= {key: [*items.values()] for key, primary in link.items() if primary == columns}
            columns = [*items.values()]
        return Call(RankingTask.from_wide, columns, **reading.answers, **options)


class PlaceColumns(RankingInColumns):
    name = "ranking_places"
    title = "Rankings, a column per place"
    sentence = "{alternatives} name the alternatives, best first"
    roles = (Role("alternatives", "Places, best first", many=True, entities=True),)
    options = (UNRANKED,)

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        steps.blank_repeats(reading.columns)
        super().tidy(reading, steps)

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        labels = {label for name in reading.columns for label in recipe.sample.all_labels(name)}
        if blank := sorted(filter(names.is_no_vote, labels)):
            steps.blank(reading.columns, blank)
            self.tidy(reading, steps)
        columns = [recipe.sample[name] for name in reading.columns]
        require_said(reading, sum(column.codes >= 0 for column in columns), len(labels))
        return Call(RankingTask, reading.columns, **reading.answers, **options)
