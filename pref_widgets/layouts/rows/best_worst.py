"""Best-worst questions, with one or several in each row."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from pref_widgets._names import folded, words
from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import Guess, Option, Role, first_of
from pref_widgets.layouts.sample import Sample, SampledColumn, rarely_alike
from pref_widgets.task import RankingTask, TaskError

MOSTLY = 0.9
Columns = list[SampledColumn]


def _guess_columns(sample: Sample) -> Iterator[Guess]:
    picks = _picks(sample)
    taken = {column for pair in picks for column in pair}
    free = [column for column in sample.columns if column not in taken] if picks else []
    by_stem = defaultdict(list)
    for column in free:
        if column.is_label and not column.lists:
            by_stem[column.words[:-1], column.is_text].append(column)
    offers = [[column] for column in free if column.lists]
    offers += [found for found in by_stem.values() if len(found) > 2 and rarely_alike(found, 0.15)]
    fitting = [
        [one for one in offers if _offers(one, best) and _offers(one, worst)]
        or [one for one in offers if _numbers_places(one, best, worst)]
        or [one for one in by_stem.values() if len(picks) == 1 and _are_the_rest(one, best, worst)]
        for best, worst in picks
    ]
    questions = [(found, pair) for found, pair in zip(fitting, picks, strict=True) if found]
    blocks: list[Columns] = []
    for found, _ in questions:
        blocks.append(next((one for one in found if one not in blocks), found[0]))
    pairs = [pair for _, pair in questions]
    if len({block[0] for block in blocks}) < len(blocks):
        each = [_guess([block], [pair]) for block, pair in zip(blocks, pairs, strict=True)]
        yield from first_of("The same items were judged in several respects.", each)
    elif len(set(map(len, blocks))) == 1 and len(pairs) == len(picks):
        yield _guess(blocks, pairs)


def _guess(blocks: list[Columns], picks: list[tuple[SampledColumn, SampledColumn]]) -> Guess:
    return Guess(
        "best_worst_wide",
        alternatives=tuple(column.name for block in blocks for column in block),
        best_columns=tuple(best.name for best, _ in picks),
        worst_columns=tuple(worst.name for _, worst in picks),
    )


def _picks(sample: Sample) -> list[tuple[SampledColumn, SampledColumn]]:
    """Each question's two columns, which are named alike but for best and worst."""
    best_words, worst_words = names.BEST | {"b"}, names.WORST | {"w"}
    best, worst = (
        {
            tuple(word for word in column.words if word not in own): column
            for column in sample.columns
            if column.says(own) and not column.says(other) and column.is_label
        }
        for own, other in ((best_words, worst_words), (worst_words, best_words))
    )
    pairs = [(best[stem], worst[stem]) for stem in best if stem in worst]
    # A column that never varies only tells the respondent what best means.
    varying = [pair for pair in pairs if len(pair[0].labels) > 1 or len(pair[1].labels) > 1]
    return [pair for pair in varying if rarely_alike(list(pair), 0.1)]


def _offers(offer: Columns, pick: SampledColumn) -> bool:
    if len(offer) == 1:
        rows = zip(pick.cells, offer[0].lists or [], strict=False)
        found = [_text(cell) in map(_text, items) for cell, items in rows if cell == cell]
    else:
        found = list(np.any([one.same_as(pick) for one in offer], axis=0)[pick.codes >= 0])
    return bool(found and np.mean(found) >= MOSTLY)


def _are_the_rest(offer: Columns, best: SampledColumn, worst: SampledColumn) -> bool:
    """The items that were neither best nor worst."""
    named = offer[0].says(frozenset({"option", "item", "other", "middle", "unchosen"}))
    alike = offer[0].is_text and best.is_text and len(offer[0].labels) > 2
    return (
        named
        and alike
        and rarely_alike([*offer, best, worst])
        and len(best.labels) > len(offer) + 2
    )


