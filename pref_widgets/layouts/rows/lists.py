"""Tables whose rows spell out what was on offer: as a list, or in three or more columns."""

from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import Any

import numpy as np

from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import UNRANKED, Guess, Role
from pref_widgets.layouts.rows.unlisted import require_said
from pref_widgets.layouts.sample import Sample, SampledColumn, rarely_alike
from pref_widgets.task import ChoiceTask, RankingTask

MOSTLY = 0.9
MOST_UNNAMED_PICKS = 20
# Among more, one may lie within another for many reasons.
FEW_COLUMNS = 6


def _guess_offers(sample: Sample) -> Iterator[Guess]:
    listed = [column for column in sample.columns if column.lists]
    # Where two columns list the same things, the one that is named as a ranking is the outcome.
    listed.sort(key=lambda column: column.says(names.RANKINGS))
    picks = sorted(sample.columns, key=lambda column: not column.says(names.OUTCOMES))
    picks = picks[: sum(c.says(names.OUTCOMES) for c in picks) + MOST_UNNAMED_PICKS]
    for offer in listed[:MOST_UNNAMED_PICKS]:
        for pick in dict.fromkeys([*picks, *listed[-MOST_UNNAMED_PICKS:]]):
            if pick is not offer and _picks_from(pick, offer):
                if pick.lists and (pick.says(names.RANKINGS) or _same_sizes(pick, offer)):
                    yield Guess("ranking_lists", outcome=pick.name, alternative=offer.name)
                else:
                    found = Guess("lists", alternatives=(offer.name,), outcome=pick.name)
                    if len(sample.columns) > FEW_COLUMNS and not pick.says(names.OUTCOMES):
                        found.asking(f"“{pick.name}” is always in “{offer.name}”. Was it chosen?")
                    yield found
    for pick in picks:
        if pick.is_text or (pick.is_whole and pick.says(names.CHOICES)):
            columns = _offered_in_columns(pick, sample)
            if len(columns) > 2:
                yield Guess("lists", alternatives=tuple(c.name for c in columns), outcome=pick.name)


def _picks_from(pick: SampledColumn, offer: SampledColumn) -> bool:
    offers = offer.lists or []
    picked = pick.lists or [[cell] if cell == cell else [] for cell in pick.cells[: len(offers)]]
    rows = [(chosen, offered) for chosen, offered in zip(picked, offers, strict=True) if chosen]
    inside = [set(map(str, chosen)) <= set(map(str, offered)) for chosen, offered in rows]
    # A film's main genre is the first of its genres, and a final score the last of the scores.
    fixed = any(
        sum(chosen == offered[end] for chosen, offered in rows) >= MOSTLY * len(rows)
        for end in (slice(1), slice(-1, None))
    )
    # An address also has commas, and its town a column of its own.
    telling = pick.says(names.OUTCOMES | names.RANKINGS) or not (fixed or offer.separator)
    return bool(rows) and sum(inside) >= MOSTLY * len(rows) and telling


def _same_sizes(pick: SampledColumn, offer: SampledColumn) -> bool:
    return list(map(len, pick.lists or [])) == list(map(len, offer.lists or []))


def _offered_in_columns(pick: SampledColumn, sample: Sample) -> list[SampledColumn]:
    """Columns that differ within each row, and of which one always equals the pick."""
    columns = [
        column
        for column in sample.columns
        if column is not pick
        and column.is_label
        and not column.labels.isdisjoint(pick.labels)
        and 0 < column.same_as(pick).mean() < 1
    ]
    families = [
        [c for c in columns if _stem(c) == stem] for stem in dict.fromkeys(map(_stem, columns))
    ]
    for group in (group for group in (*families, columns) if len(group) > 2):
        found = np.any([member.same_as(pick) for member in group], axis=0)
        if found[pick.codes >= 0].mean() >= MOSTLY and rarely_alike(group, 0):
            return group
    return []


def _stem(column: SampledColumn) -> tuple[str, ...]:
    return column.words[:-1]


def _guess_rankings(sample: Sample) -> Iterator[Guess]:
    for column in sample.columns:
        if column.lists and (column.says(names.RANKINGS) or _are_orderings(column)):
            last = names.unlisted_come_last(sample.table.columns)
            found = Guess("ranking_lists", outcome=column.name, unranked_last=last)
            plainly = column.says(names.RANKS | {"ballot", "rankings"}) or len(column.lists) < 10
            if plainly or change_order(column.lists):
                yield found


def _are_orderings(column: SampledColumn) -> bool:
    """Joined by ">", or the same few things in every row."""
    lists = column.lists or []
    if ">" in (column.separator or ""):
        return len(column.items) > 2 and change_order(lists)
    same_items = len(set(map(frozenset, lists))) == 1 and len(set(lists[0])) == len(lists[0]) > 2
    return same_items and change_order(lists)


def change_order(lists: list[list[Any]]) -> bool:
    """The ticked boxes of a form, and the steps of a path, always come in the same order."""
    pairs = {pair for items in lists for pair in combinations(items[:10], 2)}
    return any(pair[::-1] in pairs for pair in pairs if pair[0] != pair[1])


class ListedChoices(Layout):
    name = "lists"
    title = "Choices from a list"
    sentence = "{outcome} was chosen from {alternatives}"
    roles = (
        Role("alternatives", "Alternatives", many=True, entities=True, lists=True),
        Role("outcome", "Chosen", lists=True),
    )
    precedence = 12
    proposes_features = is_survey = True
    guess = staticmethod(_guess_offers)

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        if len(reading["alternatives"]) == 1:
            _split_texts(recipe, steps)
        return Call(ChoiceTask, reading.argument("alternatives"), reading["outcome"], **options)


class ListedRankings(Layout):
    name = "ranking_lists"
    title = "Rankings as lists"
    sentence = "{outcome} lists alternatives, best first"
    roles = (
        Role("outcome", "Ranking", lists=True),
        Role("alternative", "All on offer", required=False, lists=True),
    )
    options = (UNRANKED,)
    precedence = 50
    is_survey = True
    guess = staticmethod(_guess_rankings)

    def entity_columns(self, reading: Reading) -> list[Hashable]:
        return reading.columns[-1:]

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        if (offered := reading["alternative"]) is not None:
            _split_texts(recipe, steps)
            options = {"alternatives": offered, **options}
        elif (ranking := recipe.sample[reading["outcome"]]).lists:
            require_said(reading, [*map(len, ranking.lists)], len(ranking.items))
        return Call(RankingTask, reading["outcome"], **reading.answers, **options)


def _split_texts(recipe: Recipe, steps: Preparation) -> None:
    for name in recipe.reading.columns:
        if separator := recipe.sample[name].separator:
            steps.split(name, separator)
