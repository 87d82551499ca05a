"""What to compare next."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from pref_widgets import codegen, evaluation
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import IMPORT_EVALUATION, Page
from pref_widgets.widgets.viewer.subject import Variables

COUNTS = (10, 20, 50, 100, 500, 1000)
TOPS = (1, 3, 5, 10, 20)
MOST_LISTED = 20


class NextPairs(Page):
    name, title = "next_pairs", "Next pairs"
    method = (
        "The next pairs are chosen one after another, each as the comparison whose result would "
        "most cut the doubt about orders that are still open."
    )
    settings = {
        "pair_count": traitlets.Int(10, min=1),
        "sharpen_top": traitlets.Int(None, min=1, allow_none=True),
    }

    def suits(self) -> bool:
        trained = self.trained
        is_plain = trained.truth.paired and trained.teams is None and len(trained.entities) > 2
        return is_plain and self.model.tags.uncertainty and self.model.intercepts

    def controls(self) -> list[Block]:
        counts = {n: f"{n:,}" for n in sorted({*COUNTS, self.at.pair_count})}
        useful = {n for n in TOPS if n < len(self.trained.entities)} | {self.at.sharpen_top or 1}
        tops = {n: f"The top {n}" if n > 1 else "The best" for n in sorted(useful)}
        return [
            controls.choice("pair_count", "Comparisons", counts),
            controls.choice("sharpen_top", "To settle", {None: "The whole order", **tops}),
        ]

    @property
    def _options(self) -> dict[str, Any]:
        return {} if self.at.sharpen_top is None else {"top": self.at.sharpen_top}

    @cached_property
    def table(self) -> pd.DataFrame:
        return evaluation.next_pairs(self.model, self.at.pair_count, **self._options)

    def blocks(self) -> list[Block]:
        shown, total = self.table.head(MOST_LISTED), len(self.table)
        decimals = int(np.clip(2 - np.floor(np.log10(max(shown["gain"].max(), 1e-9))), 0, 6))
        cells = {
            "First": [self.labels[entity] for entity in shown["first"].tolist()],
            "Second": [self.labels[entity] for entity in shown["second"].tolist()],
            "Gain": spelling.each(shown["gain"], f".{decimals}f"),
        }
        caption = "The gain is about how many fewer pairs would then stand in the wrong order."
        if total > MOST_LISTED:
            caption += f" Showing {MOST_LISTED} of {total:,}; the table to download has them all."
        return [blocks.table(pd.DataFrame(cells), 2), blocks.caption(caption)]

    def code(self, variables: Variables) -> str:
        given = variables.model, self.at.pair_count
        line = codegen.call("evaluation.next_pairs", *given, **self._options)
        return codegen.script([IMPORT_EVALUATION], line)