def _text(label: Any) -> str:
    return str(label).strip().removesuffix(".0")


def _numbers_places(offer: Columns, best: SampledColumn, worst: SampledColumn) -> bool:
    """The picks are positions: 1, 2 and 3, or the A, B and C that end the columns' names."""
    places = {*map(str, range(1, len(offer) + 1)), *_ends(offer)}
    picks = {folded(_text(label)) for label in best.labels | worst.labels}
    return len(offer) > 1 and picks <= places and not offer[0].labels.isdisjoint(offer[1].labels)


def _ends(offer: Columns) -> list[str]:
    return [column.words[-1] for column in offer if column.words]


def _blocks(reading: Reading) -> list[list[Hashable]]:
    """Each question's columns of items."""
    items, count = list(reading["alternatives"]), len(reading["best_columns"])
    if len(reading["worst_columns"]) != count:
        raise TaskError("Each question needs a best and a worst.", "worst_columns")
    size, odd = divmod(len(items), count)
    if odd:
        raise TaskError("Each question needs as many columns of items.", "alternatives")
    return [items[at : at + size] for at in range(0, len(items), size)]


class BestWorstColumns(Layout):
    name = "best_worst_wide"
    title = "Best and worst, named in columns"
    sentence = "of {alternatives}, the best is in {best_columns} and the worst in {worst_columns}"
    roles = (
        Role("alternatives", "Items, question by question", many=True, entities=True, lists=True),
        Role("best_columns", "Best of each question", many=True),
        Role("worst_columns", "Worst of each question", many=True),
    )
    precedence = 10
    is_survey = True
    guess = staticmethod(_guess_columns)

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        best, worst = reading["best_columns"], reading["worst_columns"]
        steps.drop_gaps([*best, *worst], how="all")
        if len(best) == len(worst) == 1:
            steps.drop_alike(best[0], worst[0], "whose best is also the worst")
        for block in _blocks(reading):
            steps.blank_repeats(block)

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading, sample = recipe.reading, recipe.sample
        blocks = _blocks(reading)
        picks = zip(reading["best_columns"], reading["worst_columns"], strict=True)
        for block, pair in zip(blocks, picks, strict=True):
            offer = [sample[name] for name in block]
            if not offer[0].lists and _are_the_rest(offer, sample[pair[0]], sample[pair[1]]):
                block += [steps.add("pick", steps.frame[name]) for name in pair]
                continue
            if len(offer) == 1 and offer[0].separator:
                steps.split(block[0], offer[0].separator)
            places = {end: at for at, end in enumerate(_ends(offer), 1) if end.isalpha()}
            for name in pair if places and not _offers(offer, sample[pair[0]]) else ():
                if {*map(folded, labels := sample.all_labels(name))} <= places.keys():
                    steps.recode(name, {label: places[folded(label)] for label in labels})
        offers = [block if len(block) > 1 else block[0] for block in blocks]
        return Call(
            RankingTask.from_best_worst,
            alternative=offers if len(offers) > 1 else offers[0],
            best=reading.argument("best_columns"),
            worst=reading.argument("worst_columns"),
            **options,
        )


def _guess_marks(sample: Sample) -> Iterator[Guess]:
    marked = [column for column in sample.columns if _marks([column]) is not None]
    marks = _marks(marked)
    if marks is None or len(marked) < 3:
        return
    by_name = {column.name: column for column in marked}
    questions = [
        [by_name[name] for name in question.values()] for question in _questions(list(by_name))
    ]
    questions = [one for one in questions if len(one) > 2 and _marks_one_each(one, marks)]
    # One question with a 1 and a 2 is a ranking of the top two.
    if len(questions) > (1 if marks == (1, 2) else 0):
        yield Guess("best_worst_marks", alternatives=tuple(c.name for q in questions for c in q))


