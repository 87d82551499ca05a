"""A game of three or more in each row: a column for each entrant, and one for each one's score."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pref_widgets.codegen import Traced
from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import BEST_VALUE, Guess, Role
from pref_widgets.layouts.sample import Sample, SampledColumn, rarely_alike
from pref_widgets.task import RankingTask, TaskError


def _guess_entrants(sample: Sample) -> Iterator[Guess]:
    families: dict[tuple[str, ...], dict[str, SampledColumn]] = defaultdict(dict)
    for column in sample.columns:
        if len(seat := [word for word in column.words if word.isdecimal()]) == 1:
            families[column.stem][seat[0]] = column
    seated = [family for family in families.values() if len(family) > 2]
    for entrants in filter(_holds_entrants, seated):
        for results in sorted(seated, key=lambda one: len(next(iter(one.values())).stem)):
            result = next(iter(results.values()))
            fits = results.keys() == entrants.keys() and all(c.is_number for c in results.values())
            if fits and results is not entrants and result.says(names.SCORES | names.RANKS):
                yield Guess(
                    "entrants",
                    alternatives=tuple(column.name for column in entrants.values()),
                    results=tuple(results[seat].name for seat in entrants),
                    ascending=result.says(names.RANKS),
                )


def _holds_entrants(family: dict[str, SampledColumn]) -> bool:
    first, second, *_ = columns = list(family.values())
    named = first.is_text or set(first.stem) <= names.ENTITIES | names.IDS | {"p", "play"}
    if not (named and first.is_label and len(first.labels & second.labels) > 2):
        return False
    return rarely_alike(columns)


class Entrants(Layout):
    name = "entrants"
    title = "Games of many, with scores"
    sentence = "{alternatives} each play alone, and are ranked by {results}"
    roles = (
        Role("alternatives", "Entrants", many=True, entities=True),
        Role("results", "Their scores or places", many=True),
    )
    options = (BEST_VALUE,)
    precedence = 14
    guess = staticmethod(_guess_entrants)

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        entrants, results = list(reading["alternatives"]), list(reading["results"])
        if len(entrants) != len(results):
            raise TaskError("Each entrant needs a column of scores.", "results")
        game, entrant, result = map(steps.unused, ("game", "entrant", "result"))
        games = steps.frame.reset_index(drop=True).reset_index(names=game)
        steps.replace(Traced(pd, "pd").lreshape(games, {entrant: entrants, result: results}))
        link = options.get("secondary_to_primary_link", {})
        link |= {key: entrant for key, primary in link.items() if primary == entrants}
        return Call(RankingTask.from_long, game, entrant, result, **reading.answers, **options)
