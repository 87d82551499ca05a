"""Tables with a game per row: two columns of sides, and something that decides between them."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pref_widgets._names import folded
from pref_widgets.layouts import names
from pref_widgets.layouts.roles import Guess
from pref_widgets.layouts.sample import Sample, SampledColumn
from pref_widgets.task import FIRST, SECOND, read_meanings

MOST_SIDE_PAIRS = 12
MOST_OUTCOME_LABELS = 150
# Logs of model battles hold some games of a model against itself; more, if the names are clear.
MOST_SELF_PLAY = 0.03
MOST_SIDE_COLUMNS = 30
MOST_DRAWS = 0.7
# Where no name helps: the fewest entities seen on both sides, and the most other columns.
FEWEST_UNNAMED, MOST_UNNAMED = 5, 6
_MARKS_FOR_UNKNOWN = {"", " ", "?", "*", "-", "."}


class Sides(NamedTuple):
    first: SampledColumn
    second: SampledColumn

    def guess(self, layout: str, **values: Any) -> Guess:
        return Guess(layout, first=self.first.name, second=self.second.name, **values)

    @property
    def tags(self) -> names.SideTags:
        """Of team_name and opponent, team and opponent."""
        ours, theirs = names.side_tags(self.first.name, self.second.name)
        return ours.removesuffix("name"), theirs.removesuffix("name")

    @property
    def are_named_alike(self) -> bool:
        """But for one word, as radiant_team and dire_team are."""
        ours, theirs = self.first.words, self.second.words
        return len(ours) == len(theirs) > 1 and len(set(ours) - set(theirs)) == 1

    @property
    def are_winner_and_loser(self) -> bool:
        ours, theirs = set(self.first.words), set(self.second.words)
        return bool(
            (names.WINNERS & (ours - theirs) and names.LOSERS & (theirs - ours))
            or (self.first.text[:1] == "w" and self.second.text == f"l{self.first.text[1:]}")
        )

    @property
    def are_named_apart(self) -> bool:
        return self.tags in names.SIDE_TAGS or self.are_winner_and_loser

    @property
    def sound_like_rivals(self) -> bool:
        return (
            self.are_winner_and_loser
            or self.tags in names.NAMED_SIDES
            or (self.first.says(names.ENTITIES) and self.second.says(names.ENTITIES))
        )


def guess_games(sample: Sample) -> Iterator[Guess]:
    for sides in side_pairs(sample):
        others = [column for column in sample.columns if column not in sides]
        winners = [column for column in others if names_the_winner(column, sides)]
        if not (winners or all(map(_could_name_entities, sides))):
            continue
        if sides.first.says(names.BEST) and sides.second.says(names.WORST):
            # Otherwise they are positions among items that are described elsewhere.
            if sides.first.is_text and len(str(max(sides.first.labels, key=str))) > 1:
                question = "The other items of each best-worst question were not found."
                yield sides.guess("winner_loser").asking(question)
        elif sides.are_winner_and_loser:
            yield sides.guess("winner_loser")
        else:
            rivals = sides.sound_like_rivals or (sides.first.is_text and sides.are_named_apart)
            yield from decided(sample, sides, others, winners, rivals)
            yield from _undecided(sides, others, rivals)
            yield from _unnamed(sides, others)


def _undecided(sides: Sides, others: list[SampledColumn], rivals: bool) -> Iterator[Guess]:
    """Tables with no outcome by name, whose shape leaves little else."""
    numbers = [column for column in others if column.is_whole and min(column.labels) >= 0]
    counts = [column for column in numbers if column.text in ("wins", "votes", "beat", "beats")]
    pairs = set(zip(sides.first.cells, sides.second.cells, strict=True))
    is_tally = len(pairs) == len(sides.first.cells) and all(pair[::-1] in pairs for pair in pairs)
    if rivals and is_tally and len(counts) == 1:
        yield sides.guess("winner_loser", weights=counts[0].name)
    if len(numbers) == len(others) == 2 and not any(c.stem for c in (*sides, *numbers)):
        found = sides.guess("scores", first_score=numbers[0].name, second_score=numbers[1].name)
        yield found.asking("The columns have no names, but look like games with scores.")
    if sides.tags == ("bottom", "top") or sides.tags == ("top", "bottom"):
        ordered = Sides(*sorted(sides, key=lambda column: "top" not in column.words))
        yield ordered.guess("winner_loser").asking("No column says who won, unless top did.")


def _unnamed(sides: Sides, others: list[SampledColumn]) -> Iterator[Guess]:
    """In a narrow table of two sides, the one thing that could decide their games."""
    shared = sides.first.labels & sides.second.labels
    if not sides.first.is_text or len(shared) < FEWEST_UNNAMED or len(others) > MOST_UNNAMED:
        return
    counts = [c.name for c in others if c.is_whole and min(c.labels) >= 0 and not c.is_flag]
    paired = list(names.paired_columns(counts, sides.first.name, sides.second.name).values())
    if sides.are_named_apart and len(paired) == 1:
        found = sides.guess("scores", first_score=paired[0][0], second_score=paired[0][1])
        yield found.asking(f"Are “{paired[0][0]}” and “{paired[0][1]}” the scores?")
    readable = [c for c in others if not c.stem and _labels_the_winner(c, sides)]
    if len(readable) == 1:
        found = sides.guess("pairs", outcome=readable[0].name)
        yield found.asking("The columns have no names, but look like games with an outcome.")


def side_pairs(sample: Sample) -> list[Sides]:
    """The pairs of columns that could be a game's sides, the likeliest first."""
    found = sample.kept("sides", lambda: sorted(_sides(sample), key=_likelihood, reverse=True))
    return found[:MOST_SIDE_PAIRS]


