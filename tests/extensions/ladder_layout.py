"""A layout from outside the package: the log of a challenge ladder."""

from pref_widgets.layouts import Call, Guess, Layout, Option, Role
from pref_widgets.task import PairwiseComparisonTask


class Ladder(Layout):
    name = "ladder"
    title = "Challenges on a ladder"
    sentence = "{challenger} challenged {holder}, and won where {swapped} says so"
    roles = (
        Role("challenger", "Challenger", entities=True),
        Role("holder", "Holder", entities=True),
        Role("swapped", "Swapped places"),
    )
    options = (Option("no_show", "No result", {"skip": "Was not played", "won": "Is a walkover"}),)

    @staticmethod
    def guess(sample):
        named = {column.text: column.name for column in sample.columns}
        if {"challenger", "holder", "swapped"} <= named.keys():
            yield Guess("ladder", **{role.name: named[role.name] for role in Ladder.roles})

    def read(self, recipe, steps, options):
        challenger, holder, swapped = recipe.reading.columns
        if recipe.reading["no_show"] == "won":
            swapped = steps.add("challenger_won", steps.frame[swapped].fillna(1))
        return Call(PairwiseComparisonTask, [challenger, holder], swapped, challenger, **options)
