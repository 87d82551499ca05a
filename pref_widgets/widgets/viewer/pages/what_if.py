"""The chances in an imagined decision."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import codegen
from pref_widgets.charts import ranking
from pref_widgets.widgets.traits import Mapped, Names
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page, Variables
from pref_widgets.widgets.viewer.pages.scenario import Scenario


class WhatIf(Page):
    name, title = "what_if", "What if"
    method = (
        "What if is the model's forecast for one imagined decision. A feature that was not set is "
        "at its mean, or at its commonest value."
    )
    settings = {"offer": Names(), "feature_values": Mapped()}

    def suits(self) -> bool:
        return self.model.tags.probabilities

    def controls(self) -> list[Block]:
        usual = [self.labels[entity] for entity in self._usual_offer]
        return [controls.chips("offer", "Entities", self.labels.values(), usual, fewest=2)]

    def carried(self) -> dict[str, Any]:
        offer, values = super().carried()["offer"] or [], dict(self.at.feature_values)
        # A category that a model has not seen is dropped.
        for features in (model.task_.features for model in self.subject.models.values()):
            for name, known in (features.decision | features.alternative).items():
                if isinstance(known, pd.Categorical):
                    key = name if name in values else str(name)
                    value = values.get(key, {})
                    wanted = value.values() if isinstance(value, Mapping) else [value]
                    if not set(map(str, wanted)) <= set(map(str, known.categories)):
                        del values[key]
        return {"offer": offer if len(offer) > 1 else None, "feature_values": values}

    @cached_property
    def _usual_offer(self) -> list[Any]:
        size = int(np.median(self.trained.truth.segments.sizes[:10_000]))
        return self.subject.best_first(self.at.model_name)[: min(max(size, 2), 6)]

    @property
    def _offer(self) -> list[Any]:
        return self.at.offer or self._usual_offer

    @cached_property
    def _scenario(self) -> Scenario:
        return Scenario(self.trained, self._offer, self.at.feature_values, self.labels)

    @cached_property
    def _chances(self) -> pd.Series:
        return self.model.what_if(self._offer, self._scenario.features)

    @cached_property
    def table(self) -> pd.DataFrame:
        rows = ranking.with_draw(list(self._chances.items()))
        return pd.DataFrame(rows, columns=["entity", "probability"])

    def blocks(self) -> list[Block]:
        offer = [self.labels[entity] for entity in self._offer]
        chances = self._chances.set_axis(offer)
        rows = ranking.chance_rows(chances)
        cells = {"Entity": rows["name"], "Chance of winning": spelling.each(rows["chance"], ".1%")}
        words, swap = "Each one's chance of winning, if they alone were to meet.", Block(None)
        if self.trained.has_sides and len(offer) == 2:
            words += f" {offer[0]} is {self.trained.truth.columns[0]}."
            swap = controls.link("Swap sides", offer=offer[::-1])
        drawn = blocks.chart(ranking.what_if(chances), blocks.table(pd.DataFrame(cells)))
        result = blocks.section("Chance of winning", drawn, blocks.caption(words), swap)
        return [blocks.columns(result, self._features(offer))]

    def _features(self, offer: list[str]) -> Block:
        if not (inputs := self._scenario.inputs()):
            return Block(None)
        values = [[one["name"], *(one["values"] * len(offer))[: len(offer)]] for one in inputs]
        still = blocks.table(pd.DataFrame(values, columns=["Feature", *offer], dtype=object))
        live = {"type": "values", "setting": "feature_values", "columns": offer, "inputs": inputs}
        typical = blocks.caption("Each starts at its mean, or at its commonest value.")
        return blocks.section("Features", still._replace(live=live), typical)

    def code(self, variables: Variables) -> str:
        given = [self._scenario.features] if self._scenario.features else []
        chances = codegen.call(f"{variables.model}.what_if", self._offer, *given)
        if len(self.table) == len(self._offer):
            return codegen.script([], f"{chances}.reset_index()")
        draw = f"chances.loc[{codegen.literal(ranking.DRAW)}] = 1 - chances.sum()"
        last = "chances.iloc[[0, 2, 1]].reset_index()"
        return codegen.script([], f"chances = {chances}", draw, last)