def decided(
    sample: Sample,
    sides: Sides,
    others: list[SampledColumn],
    winners: list[SampledColumn],
    rivals: bool,
) -> Iterator[Guess]:
    """Each way in which the games could be decided, the surest first."""
    tallies = [*_scores(sample, sides), *_records(sides, others)]
    # Of home_win and away_win, either alone would count the draws as losses.
    paired = {name for tally in tallies for name in tally.values.values()}
    named = [
        column
        for column in sorted(others, key=lambda column: len(column.words))
        if column.says(names.OUTCOMES)
        and not _marks_draws(column)
        and (column in winners or (column.name not in paired and _labels_the_winner(column, sides)))
    ]
    # Scores know of draws, and whose win a 1 is. But ranking points are no score.
    numeric = [column for column in named if not (column.is_text or column in winners)]
    scores = [tally for tally in tallies if "draws" not in tally.values]
    if numeric:
        scores = [tally for tally in scores if _agree(sample, tally, numeric[0])]
        scores = [tally for tally in scores if not _is_overruled(sample, tally, numeric[0], sides)]

    def by(columns: list[SampledColumn]) -> list[Guess]:
        return [sides.guess("pairs", outcome=column.name) for column in columns]

    worded = [column for column in named if column not in numeric]
    found = [*by(worded), *scores, *by(numeric), *tallies, *by(winners)]
    best = worded if worded or scores else numeric
    if second := [c for c in best[1:] if _is_another_outcome(c, best[0], sides)]:
        question = f"“{best[0].name}” and “{second[0].name}” both say who won, and they differ."
        found[0].asking(question, *by(second[:2]))
    elif best is numeric and numeric and _is_mostly_undecided(numeric[0], sides):
        found[0].asking(f"By “{numeric[0].name}”, nearly every game is a draw.")
    yield from _results_in_words(sample, sides)
    yield from found
    yield from by(_last_resorts(others, sides) if rivals else [])


def _is_another_outcome(column: SampledColumn, outcome: SampledColumn, sides: Sides) -> bool:
    """As gpt_winner is beside human_winner. Beside a plain winner, toss_winner is none."""
    if len(column.words) > len(outcome.words) or column.says(names.PART_SCORES | names.LOSERS):
        return False
    ours, theirs = (_winning_sides(one, sides) for one in (outcome, column))
    return bool(np.mean(ours * theirs < 0) > 0.02)


