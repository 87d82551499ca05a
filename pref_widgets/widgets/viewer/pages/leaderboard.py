"""Who is ahead, and how surely."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from pref_widgets import codegen
from pref_widgets.charts import ranking
from pref_widgets.charts.ranking import SCALES
from pref_widgets.charts.spec import inline
from pref_widgets.widgets.core import pack
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import ROWS, Block
from pref_widgets.widgets.viewer.moments import (
    MOMENT,
    carried_moment,
    moment_control,
    moment_label,
    moment_option,
)
from pref_widgets.widgets.viewer.page import MOST_ROWS, Page, Variables
from pref_widgets.widgets.viewer.slice_menu import (
    SLICE,
    carried_slice,
    slice_menu,
    slice_option,
)

# The title of each order, and the call that gives it. js/src/viewer/Standings.tsx sorts likewise.
SORTS = {
    "rank": ("By rank", ""),
    "entity": ("By name", '"entity", key=lambda names: names.map(str).str.lower()'),
    "comparisons": ("By comparisons", '"comparisons", ascending=False'),
}
TOPS = (10, 20, 50, 100, 250, MOST_ROWS)
SCALE_WORDS = {
    "strength": ("Strength", "An average entity is at 0."),
    "elo": ("Elo", "An average entity is at 1000."),
    "probability": ("Chance", "The chance of beating an average entity."),
}


def scale_buttons() -> Block:
    scales = {"strength": "Strength", "elo": "Elo", "probability": "Win chance"}
    return controls.choice("scale", "Scale", scales, look="buttons")


class Leaderboard(Page):
    name, title = "leaderboard", "Leaderboard"
    method = (
        "Each entity has one strength, fitted so that the recorded results are as likely as they "
        "can be: the wider the gap between two, the surer the win. A new tier opens at an entity "
        "that is surely below one in the tier above, allowing for the number of pairs."
    )
    settings = {
        "scale": traitlets.Enum(list(SCALES), "strength"),
        **MOMENT,
        "absent": traitlets.Bool(True),
        "search": traitlets.Unicode().tag(in_browser=True),
        "sort": traitlets.Enum(list(SORTS), "rank").tag(in_browser=True),
        "top": traitlets.Int(20, min=1).tag(in_browser=True, least_in_report=100),
        **SLICE,
    }
    shows_record = True

    def suits(self) -> bool:
        return self.model.tags.leaderboard and not self.model.tags.unlabelled

    def controls(self) -> list[Block]:
        total, top = len(self.model.entities_), self.at.top
        tops = {n: f"Top {n}" for n in sorted({*TOPS, top}) if n < total}
        if total <= MOST_ROWS:
            tops[top if top >= total else next(n for n in TOPS if n >= total)] = "All"
        sorts = {name: title for name, (title, _) in SORTS.items()}
        found = [controls.choice("top", "Show", tops)] if total > TOPS[0] else []
        if self.model.tags.uncertainty:
            found = [scale_buttons(), controls.choice("sort", "Sort", sorts), *found]
        if self.model.tags.over_time:
            found.append(controls.field("absent", "Absent too", "checkbox"))
        search = controls.field("search", "Search entities", "search")
        return [slice_menu(self), *found, moment_control(self), search]

    @cached_property
    def _options(self) -> dict[str, Any]:
        """The arguments of `model.leaderboard` that are not at their defaults."""
        rescaled = self.at.scale != "strength" and self.model.tags.uncertainty
        options: dict[str, Any] = {"scale": self.at.scale} if rescaled else {}
        if self.model.tags.over_time and not self.at.absent:
            options["absent"] = False
        return options | moment_option(self) | slice_option(self)

    @property
    def _scale(self) -> str:
        return self._options.get("scale", "strength")

    @property
    def _sort(self) -> str:
        return self.at.sort if self.model.tags.uncertainty else "rank"

    @property
    def _search(self) -> str:
        return self.at.search.strip().lower()

    @cached_property
    def table(self) -> pd.DataFrame:
        key = "leaderboard", self.at.model_name, *self._options.items()
        return self.subject.cached(key, lambda: self.model.leaderboard(**self._options))

    @cached_property
    def _rows(self) -> pd.DataFrame:
        """What is drawn, in the rows of `table`. A model may give no more than strengths."""
        rows = ranking.leaderboard_rows(self.table).round(9).set_axis(self.table.index)
        entities = self.table["entity"].tolist()
        marks: dict[Any, list[str]] = {entity: [] for entity in entities}
        for mark, marked in self.model.entity_marks().items():
            for entity in filter(marks.__contains__, marked):
                marks[entity].append(" ".join(mark.split()))
        if "absent" in self.table:
            for entity in self.table["entity"][self.table["absent"]].tolist():
                marks[entity].append("absent")
        place = self.table["strength"].rank(method="min", ascending=False).astype("Int64")
        for field in ("rank", "rank_best", "rank_worst"):
            rows[field] = self.table.get(field, place)
        return rows.assign(
            name=[self.labels[entity] for entity in entities],
            comparisons=self.table.get("comparisons", np.nan),
            tier=self.table.get("tier", 1),
            marks=["\n".join(found) for found in marks.values()],
        )

    @cached_property
    def _standings(self) -> dict[str, Any]:
        """Every row, since the browser searches and sorts by itself."""
        return {
            "type": "standings",
            "spec": ranking.intervals(ROWS, 1, self._scale, labelled=False),
            "rows": pack(self._rows),
            "heading": SCALE_WORDS[self._scale][0],
            "scale": self._scale,
            "caption": self._caption(),
        }

    def blocks(self) -> list[Block]:
        rows = self._rows.loc[self.download().index[: min(self.at.top, MOST_ROWS)]]
        has_tiers = self._sort == "rank" and self._rows["tier"].max() > 1
        opens = has_tiers & (rows["tier"].diff() != 0)
        tags = np.where(opens, [f"Tier {tier}" for tier in rows["tier"]], "")
        drawn = inline(rows.drop(columns=["comparisons", "marks", "tier"]).assign(tag=tags))
        still = blocks.chart(ranking.intervals(drawn, len(rows), self._scale), self._spelt(rows))
        searched = f", for the search “{self.at.search.strip()}”" if self._search else ""
        left_out = f"Showing {len(rows):,} of {len(self.table):,}{searched}."
        left_out = left_out if len(rows) < len(self.table) else ""
        return [
            blocks.notice(self._held_out(), "info"),
            still._replace(live=self._standings),
            Block(None, blocks.caption(f"{self._caption()} {left_out}".strip()).html, left_out),
        ]

    def _spelt(self, rows: pd.DataFrame) -> Block:
        digits = SCALES[self._scale].digits
        marks = [f" ({', '.join(text.splitlines())})" if text else "" for text in rows["marks"]]
        places = zip(rows["rank_best"], rows["rank_worst"], strict=True)
        cells = {
            "Rank": rows["rank"].tolist(),
            "Entity": [name + mark for name, mark in zip(rows["name"], marks, strict=True)],
            SCALE_WORDS[self._scale][0]: spelling.each(rows["at"], digits),
            "95% interval": spelling.spans(rows["from"], rows["to"], digits),
            "Could rank": ["–".join(map(str, dict.fromkeys(ends))) for ends in places],
            "Comparisons": [spelling.tally(times) for times in rows["comparisons"]],
            "Tier": rows["tier"].tolist(),
        }
        return blocks.table(pd.DataFrame(cells).iloc[:, : None if "lower" in self.table else 3], 2)

    def _held_out(self) -> str:
        test, trained = self.subject.task, self.trained
        if test is None or self.subject.overlap(trained, test) != "none":
            return ""
        noun = "game" if trained.truth.paired else "decision"
        fitted, kept = (spelling.count(t.decision_weights.sum(), noun) for t in (trained, test))
        return f"This leaderboard rests on {fitted}. It leaves out the {kept} held out to test it."

    def _caption(self) -> str:
        if not self.model.tags.uncertainty:
            return ""
        net = "These are net of what the features explain. " if self.trained.features else ""
        errors = self.model.describe_errors()
        if self.model.tags.over_time:
            net = f"As of {moment_label(self)}, judged from all the results. {net}"
        if "slice" in self._options:
            net += f"These are for “{self._options['slice']}”, shrunk towards the overall ones. "
            errors = "the posterior's"
        tiers = " Within a tier, the data separate no two." if self._rows["tier"].max() > 1 else ""
        centre = SCALE_WORDS[self._scale][1]
        return f"{net}{centre} Bars are 95% intervals. Errors: {errors}.{tiers}"

    def carried(self) -> dict[str, Any]:
        return super().carried() | carried_slice(self) | carried_moment(self)

    def download(self) -> pd.DataFrame:
        table = self.table
        if self._sort == "entity":
            table = table.sort_values("entity", key=lambda e: e.map(str).str.lower(), kind="stable")
        elif self._sort == "comparisons":
            table = table.sort_values("comparisons", ascending=False, kind="stable")
        if search := self._search:
            table = table[[search in str(entity).lower() for entity in table["entity"]]]
        return table.rename(columns={"strength": self._scale})

    def code(self, variables: Variables) -> str:
        steps: list[str] = [codegen.call(f"{variables.model}.leaderboard", **self._options)]
        if self._scale != "strength":
            steps[0] += f".rename(columns={codegen.literal({'strength': self._scale})})"
        if sorting := SORTS[self._sort][1]:
            steps.append(f'table.sort_values({sorting}, kind="stable")')
        if self._search:
            found = f"{codegen.literal(self._search)} in str(entity).lower()"
            steps.append(f'table[[{found} for entity in table["entity"]]]')
        return codegen.script([], *(f"table = {step}" for step in steps[:-1]), steps[-1])