def _marks(columns: Columns) -> tuple[Any, Any] | None:
    """The marks of the best and of the worst, if the columns hold nothing else."""
    labels = set().union(*(column.labels for column in columns))
    if labels <= {1, 2}:
        return 1, 2
    if labels <= {1, 0, -1}:
        return 1, -1
    if len(labels) > 2:
        return None
    best, worst = (
        [label for label in labels if names.says(folded(label), vocabulary)]
        for vocabulary in (names.BEST, names.WORST)
    )
    if len(best) + len(worst) != len(labels):
        return None
    return next(iter(best), None), next(iter(worst), None)


def _questions(columns: Sequence[Hashable]) -> list[dict[Any, Hashable]]:
    """Q1_3 is item 3 of question 1. Where no item recurs, the columns are one question."""
    found: dict[Any, dict[Any, Hashable]] = defaultdict(dict)
    for name in columns:
        spelt = words(name)
        end = next((at + 1 for at, word in enumerate(spelt[:-1]) if word.isdecimal()), 0)
        found[spelt[:end]][" ".join(spelt[end:])] = name
    return list(found.values()) if len(found) > 1 else [{name: name for name in columns}]


def _marks_one_each(question: Columns, marks: tuple[Any, Any]) -> bool:
    counts = np.array([sum(column.cells == mark for column in question) for mark in marks])
    answered = counts[:, counts.any(axis=0)]
    return answered.size > 0 and (answered == 1).all(axis=0).mean() >= MOSTLY


class BestWorstMarks(Layout):
    name = "best_worst_marks"
    title = "Best and worst, marked under each item"
    sentence = "in {alternatives}, two marks in each question show its best and its worst"
    roles = (Role("alternatives", "Columns of marks", many=True, entities=True),)
    options = (
        Option(
            "best_mark", "Of 1 and 2", {None: "Ask", 1: "1 marks the best", 2: "2 marks the best"}
        ),
    )
    precedence = 55
    is_survey = True
    guess = staticmethod(_guess_marks)

    def unexplained(self, sample: Sample, reading: Reading) -> list[Hashable]:
        """Its columns hold marks, which other columns share by chance."""
        return []

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        steps.drop_gaps(reading.columns, how="all")

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        marks = _marks([recipe.sample[name] for name in reading.columns])
        if marks is None:
            message = "The marks must be 1 and 2, 1 and -1, or words such as best and worst."
            raise TaskError(message, "alternatives")
        if marks == (1, 2) and reading["best_mark"] is None:
            raise TaskError("Either of the marks 1 and 2 could be the best.", "best_mark")
        best, worst = (2, 1) if marks == (1, 2) and reading["best_mark"] == 2 else marks
        questions = _questions(reading.columns)
        columns = [recipe.sample[name] for name in reading.columns]
        if any(0 in c.labels for c in columns) and any(c.values.hasnans for c in columns):
            return _with_unshown_items(questions, steps, options)
        return Call(
            RankingTask.from_best_worst, questions=questions, best=best, worst=worst, **options
        )


def _with_unshown_items(
    questions: list[dict[Any, Hashable]], steps: Preparation, options: dict[str, Any]
) -> Call:
    """Where 0 marks an item that was passed over, a gap is one that was not shown."""
    items = {name: item for question in questions for item, name in question.items()}
    numbers = {name: at for at, question in enumerate(questions) for name in question.values()}
    row, column, mark = map(steps.unused, ("row", "column", "mark"))
    table = steps.frame.reset_index(drop=True).reset_index(names=row)
    long = table.melt(table.columns.drop(list(items)), var_name=column, value_name=mark)
    steps.replace(long.dropna(subset=[mark]))
    decision, item = [row], column
    if len(questions) > 1:
        decision.append(steps.add("question", steps.frame[column].map(numbers)))
        item = steps.add("item", steps.frame[column].map(items))
    picks = {"best": mark, "worst": mark}
    return Call(
        RankingTask.from_best_worst, decision=decision, alternative=item, **picks, **options
    )