def _is_mostly_undecided(column: SampledColumn, sides: Sides) -> bool:
    """As a count of something rare would be, if its 0, 1 and 2 were taken for results."""
    undecided = _winning_sides(column, sides)[column.codes >= 0] == 0
    return column.is_whole and bool(undecided.mean() > MOST_DRAWS)


def _winning_sides(column: SampledColumn, sides: Sides) -> np.ndarray:
    """1 where the first won, and -1 where the second did."""
    labels = column.coded.labels.tolist()
    meanings = read_meanings(labels, column.name, sides.first.name, sides.second.name)
    signs = [{FIRST: 1, SECOND: -1}.get(meanings.get(label) or "", 0) for label in labels]
    by_name = 1 * column.same_as(sides.first) - column.same_as(sides.second)
    return np.where(by_name, by_name, column.coded.lookup(np.array(signs), 0))


def winning_words(column: SampledColumn) -> list[Any]:
    """Of the labels in a column of one side's results, those that say that it won."""
    return [label for label in column.labels if folded(label) in ("w", "win", "won", "victory")]


def _results_in_words(sample: Sample, sides: Sides) -> Iterator[Guess]:
    """A column for each side, with "win" for one and "resigned" or "timeout" for the other."""
    texts = [column.name for column in sample.columns if column.is_text and len(column.labels) < 20]
    for pair in names.paired_columns(texts, sides.first.name, sides.second.name).values():
        ours, theirs = (np.isin(sample[n].cells, winning_words(sample[n])) for n in pair)
        if np.mean(ours | theirs) > 0.3 and not (ours & theirs).any():
            yield sides.guess("scores", first_score=pair[0], second_score=pair[1])


def _marks_draws(column: SampledColumn) -> bool:
    """Such as winner_tie, which is all 0 in a table with no draws; or no_result."""
    if column.words[:1] == ("no",) and not column.is_text:
        return True
    return column.says(names.DRAWS) and (column.is_flag or len(column.labels) < 2)


def _agree(sample: Sample, scores: Guess, outcome: SampledColumn) -> bool:
    """Whether each value of the outcome goes with one side's lead."""
    ours, theirs = (sample[scores.values[role]] for role in ("first_score", "second_score"))
    lead = np.sign(ours.numbers - theirs.numbers)
    known = ~np.isnan(lead) & (outcome.codes >= 0)
    net = np.abs(np.bincount(outcome.codes[known], lead[known])).sum()
    return bool(net >= 0.8 * np.count_nonzero(lead[known]))


def _is_overruled(sample: Sample, scores: Guess, outcome: SampledColumn, sides: Sides) -> bool:
    """Where sets decide a match, the side with fewer points in all sometimes wins it."""
    ours, theirs = (sample[scores.values[role]] for role in ("first_score", "second_score"))
    lead = np.sign(ours.numbers - theirs.numbers)
    # A flag would count the draws as losses.
    if outcome.is_flag and np.mean(lead == 0) > 0.05:
        return False
    return bool(0.005 < np.mean(lead * _winning_sides(outcome, sides) < 0) < 0.5)


def _last_resorts(others: list[SampledColumn], sides: Sides) -> list[SampledColumn]:
    """An outcome by name whose labels the user must explain, or one by its labels alone.

    A flag with a name of its own, such as neutral or played, is no outcome.
    """
    others = [column for column in others if not _marks_draws(column)]
    named = [c for c in others if c.says(names.OUTCOMES) and 2 <= len(c.labels) <= 4]
    nameless = [c for c in others if not c.is_flag or len(c.text) <= 2 or len(others) == 1]
    # One side's 0, 1 and 2 are its score.
    paired = names.paired_columns([c.name for c in others], sides.first.name, sides.second.name)
    nameless = [c for c in nameless if not any(c.name in pair for pair in paired.values())]
    readable = [column for column in nameless if _labels_the_winner(column, sides)]
    return named or (readable if len(readable) == 1 else [])


