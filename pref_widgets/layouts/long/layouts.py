"""Choices and rankings with a row for each offered alternative."""

from typing import Any

from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.long.guess import guess_long
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import BEST_VALUE, UNRANKED, Role
from pref_widgets.task import ChoiceTask, RankingTask

DECISION = Role("decision", "Decision", many=True)
ALTERNATIVE = Role("alternative", "Alternative", entities=True)


class LongLayout(Layout):
    precedence = 30
    guess = staticmethod(guess_long)

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        # Only blank rows: dropping any other would change what its decision offered.
        steps.drop_gaps(reading.columns, how="all")


class LongChoices(LongLayout):
    name = "long"
    title = "Choices, a row per alternative"
    sentence = "each {decision} chose among {alternative}, as marked in {outcome}"
    roles = (DECISION, ALTERNATIVE, Role("outcome", "Chosen"))
    proposes_features = True

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        return Call(ChoiceTask.from_long, **_keys(reading), chosen=reading["outcome"], **options)


class LongRankings(LongLayout):
    name = "ranking_long"
    title = "Rankings, a row per alternative"
    sentence = "within each {decision}, {outcome} ranks {alternative}"
    roles = (DECISION, ALTERNATIVE, Role("outcome", "Rank"))
    options = (BEST_VALUE, UNRANKED)

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        if not reading["unranked_last"]:
            steps.drop_gaps([reading["outcome"]])
        if not reading["ascending"]:
            options = {"ascending": False, **options}
        return Call(RankingTask.from_long, **_keys(reading), rank=reading["outcome"], **options)


def _keys(reading: Reading) -> dict[str, Any]:
    return {"decision": reading.argument("decision"), "alternative": reading["alternative"]}
