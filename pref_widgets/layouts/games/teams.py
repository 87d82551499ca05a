"""Games between teams, whose players are the entities."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from pref_widgets._names import words
from pref_widgets.layouts import names
from pref_widgets.layouts.games.guess import Sides, decided, side_pairs
from pref_widgets.layouts.games.layouts import label_meanings, score_columns, without_unknown_labels
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.meanings import Meanings
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import Guess, Role
from pref_widgets.layouts.sample import Sample, SampledColumn, is_numeral, rarely_alike
from pref_widgets.task import SHARES, PairwiseComparisonTask, TaskError

MOST_PLAYERS = 30
MOST_UNMARKED = 10  # Of players whose columns do not say which team they are in.
_TEAM_WORDS = frozenset({"team", "side", "pair", "squad", "t"})
_RESULT_TAGS = (("w", "l"), ("winning", "losing"), ("winners", "losers"), ("win", "lose"))
_TAGS = (*names.NAMED_SIDES, *_RESULT_TAGS, ("a", "b"), ("1", "2"), ("0", "1"), ("one", "two"))
_PLAYER_WORDS = names.ENTITIES.union(names.IDS, _TEAM_WORDS, *_TAGS, "p")
_JOINED = re.compile(r"\s*[&/+,;|]\s*|\s+and\s+")

Team = list[SampledColumn]


def _guess_teams(sample: Sample) -> Iterator[Guess]:
    for first, second in (*_line_ups_in_columns(sample), *_line_ups_in_cells(sample)):
        teams = {"first_team": _names(first), "second_team": _names(second)}
        side_names = _side_names(*teams.values())
        sides = Sides(*map(SampledColumn, side_names, (first[0].values, second[0].values)))
        if sides.are_winner_and_loser:
            yield Guess("teams", **teams)
            continue
        # A column named like the players is another player, and no outcome.
        stems = {column.stem for column in (*first, *second)}
        others = [column for column in sample.columns if column.stem not in stems]
        for found in decided(sample, sides, others, [], rivals=True):
            yield Guess("teams", **found.values, **teams)


def _names(team: Team) -> tuple[Hashable, ...]:
    return tuple(column.name for column in team)


def _line_ups_in_columns(sample: Sample) -> Iterator[tuple[Team, Team]]:
    players = [c for c in sample.columns if c.is_text or (c.is_whole and _numbers_players(c))]
    found = [
        (first, second)
        for pairs in (*_opposite_columns(players, _scored_tags(sample)), *_halves(players))
        for first, second in _pools(pairs)
    ]
    found.sort(key=lambda teams: _unlikelihood(teams[0][0]))
    for first, second in found:
        if not _has_team_names(sample, [*first, *second]):
            yield first, second


def _unlikelihood(player: SampledColumn) -> tuple[bool, bool, int]:
    """Other columns come in pairs too, and say more in their names. Names beat numbers."""
    return not _PLAYER_WORDS.issuperset(player.stem), not player.is_text, -len(player.labels)


def _numbers_players(column: SampledColumn) -> bool:
    return len(column.labels) > 2 and _PLAYER_WORDS.issuperset(column.stem)


def _scored_tags(sample: Sample) -> list[names.SideTags]:
    """The teams' own names, as in red_score and yellow_score."""
    scores = [c.name for c in sample.columns if c.is_number and c.says(names.SCORES)]
    return [names.side_tags(*scores)] if len(scores) == 2 else []


def _opposite_columns(
    columns: list[SampledColumn], more_tags: list[names.SideTags]
) -> list[list[Sides]]:
    """Pairs of columns whose names differ in one word, by that word and the one before it."""
    by_words = {_spelt(column.name): column for column in columns}
    found: dict[tuple[Any, ...], list[Sides]] = defaultdict(list)
    for rank, (ours, theirs) in enumerate(dict.fromkeys([*_TAGS, *more_tags])):
        for spelt, column in by_words.items():
            for at in (at for at, word in enumerate(spelt) if word == ours):
                if twin := by_words.get((*spelt[:at], theirs, *spelt[at + 1 :])):
                    before = spelt[at - 1] if at and is_numeral(ours) else ""
                    is_plain = is_numeral(ours) and before not in _TEAM_WORDS
                    found[is_plain, rank, at if is_plain else 0, before].append(Sides(column, twin))
    return [found[key] for key in sorted(found)]


def _spelt(name: Hashable) -> tuple[str, ...]:
    """A name's words. An abbreviation such as WO, for the winning offence, is two."""
    found = words(name)
    return (found[0][0], found[0][1:]) if len(found) == 1 and len(found[0]) == 2 else found


def _halves(columns: list[SampledColumn]) -> Iterator[list[Sides]]:
    """As player1 to player4, where the first two play together."""
    by_stem = defaultdict(list)
    for column in columns:
        if sum(word.isdecimal() for word in column.words) == 1:
            by_stem[column.stem].append(column)
    for stem, family in by_stem.items():
        half = len(family) // 2
        if len(family) == 2 * half <= MOST_UNMARKED and {"player", "p", "name"} & set(stem):
            yield [*map(Sides, family[:half], family[half:])]


def _pools(pairs: list[Sides]) -> Iterator[tuple[Team, Team]]:
    """Those of the pairs that draw on the same players, none of whom is in a game twice."""
    pools: list[list[Sides]] = []
    for pair in pairs[: 2 * MOST_PLAYERS]:
        pool = next((pool for pool in pools if _share_players(pool[0], pair)), None)
        if pool is None:
            pools.append(pool := [])
        pool.append(pair)
    for pool in pools:
        first, second = [pair.first for pair in pool], [pair.second for pair in pool]
        # One who plays alone may fill both of a team's places.
        apart = all(rarely_alike([*first[:1], other]) for other in second)
        if len(pool) > 1 and apart and (rarely_alike(first, 0.5) or rarely_alike(second, 0.5)):
            yield first, second


