"""What happened when the strongest met, beside what the model expects."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen, evaluation
from pref_widgets.charts import ranking
from pref_widgets.widgets.core import pack
from pref_widgets.widgets.viewer import blocks, spelling
from pref_widgets.widgets.viewer.blocks import ROWS, Block
from pref_widgets.widgets.viewer.page import IMPORT_EVALUATION, Page, Variables

MOST_ENTITIES = 12


class HeadToHead(Page):
    name, title = "head_to_head", "Head to head"
    method = (
        "Head to head sets the share of wins that the model predicts for each pair beside the "
        "share that was observed. A draw counts as half a win."
    )
    shows_record = True

    def suits(self) -> bool:
        return self.model.tags.probabilities and not self.model.tags.unlabelled

    def cache_key(self) -> list[Any]:
        return self._entities

    @cached_property
    def _ranked(self) -> list[Any]:
        offered = {*self.task.entities, *(self.task.teams.players if self.task.teams else ())}
        ranked = self.subject.best_first(self.at.model_name)
        return [entity for entity in ranked if entity in offered] or ranked

    @cached_property
    def _entities(self) -> list[Any]:
        shown = self._ranked[:MOST_ENTITIES]
        if self.at.selected is None or self.at.selected in shown:
            return shown
        return [*shown[: MOST_ENTITIES - 1], self.at.selected]

    @cached_property
    def table(self) -> pd.DataFrame:
        return evaluation.head_to_head(self.model, self.task, self._entities)

    def blocks(self) -> list[Block]:
        pairs = self.table.copy()
        for side in ("entity", "opponent"):
            pairs[side] = [self.labels[entity] for entity in pairs[side].tolist()]
        cells = {
            "Entity": pairs["entity"],
            "Opponent": pairs["opponent"],
            "Meetings": pairs["meetings"].map(spelling.tally),
            "Observed": spelling.each(pairs["observed"], ".1%"),
            "Predicted": spelling.each(pairs["predicted"], ".1%"),
        }
        live = {
            "type": "matrix",
            "spec": ranking.win_grid(ROWS, 1, legend=False),
            "rows": pack(ranking.head_to_head_rows(pairs)),
            "names": [self.labels[entity] for entity in self._entities],
        }
        still = blocks.chart(ranking.head_to_head(pairs), blocks.table(pd.DataFrame(cells), 2))
        caption = (
            "A square is the row's predicted share of the wins, and its dot the share in "
            f"{self.subject.evidence_name(self.at.model_name)}. A dot that stands out differs "
            "from the prediction."
        )
        return [still._replace(live=live), blocks.caption(caption + self._which_ones())]

    def _which_ones(self) -> str:
        if (total := len(self._ranked)) <= MOST_ENTITIES:
            return ""
        last = self._entities[-1]
        if last == self._ranked[MOST_ENTITIES - 1]:
            return f" These are the strongest of {total:,}. Select another to add it."
        return f" These are the strongest of {total:,}, and {self.labels[last]}."

    def code(self, variables: Variables) -> str:
        given = variables.model, variables.task, self._entities
        return codegen.script([IMPORT_EVALUATION], codegen.call("evaluation.head_to_head", *given))
