"""The entities that really differ between slices."""

from functools import cached_property

import pandas as pd

from pref_widgets._names import in_prose
from pref_widgets.charts import ranking
from pref_widgets.widgets.viewer import blocks, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page
from pref_widgets.widgets.viewer.slice_menu import slices_of
from pref_widgets.widgets.viewer.subject import Variables

MOST_ENTITIES, MOST_SLICES = 15, 24
CAPTION = (
    "A number is the rank in that slice, and its colour the departure from the overall strength. "
    "Departures are shrunk by as much as the data call for."
)


class Slices(Page):
    name, title = "slices", "Slices"
    method = (
        "Each slice has strengths of its own, shrunk towards the overall ones by a learnt amount. "
        "An entity differs if chance cannot explain its results among so many entities."
    )

    def suits(self) -> bool:
        return len(slices_of(self)) > 1

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.model.slice_differences()

    def blocks(self) -> list[Block]:
        slices, table = slices_of(self), self.table
        differing = table.loc[table["differs"], "entity"].unique().tolist()
        total = spelling.count(len(table) / len(slices), "entity", "entities")
        names = [self.labels[entity] for entity in differing]
        verdict = f"{len(names):,} of {total}: {in_prose(names)}."
        caption = f"{CAPTION} A typical one is {self.model.slice_spread_:.2f}."
        if not differing:
            verdict = f"None of the {total}, beyond chance. Below are the strongest."
            differing = self.subject.best_first(self.at.model_name)
        elif len(differing) > MOST_ENTITIES:
            caption += f" Showing the {MOST_ENTITIES} clearest."
        shown = table[table["entity"].isin(differing[:MOST_ENTITIES])]
        if len(slices) > MOST_SLICES:
            sizes = shown["departure"].abs().groupby(shown["slice"], observed=True).max()
            shown = shown[shown["slice"].isin(sizes.nlargest(MOST_SLICES).index)]
            caption += f" Showing the {MOST_SLICES} slices with the largest departures."
        shown = shown.assign(
            entity=[self.labels[entity] for entity in shown["entity"].tolist()],
            slice=[slices[one] for one in shown["slice"].tolist()],
        )
        cells = {
            "Entity": shown["entity"],
            "Slice": shown["slice"],
            "Rank": shown["rank"],
            "Departure": spelling.each(shown["departure"], "+.2f"),
        }
        return [
            blocks.paragraph(verdict, "Which differ between slices?"),
            blocks.chart(ranking.slice_differences(shown), blocks.table(pd.DataFrame(cells), 2)),
            blocks.caption(caption),
        ]

    def code(self, variables: Variables) -> str:
        return f"{variables.model}.slice_differences()"