def _share_players(one: Sides, other: Sides) -> bool:
    ours, theirs = (pair.first.labels | pair.second.labels for pair in (one, other))
    if one.first.is_text != other.first.is_text or not (ours and theirs):
        return False
    # In fixed positions, such as goalkeeper, nobody is shared. Then the names must tell.
    numbered_players = one.first.stem == other.first.stem and "player" in one.first.stem
    return numbered_players or len(ours & theirs) >= 0.2 * min(len(ours), len(theirs))


def _has_team_names(sample: Sample, players: Team) -> bool:
    """Where clubs meet, their line-ups are details of the game."""
    return any(
        sides.first not in players
        and sides.first.says(frozenset({"team", "club"}))
        and set(sides.first.words) <= names.SIDE_WORDS | {"name"}
        and not sides.first.says(frozenset({"player"}))
        and 2 < len(sides.first.labels) < len(players[0].labels)
        for sides in side_pairs(sample)
    )


def _line_ups_in_cells(sample: Sample) -> Iterator[tuple[Team, Team]]:
    listed = [c for c in sample.columns if c.says(names.SIDE_WORDS) and _line_ups(c)]
    for one, other in combinations(listed[:MOST_PLAYERS], 2):
        sides = Sides(other, one) if Sides(other, one).are_named_apart else Sides(one, other)
        named = sides.are_named_apart or (sides.are_named_alike and one.says(_TEAM_WORDS))
        if named and _change_partners(*map(_line_ups, sides)):
            yield [sides.first], [sides.second]


def _line_ups(column: SampledColumn) -> list[list[Any]]:
    if column.lists and not column.separator:
        return column.lists
    cells: Any = column.cells[:200] if column.is_text else []
    split = [_JOINED.split(cell) if isinstance(cell, str) else [] for cell in cells]
    return split if sum(len(parts) > 1 for parts in split) > len(split) / 2 else []


def _change_partners(first: list[list[Any]], second: list[list[Any]]) -> bool:
    """In "Surname, Name" and "maker/model" the parts keep their places, and may meet themselves."""
    if np.mean([bool(set(a) & set(b)) for a, b in zip(first, second, strict=True)]) > 0.03:
        return False
    line_ups = [one for one in (*first, *second) if one]
    leading, following = {one[0] for one in line_ups}, {p for one in line_ups for p in one[1:]}
    return len(leading & following) >= max(1, 0.1 * len(leading))


def _side_names(first: Sequence[Hashable], second: Sequence[Hashable]) -> tuple[Hashable, Hashable]:
    """What an outcome's labels and the scores' names would call the two teams."""
    if len(first) == 1:
        return first[0], second[0]
    for tags in zip(_spelt(first[0]), _spelt(second[0]), strict=False):
        if tags in _RESULT_TAGS or tags == ("winner", "loser"):
            return "winners", "losers"
        if tags in _TAGS or (tags[0] != tags[1] and tags[0].isalpha()):
            return f"team {tags[0]}", f"team {tags[1]}"
    return "team 1", "team 2"


class TeamGames(Layout):
    name = "teams"
    title = "Games between teams"
    sentence = "{first_team} together against {second_team}"
    roles = (
        Role("first_team", "First team", many=True, entities=True, lists=True),
        Role("second_team", "Second team", many=True, entities=True, lists=True),
        Role("outcome", "Outcome", required=False),
        Role("first_score", "Or first score", required=False),
        Role("second_score", "And second score", required=False),
    )
    precedence = 15
    guess = staticmethod(_guess_teams)

    def describe(self, reading: Reading) -> str:
        deciding = reading.in_words("outcome", "first_score", "second_score")
        ending = f"decided by {deciding}" if deciding else "who lost"
        return f"{super().describe(reading)}, {ending}"

    def meanings(self, sample: Sample, reading: Reading) -> Meanings:
        if reading["outcome"] is None:
            return super().meanings(sample, reading)
        sides = _side_names(reading["first_team"], reading["second_team"])
        return label_meanings(sample, reading["outcome"], *sides)

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        super().tidy(reading, steps)
        for pair in product(reading["first_team"], reading["second_team"]):
            steps.drop_alike(*pair, "with the same player on both sides")
        for team in ("first_team", "second_team"):
            steps.blank_repeats(list(reading[team]))

    def spread_features(self, recipe: Recipe, free: list[Hashable]) -> dict[str, Any]:
        sides = _side_names(recipe.reading["first_team"], recipe.reading["second_team"])
        paired = names.paired_columns(free, *sides)
        return {stem: dict(enumerate(columns)) for stem, columns in paired.items()}

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        scores = [*reading.columns_of("first_score"), *reading.columns_of("second_score")]
        if paired := {one.name: one.columns for one in recipe.features if one.parts}:
            options["paired_features"] = paired
        if reading["outcome"] is not None and scores:
            raise TaskError("Choose an outcome or two scores, not both.", "outcome")
        if len(scores) == 1:
            raise TaskError("Choose a score for each team.", "second_score")
        if scores:
            options = {"scores": score_columns(recipe, steps), **options}
        elif reading["outcome"] is not None:
            without_unknown_labels(recipe, steps)
            shares = {
                k: SHARES[its] for k, its in recipe.meanings.by_label.items() if its in SHARES
            }
            options = {"target": reading["outcome"], "outcomes": shares, **options}
        teams = [reading.argument("first_team"), reading.argument("second_team")]
        return Call(PairwiseComparisonTask.from_teams, teams, **options)