def _sides(sample: Sample) -> Iterator[Sides]:
    texts = [column for column in sample.columns if column.is_text]
    numbers = [
        c for c in sample.columns if c.says(names.SIDE_WORDS) and c.is_whole and not c.is_flag
    ]
    for kind in (texts, numbers):
        filled = [column for column in kind if np.mean(column.codes >= 0) >= 0.7]
        for one, other in combinations(_likeliest(filled), 2):
            sides, turned = Sides(one, other), Sides(other, one)
            if turned.are_named_apart:
                sides = turned
            if _hold_rivals(sides):
                yield sides


def _likeliest(columns: list[SampledColumn]) -> list[SampledColumn]:
    """Of very many columns, those whose names say least besides which side they are."""

    def unlikelihood(column: SampledColumn) -> tuple[bool, int]:
        others = [word for word in column.stem if word not in names.SIDE_WORDS]
        return len(others) == len(column.stem), len(others)

    kept = set(sorted(columns, key=unlikelihood)[:MOST_SIDE_COLUMNS])
    return [column for column in columns if column in kept]


def _could_name_entities(column: SampledColumn) -> bool:
    """Numbers overlap by chance, so their name must say no more than which side they are."""
    words = (word in names.SIDE_WORDS or word[1:] in names.ENTITIES for word in column.words)
    return column.is_text or all(words)


def _hold_rivals(sides: Sides) -> bool:
    """Both hold the same things, but never the same one in a row."""
    first, second = sides
    named_apart = sides.are_named_apart
    if not (first.is_text or named_apart or {*sides.tags} == {"top", "bottom"}):
        return False
    common = (first.labels & second.labels) - _MARKS_FOR_UNKNOWN
    shared = len(common) / min(len(first.labels), len(second.labels))
    # In a few games, such as one round of a league, no team plays on both sides.
    if shared < 0.3 and not (named_apart and sides.sound_like_rivals and (shared or first.is_text)):
        return False
    alike = first.same_as(second).mean()
    if first.is_text:
        return alike <= MOST_SELF_PLAY or (alike <= 0.3 and named_apart and sides.sound_like_rivals)
    by_chance = shared * len(first.cells) / len(first.labels | second.labels)
    return not alike and (sides.sound_like_rivals or by_chance >= 2)


def _likelihood(sides: Sides) -> tuple[object, ...]:
    """Of several readings, such as by id and by name, the one that people would want to see."""
    first, second = sides
    derived = sum(column.says(names.WINNERS | names.LOSERS) for column in sides)
    return (
        sides.are_winner_and_loser or not derived,
        bool(first.labels & second.labels),
        not derived or len(first.words) == len(second.words),
        sides.sound_like_rivals,
        first.is_text,
        not first.same_as(second).any(),
        first.says(names.ENTITIES) or len(first.words) == 1,
        # Home and away keep what winner and loser lose: the draws and the home advantage.
        not sides.are_winner_and_loser,
        first.says(frozenset({"name"})),
    )


def names_the_winner(column: SampledColumn, sides: Sides) -> bool:
    if not column.is_label or column.says(names.LOSERS):
        return False
    if column.labels.isdisjoint(sides.first.labels):
        return False
    first, second = (column.same_as(side).sum() for side in sides)
    known = np.count_nonzero(column.codes >= 0)
    if first + second < known / 2 or not (column.says(names.OUTCOMES) or (first and second)):
        return False
    # What is left must be no entity at all, but a draw or a game that was called off.
    entities = sides.first.labels | sides.second.labels
    strays = np.array([label not in entities for label in column.coded.labels.tolist()])
    return first + second + column.coded.lookup(strays, False).sum() >= 0.95 * known


