"""A grid search's scores."""

from functools import cached_property

import pandas as pd

from pref_widgets.charts import ranking
from pref_widgets.widgets.viewer import blocks, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page, Variables


class Tuning(Page):
    name, title = "tuning", "Tuning"
    method = (
        "Each setting of the grid search was fitted to all folds of the data but one, and scored "
        "on that one, in turn. The best setting was then fitted to all of them."
    )

    def suits(self) -> bool:
        return hasattr(self.model, "inspect_results")

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.model.inspect_results()

    def blocks(self) -> list[Block]:
        search = self.model
        best = ", ".join(f"{name} = {value}" for name, value in search.best_params_.items())
        tried = dict.fromkeys(name for one in search.cv_results_["params"] for name in one)
        cells = {name: [str(value) for value in self.table[name]] for name in tried}
        for name in self.table.filter(regex="^(mean|std)_test_"):
            heading = name.replace("_test_", " ").replace("std", "deviation of").capitalize()
            cells[heading] = spelling.each(self.table[name], ".4f")
        scoring = "the negative log loss" if search.scoring is None else "the chosen scoring"
        return [
            blocks.paragraph(best, "Best"),
            blocks.chart(ranking.grid_search(self.table), blocks.table(pd.DataFrame(cells), 0)),
            blocks.caption(
                f"The score is {scoring}, so higher is better. Bars reach one standard deviation "
                f"over {search.n_splits_} folds either way."
            ),
        ]

    def code(self, variables: Variables) -> str:
        return f"{variables.model}.inspect_results()"
