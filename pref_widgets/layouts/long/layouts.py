"""Choices and rankings with a row for each offered alternative."""

from collections.abc import Hashable
from typing import Any

from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.long.guess import guess_long
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import BEST_VALUE, UNRANKED, ZERO, Role
from pref_widgets.layouts.sample import Sample
from pref_widgets.task import ChoiceTask, RankingTask

DECISION = Role("decision", "Decision", many=True)
ALTERNATIVE = Role("alternative", "Alternative", entities=True)


class LongLayout(Layout):
    precedence = 30
    guess = staticmethod(guess_long)

    def unexplained(self, sample: Sample, reading: Reading) -> list[Hashable]:
        """An opponent has a row of its own. A second outcome is found with the first."""
        return []

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        # Only blank rows: dropping any other would change what its decision offered.
        steps.drop_gaps(reading.columns, how="all")


class LongChoices(LongLayout):
    name = "long"
    title = "Choices, a row per alternative"
    sentence = "each {decision} chose among {alternative}, as marked in {outcome}"
    roles = (DECISION, ALTERNATIVE._replace(required=False), Role("outcome", "Chosen"))
    proposes_features = is_survey = True

    def describe(self, reading: Reading) -> str:
        if reading["alternative"] is not None:
            return super().describe(reading)
        decision, outcome = reading.in_words("decision"), reading.in_words("outcome")
        return f"each {decision} chose among unlabelled rows, as marked in {outcome}"

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        return Call(ChoiceTask.from_long, **_keys(reading), chosen=reading["outcome"], **options)


class LongRankings(LongLayout):
    name = "ranking_long"
    title = "Ranks or marks, a row per alternative"
    sentence = "within each {decision}, {outcome} ranks {alternative}"
    roles = (DECISION, ALTERNATIVE, Role("outcome", "Rank or mark"))
    options = (BEST_VALUE, UNRANKED, ZERO)

    def describe(self, reading: Reading) -> str:
        order = {None: "", True: ", lowest first", False: ", highest first"}[reading["ascending"]]
        return super().describe(reading) + order

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        rank = reading["outcome"]
        if recipe.sample[rank].is_numbers_as_text:
            steps.read_as_numbers(rank)
        return Call(
            RankingTask.from_long, **_keys(reading), rank=rank, **reading.answers, **options
        )


class LongBestWorst(LongLayout):
    name = "best_worst"
    title = "Best and worst, a row per item"
    sentence = "within each {decision}, {best} marks the best {alternative} and {worst} the worst"
    roles = (
        DECISION,
        ALTERNATIVE,
        Role("best", "Best"),
        Role("worst", "Worst, unless -1 in Best", required=False),
    )
    is_survey = True

    def describe(self, reading: Reading) -> str:
        if reading["worst"] is not None:
            return super().describe(reading)
        decision, item, signs = map(reading.in_words, ("decision", "alternative", "best"))
        return f"within each {decision}, {signs} is 1 for the best {item} and -1 for the worst"

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading = recipe.reading
        picks = {"best": reading["best"], "worst": reading.columns[-1]}
        return Call(RankingTask.from_best_worst, **_keys(reading), **picks, **options)


def _keys(reading: Reading) -> dict[str, Any]:
    return {"decision": reading.argument("decision"), "alternative": reading["alternative"]}
