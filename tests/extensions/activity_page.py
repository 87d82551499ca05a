"""A viewer page from outside the package: how often each entity was on offer."""

from functools import cached_property

import altair as alt
import pandas as pd
import traitlets

from pref_widgets import codegen
from pref_widgets.widgets.viewer import Page, blocks, controls, spelling


class Activity(Page):
    name, title = "activity", "Activity"
    method = "Activity counts the decisions in which each entity was on offer."
    settings = {"busiest": traitlets.Int(3, min=1)}

    def suits(self):
        return self.model.tags.uncertainty

    def controls(self):
        return [controls.choice("busiest", "Show", {3: "Three", 5: "Five"})]

    @cached_property
    def table(self):
        return self.model.leaderboard().nlargest(self.at.busiest, "comparisons")

    def blocks(self):
        names = [self.labels[entity] for entity in self.table["entity"]]
        rows = pd.DataFrame({"Entity": names, "Games": self.table["comparisons"]})
        bars = alt.Chart(rows).mark_bar().encode(x="Games", y=alt.Y("Entity", sort="-x"))
        return [
            blocks.paragraph(f"{names[0]} played most."),
            blocks.chart(bars),
            blocks.table(rows.assign(Games=rows["Games"].map(spelling.tally))),
        ]

    def code(self, variables):
        board = f"{variables.model}.leaderboard()"
        return codegen.call(f"{board}.nlargest", self.at.busiest, "comparisons")