def is_one_plus_a_share(column: SampledColumn) -> bool:
    """1 for the first side and 2 for the second, with any degree between them."""
    fractions = column.is_number and not column.is_whole and bool(column.labels)
    return fractions and 1 <= min(column.labels) <= max(column.labels) <= 2


def _labels_the_winner(column: SampledColumn, sides: Sides) -> bool:
    fractions = column.is_number and not column.is_whole
    if fractions and not column.says(names.OUTCOMES):
        return column.labels == {0, 0.5, 1}
    fewest = 1 if column.says(names.OUTCOMES) else 2
    if len(column.labels) < fewest or (len(column.labels) > MOST_OUTCOME_LABELS and not fractions):
        return False
    labels = column.coded.labels.tolist()
    meanings = read_meanings(labels, column.name, sides.first.name, sides.second.name)
    if fractions and (len(meanings) == 1 or is_one_plus_a_share(column)):
        return True
    read = np.array([meanings.get(label) is not None for label in labels])
    only_ties = column.is_text and len(labels) == 1 and read.all()
    decided = only_ties or {FIRST, SECOND} & set(meanings.values())
    return bool(decided) and read[column.codes[column.codes >= 0]].mean() >= 0.9


def _scores(sample: Sample, sides: Sides) -> Iterator[Guess]:
    numeric = [c.name for c in sample.columns if c.is_number or c.is_flag]
    paired = names.paired_columns(numeric, sides.first.name, sides.second.name)
    # pandas reads a repeated heading as PTS and PTS.1, which stand in the order of the sides.
    places = {column.name: at for at, column in enumerate(sample.columns)}
    in_order = places.get(sides.first.name, 0) <= places.get(sides.second.name, 0)
    paired |= {
        str(n): (n, f"{n}.1") if in_order else (f"{n}.1", n) for n in numeric if f"{n}.1" in numeric
    }
    tallies = {
        stem: sides.guess("scores", first_score=ours, second_score=theirs)
        for stem, (ours, theirs) in paired.items()
        if not names.says(stem, names.PART_SCORES) and not np.isnan(sample[ours].numbers).all()
    }

    def size(stem: str) -> tuple[int, float]:
        """The plainest name; then the largest score, since others are parts of it."""
        return len(names.words(stem)), -np.nanmean(sample[paired[stem][0]].numbers)

    for stem in sorted(tallies, key=size):
        found, (ours, theirs) = tallies[stem], (sample[name] for name in paired[stem])
        if ours.is_flag and theirs.is_flag:
            if names.says(stem, names.OUTCOMES | names.SCORES):
                yield found
        elif names.says(stem, names.COUNTS) and ours.is_whole and _meet_once(sides):
            draws = (c.name for c in sample.columns if c.is_whole and c.says(names.DRAWS))
            yield Guess("counts", **found.values, draws=next(draws, None))
        elif names.says(stem, names.SCORES):
            yield found


def _records(sides: Sides, others: list[SampledColumn]) -> Iterator[Guess]:
    """The first side's record against the second: how many it won, lost and drew."""
    counts = [c for c in others if c.is_whole and min(c.labels) >= 0]

    def named(*spellings: str) -> Iterator[SampledColumn]:
        return (
            c
            for c in counts
            if set(c.words) - {"n", "games", "matches"} in [{s} for s in spellings]
        )

    for won in named("won", "win", "wins", "w"):
        for lost in named("lost", "loss", "losses", "l"):
            pairs = set(zip(sides.first.codes, sides.second.codes, strict=True))
            if max(won.labels) > 1 and len(pairs) == len(won.codes):
                draws = next((c.name for c in named(*names.DRAWS)), None)
                yield sides.guess(
                    "counts", first_score=won.name, second_score=lost.name, draws=draws
                )


def _meet_once(sides: Sides) -> bool:
    """Otherwise, a count of wins is each side's record before the game."""
    meetings = sides.first.codes * (len(sides.second.labels) + 1) + sides.second.codes
    return len(np.unique(meetings)) > 0.1 * len(meetings)
