"""A judges' sheet: a row for each alternative, and a column of ranks for each judge."""

from collections.abc import Hashable, Iterator
from typing import Any

import pandas as pd

from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import BEST_VALUE, UNRANKED, Guess, Role
from pref_widgets.layouts.sample import Sample, SampledColumn
from pref_widgets.task import RankingTask

FEWEST = 3


def _guess_sheet(sample: Sample) -> Iterator[Guess]:
    rows = len(sample.rows)
    named = (c.name for c in sample.columns if c.is_text and len(c.labels) == rows)
    if not sample.holds_all or (alternative := next(named, None)) is None:
        return
    numbers = [c for c in sample.columns if c.is_number and not c.says(names.IDS)]
    if sum(map(_is_a_ranking, numbers)) >= max(FEWEST, 0.75 * len(numbers)):
        # A judge who slips still has an order.
        within = (c for c in numbers if c.is_whole and 0 <= min(c.labels) < max(c.labels) <= rows)
        kept = {*within, *filter(_is_a_ranking, numbers)}
        judges = tuple(c.name for c in numbers if c in kept and not c.says(names.TOTALS))
        yield Guess("ranking_sheet", alternative=alternative, judges=judges, ascending=True)


def _is_a_ranking(column: SampledColumn) -> bool:
    """Ties may be written as 1, 1, 2, as 1, 1, 3 or as 1.5, 1.5, 3."""
    ranks = pd.Series(column.numbers[column.numbers > 0])
    if len(ranks) < FEWEST or ranks.nunique() < 0.6 * len(ranks):
        return False
    return any(ranks.rank(method=way).eq(ranks).all() for way in ("min", "dense", "average"))


class JudgesSheet(Layout):
    name = "ranking_sheet"
    title = "Ranks or marks, a column per judge"
    sentence = "{judges} each rank the rows of {alternative}"
    roles = (Role("alternative", "Alternative", entities=True), Role("judges", "Judges", many=True))
    options = (BEST_VALUE, UNRANKED)
    shared_roles = ()
    precedence = 65
    guess = staticmethod(_guess_sheet)

    def spread_features(self, recipe: Recipe, free: list[Hashable]) -> dict[str, Any]:
        free.clear()
        return {}

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        alternative, *judges = reading.columns
        judge, rank = steps.unused("judge"), steps.unused("rank")
        steps.replace(steps.frame.melt([alternative], judges, var_name=judge, value_name=rank))
        return Call(RankingTask.from_long, judge, alternative, rank, **reading.answers, **options)
