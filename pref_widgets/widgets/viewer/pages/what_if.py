"""The chances in an imagined decision."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import codegen
from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec
from pref_widgets.evaluation.abilities import has_probabilities
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.core import pack
from pref_widgets.widgets.viewer import spelling
from pref_widgets.widgets.viewer.pages.page import ROWS, Listing, Page, Settings, Sources
from pref_widgets.widgets.viewer.scenario import Scenario


class WhatIf(Page):
    title = "What if"
    method = (
        "What if is the model's forecast for one imagined decision. A feature that was not set is "
        "at its mean, or at its commonest value."
    )
    name_columns = ("Entity",)
    suits = staticmethod(has_probabilities)

    def serves(self, at: Settings) -> bool:
        return False

    @cached_property
    def _offer(self) -> list[Any]:
        if self.at.offer:
            return self.at.offer
        sizes = self.subject.trained(self.at.model).truth.segments.sizes
        usual = int(np.median(sizes[:10_000]))
        return self.subject.best_first(self.at.model)[: min(max(usual, 2), 6)]

    @cached_property
    def _scenario(self) -> Scenario:
        trained = self.subject.trained(self.at.model)
        return Scenario(trained, self._offer, self.at.feature_values, self.labels)

    @cached_property
    def _chances(self) -> pd.Series:
        return self.model.what_if(self._offer, self._scenario.features)

    @cached_property
    def _labelled(self) -> pd.Series:
        return self._chances.set_axis([self.labels[entity] for entity in self._offer])

    @cached_property
    def table(self) -> pd.DataFrame:
        rows = ranking.with_draw(list(self._chances.items()))
        return pd.DataFrame(rows, columns=["entity", "probability"])

    @cached_property
    def content(self) -> dict[str, Any]:
        trained = self.subject.trained(self.at.model)
        return {
            "spec": ranking.chance_bars(ROWS, 1),
            "rows": pack(ranking.chance_rows(self._labelled)),
            "offer": self._labelled.index.tolist(),
            "sides": [str(side) for side in trained.truth.columns] if trained.has_sides else [],
            "inputs": self._scenario.inputs(),
        }

    def code(self, sources: Sources, listing: Listing) -> str:
        given = [self._scenario.features] if self._scenario.features else []
        chances = codegen.call(f"{sources.model}.what_if", self._offer, *given)
        if len(self.table) == len(self._offer):
            return codegen.script([], f"{chances}.reset_index()")
        draw = f"chances.loc[{codegen.literal(ranking.DRAW)}] = 1 - chances.sum()"
        last = "chances.iloc[[0, 2, 1]].reset_index()"
        return codegen.script([], f"chances = {chances}", draw, last)

    def chart(self, listing: Listing) -> Spec:
        return ranking.what_if(self._labelled)

    def readable(self, listing: Listing) -> pd.DataFrame:
        rows = ranking.chance_rows(self._labelled)
        chances = spelling.each(rows["chance"], ".1%")
        return pd.DataFrame({"Entity": rows["name"], "Chance of winning": chances})

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        offer, sides, inputs = (self.content[key] for key in ("offer", "sides", "inputs"))
        words = "Each one's chance of winning, if they alone were to meet."
        if sides and len(offer) == 2:
            words += f" {offer[0]} is {sides[0]}."
        values = [[one["name"], *(one["values"] * len(offer))[: len(offer)]] for one in inputs]
        features = pd.DataFrame(values, columns=["Feature", *offer], dtype=object)
        given = [snapshot.table(features, ["Feature"])] if inputs else []
        return [snapshot.paragraph(words), *super().parts(listing), *given]
