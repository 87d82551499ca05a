"""Games whose two sides share a cell, as in "Lyon vs. Nice"."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from pref_widgets.codegen import Traced
from pref_widgets.layouts.games.guess import Sides, decided, names_the_winner
from pref_widgets.layouts.games.layouts import GamesWithOutcome
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.meanings import Meanings
from pref_widgets.layouts.preparation import Preparation, unused_name
from pref_widgets.layouts.roles import Guess, Role
from pref_widgets.layouts.sample import Sample, SampledColumn

VERSUS = r"(?i)^\s*(.+?)\s+(?:vs?\.?|versus|@)\s+(.+?)\s*$"
_GAMES = GamesWithOutcome()


def _guess_fixtures(sample: Sample) -> Iterator[Guess]:
    # The name of an event may also hold its main bout, but there are fewer of those.
    for fixture in sorted(filter(_holds_fixtures, sample.columns), key=lambda c: -len(c.labels)):
        split = fixture.values.astype("string").str.extract(VERSUS)
        sides = Sides(*map(SampledColumn, _side_names(sample), (split[0], split[1])))
        others = [column for column in sample.columns if column is not fixture]
        winners = [column for column in others if names_the_winner(column, sides)]
        for found in decided(sample, sides, others, winners, rivals=False):
            if found.layout == _GAMES.name:
                outcomes = [one.values["outcome"] for one in (found, *found.rivals)]
                first, *rivals = (
                    Guess("fixtures", alternative=fixture.name, outcome=name) for name in outcomes
                )
                yield first.asking(found.question, *rivals)


def _holds_fixtures(column: SampledColumn) -> bool:
    if not column.is_text or str(column.coded.labels[0]).count(" ") < 2:
        return False
    split = pd.Series(column.coded.labels[:50], dtype="string").str.extract(VERSUS)
    return bool(split[0].notna().mean() >= 0.9)


def _side_names(sample: Sample) -> list[str]:
    return [unused_name(name, sample.table.columns) for name in ("first", "second")]


def _split(steps: Preparation, fixture: Hashable, names: list[str]) -> Preparation:
    sides = steps.name("sides", steps.frame[fixture].astype("string").str.extract(VERSUS))
    steps.replace(steps.frame.assign(**{name: sides[at] for at, name in enumerate(names)}))
    return steps


def _as_games(sample: Sample, reading: Reading) -> tuple[Sample, Reading]:
    """The table and its reading, with a column for each side."""
    fixture, names = reading["alternative"], _side_names(sample)
    steps = Preparation(Traced(sample.table, ""), True, "")
    apart = sample.kept(
        ("apart", fixture), lambda: Sample(_split(steps, fixture, names).table.value)
    )
    return apart, Reading(_GAMES, reading.values | {"first": names[0], "second": names[1]})


class Fixtures(Layout):
    name = "fixtures"
    title = "Games written as “A vs B”"
    sentence = "{alternative} names both sides, with the outcome in {outcome}"
    roles = (Role("alternative", "Both sides", entities=True), Role("outcome", "Outcome"))
    precedence = 22
    guess = staticmethod(_guess_fixtures)

    def meanings(self, sample: Sample, reading: Reading) -> Meanings:
        return _GAMES.meanings(*_as_games(sample, reading))

    def entities(self, sample: Sample, reading: Reading) -> set[Any]:
        return _GAMES.entities(*_as_games(sample, reading))

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        fixture, names = recipe.reading["alternative"], _side_names(recipe.sample)
        sample, reading = _as_games(recipe.sample, recipe.reading)
        _split(steps, fixture, names)
        steps.drop_alike(names[0], names[1], "with the same entity on both sides")
        link = options.get("secondary_to_primary_link", {})
        link |= {key: names for key, primary in link.items() if primary == fixture}
        return _GAMES.decide(replace(recipe, sample=sample, reading=reading), steps, options)
