"""How strengths moved."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen
from pref_widgets.charts import ranking
from pref_widgets.widgets.traits import Names
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page, Variables
from pref_widgets.widgets.viewer.pages.leaderboard import SCALE_WORDS, Leaderboard, scale_buttons

USUAL_LINES, MOST_LINES, TIMES = 4, 7, 200


class History(Page):
    name, title = "history", "History"
    method = (
        "In the history each strength wanders through time, at a speed that is learnt from the "
        "results. Its value at any time rests on all the results, later ones too."
    )
    settings = {"followed": Names(), "scale": Leaderboard.settings["scale"]}

    def suits(self) -> bool:
        return self.model.tags.over_time

    def controls(self) -> list[Block]:
        names = [self.labels[entity] for entity in self._ranked]
        usual = [self.labels[entity] for entity in self._usual]
        return [scale_buttons(), controls.chips("followed", "Follow", names, usual, fewest=1)]

    def cache_key(self) -> list[Any]:
        return [self.at.scale, *self._wanted]

    @cached_property
    def _ranked(self) -> list[Any]:
        return self.subject.best_first(self.at.model_name)

    @cached_property
    def _usual(self) -> list[Any]:
        """The one that is selected, and the strongest of those who still play."""
        absent = set(self.model.absent_entities())
        leaders = [entity for entity in self._ranked if entity not in absent][:USUAL_LINES]
        chosen = [self.at.selected] if self.at.selected in self._ranked else []
        return list(dict.fromkeys([*chosen, *leaders]))

    @cached_property
    def _wanted(self) -> list[Any]:
        return self.at.followed or self._usual

    @cached_property
    def _known(self) -> list[Any]:
        fitted = set(self._ranked)
        return [entity for entity in self._wanted if entity in fitted]

    @property
    def _arguments(self) -> dict[str, Any]:
        scale = {} if self.at.scale == "strength" else {"scale": self.at.scale}
        return {"entities": self._known[-MOST_LINES:], "times": TIMES, **scale}

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.model.history(**self._arguments)

    def blocks(self) -> list[Block]:
        notices = []
        if unseen := [self.labels[it] for it in self._wanted if it not in self._known]:
            notices.append(f"This model has not seen {', '.join(unseen)}.")
        if len(self._known) > MOST_LINES:
            notices.append(f"The chart has room for {MOST_LINES} lines, and shows the last added.")
        if self.table.empty:
            return [blocks.notice(" ".join(notices), "info")]
        rows = self.table.assign(entity=[self.labels[it] for it in self.table["entity"].tolist()])
        numbers = self._extremes(rows)
        caption = (
            f"{SCALE_WORDS[self.at.scale][1]} Bands are 95% intervals, which widen while an entity "
            "does not play. Each point rests on all the results, later ones too."
        )
        return [
            blocks.notice(" ".join(notices), "info"),
            blocks.chart(ranking.history(rows, scale=self.at.scale)),
            blocks.caption(caption),
            numbers,
        ]

    def _extremes(self, rows: pd.DataFrame) -> Block:
        digits = ranking.SCALES[self.at.scale].digits
        rows = rows.assign(when=ranking.time_labels(rows["time"]))
        lines = rows.groupby("entity", sort=False)
        latest, peaks = lines.tail(1), rows.loc[lines["strength"].idxmax()]
        cells = {
            "Entity": latest["entity"].tolist(),
            "Latest": spelling.each(latest["strength"], digits),
            "95% interval": spelling.spans(latest["lower"], latest["upper"], digits),
            "Peak": spelling.each(peaks["strength"], digits),
            "Peaked around": peaks["when"].tolist(),
        }
        return blocks.table(pd.DataFrame(cells))

    def code(self, variables: Variables) -> str:
        return codegen.script([], codegen.call(f"{variables.model}.history", **self._arguments))
