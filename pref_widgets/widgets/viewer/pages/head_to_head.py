"""What happened when the strongest met, beside what the model expects."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen, evaluation
from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec
from pref_widgets.codegen import Code
from pref_widgets.evaluation.abilities import has_probabilities
from pref_widgets.widgets.core import pack
from pref_widgets.widgets.viewer import spelling
from pref_widgets.widgets.viewer.pages.page import (
    IMPORT_EVALUATION,
    ROWS,
    Listing,
    Page,
    Settings,
    Sources,
)

MOST_ENTITIES = 12


class HeadToHead(Page):
    title = "Head to head"
    method = (
        "Head to head sets the share of wins that the model predicts for each pair beside the "
        "share that was observed. A draw counts as half a win."
    )
    name_columns = ("Entity", "Opponent")
    shows_record = True
    suits = staticmethod(has_probabilities)

    def serves(self, at: Settings) -> bool:
        return at.model == self.at.model and self._entities(at) == self._entities(self.at)

    @cached_property
    def _ranked(self) -> list[Any]:
        offered = set(self.subject.evidence(self.at.model).entities.tolist())
        ranked = self.subject.best_first(self.at.model)
        return [entity for entity in ranked if entity in offered] or ranked

    def _entities(self, at: Settings) -> list[Any]:
        shown = self._ranked[:MOST_ENTITIES]
        if at.selected is None or at.selected in shown:
            return shown
        return [*shown[: MOST_ENTITIES - 1], at.selected]

    @cached_property
    def table(self) -> pd.DataFrame:
        task = self.subject.evidence(self.at.model)
        return evaluation.head_to_head(self.model, task, self._entities(self.at))

    @cached_property
    def _labelled(self) -> pd.DataFrame:
        sides = {side: self.table[side].tolist() for side in ("entity", "opponent")}
        return self.table.assign(
            **{side: [self.labels[name] for name in names] for side, names in sides.items()}
        )

    @cached_property
    def content(self) -> dict[str, Any]:
        return {
            "spec": ranking.win_grid(ROWS, 1, legend=False),
            "rows": pack(ranking.head_to_head_rows(self._labelled)),
            "names": [self.labels[entity] for entity in self._entities(self.at)],
            "whichOnes": self._which_ones(),
        }

    def caption(self) -> str:
        data = self.subject.evidence_name(self.at.model)
        return (
            "A square is the row's predicted share of the wins, and its dot the share in "
            f"{data}. A dot that stands out differs from the prediction."
        )

    def code(self, sources: Sources, listing: Listing) -> str:
        task = sources.task or Code(f"{sources.model}.task_")
        line = codegen.call("evaluation.head_to_head", sources.model, task, self._entities(self.at))
        return codegen.script([IMPORT_EVALUATION], line)

    def chart(self, listing: Listing) -> Spec:
        return ranking.head_to_head(self._labelled)

    def readable(self, listing: Listing) -> pd.DataFrame:
        pairs = self._labelled
        return pd.DataFrame(
            {
                "Entity": pairs["entity"],
                "Opponent": pairs["opponent"],
                "Meetings": pairs["meetings"].map(spelling.tally),
                "Observed": spelling.each(pairs["observed"], ".1%"),
                "Predicted": spelling.each(pairs["predicted"], ".1%"),
            }
        )

    def left_out(self, listing: Listing) -> str:
        return self._which_ones()

    def _which_ones(self) -> str:
        if (total := len(self._ranked)) <= MOST_ENTITIES:
            return ""
        last = self._entities(self.at)[-1]
        added = "" if last == self._ranked[MOST_ENTITIES - 1] else f", and {self.labels[last]}"
        return f"These are the strongest of {total:,}{added}."
