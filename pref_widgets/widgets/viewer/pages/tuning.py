"""A grid search's scores."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import model_selection
from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.viewer import spelling
from pref_widgets.widgets.viewer.pages.page import Listing, Page, Sources


class Tuning(Page):
    title = "Tuning"
    method = (
        "Each setting of the grid search was fitted to all folds of the data but one, and scored "
        "on that one, in turn. The best setting was then fitted to all of them."
    )

    @staticmethod
    def suits(model: Any) -> bool:
        return isinstance(model, model_selection.GridSearchCV)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.model.inspect_results()

    @cached_property
    def content(self) -> dict[str, Any]:
        best = ", ".join(f"{name} = {value}" for name, value in self.model.best_params_.items())
        return {"spec": ranking.grid_search(self.table), "best": best}

    def caption(self) -> str:
        scoring = "the negative log loss" if self.model.scoring is None else "the chosen scoring"
        return (
            f"The score is {scoring}, so higher is better. Bars reach one standard deviation over "
            f"{self.model.n_splits_} folds either way."
        )

    def code(self, sources: Sources, listing: Listing) -> str:
        return f"{sources.model}.inspect_results()"

    def chart(self, listing: Listing) -> Spec:
        return self.content["spec"]

    def readable(self, listing: Listing) -> pd.DataFrame:
        tried = dict.fromkeys(name for one in self.model.cv_results_["params"] for name in one)
        columns = {name: [str(value) for value in self.table[name]] for name in tried}
        for name in self.table.filter(regex="^(mean|std)_test_"):
            heading = name.replace("_test_", " ").replace("std", "deviation of").capitalize()
            columns[heading] = spelling.each(self.table[name], ".4f")
        return pd.DataFrame(columns)

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        return [snapshot.paragraph(self.content["best"], "Best"), *super().parts(listing)]
