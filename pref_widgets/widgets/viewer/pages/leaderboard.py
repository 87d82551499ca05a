"""Who is ahead, and how surely."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen
from pref_widgets.charts import ranking
from pref_widgets.charts.ranking import SCALES
from pref_widgets.charts.spec import Spec, inline
from pref_widgets.evaluation.abilities import has_strengths, unwrapped
from pref_widgets.evaluation.screening import screened_check
from pref_widgets.evaluation.terms import nests_of
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.core import pack
from pref_widgets.widgets.viewer import spelling
from pref_widgets.widgets.viewer.pages.page import (
    MOST_ROWS,
    ROWS,
    Listing,
    Page,
    Settings,
    Sources,
)

# The order of each, and the call that gives it. js/src/viewer/Leaderboard.tsx sorts likewise.
SORTS = {
    "rank": (lambda table: table, ""),
    "entity": (
        lambda table: table.sort_values("entity", key=_folded, kind="stable"),
        '.sort_values("entity", key=lambda names: names.map(str).str.lower(), kind="stable")',
    ),
    "comparisons": (
        lambda table: table.sort_values("comparisons", ascending=False, kind="stable"),
        '.sort_values("comparisons", ascending=False, kind="stable")',
    ),
}
SCALE_WORDS = {
    "strength": ("Strength", "An average entity is at 0."),
    "elo": ("Elo", "An average entity is at 1000."),
    "probability": ("Chance", "The chance of beating an average entity."),
}
ERRORS = {
    "classical": "from classical errors, which take the decisions to be independent",
    "robust": "from robust errors, since each decision counts as several pairs",
    "clustered": "from errors clustered by group",
    "posterior": "from the Bayesian posterior",
}


class Leaderboard(Page):
    title = "Leaderboard"
    method = (
        "Each entity has one strength, fitted so that the recorded results are as likely as they "
        "can be: the wider the gap between two, the surer the win. Where two intervals overlap "
        "much, the data do not settle which of the two is stronger."
    )
    name_columns = ("Entity",)
    shows_record = True
    suits = staticmethod(has_strengths)

    def serves(self, at: Settings) -> bool:
        return (at.model, at.scale) == (self.at.model, self.at.scale)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.subject.leaderboard(self.at.model, self.at.scale)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        """What is drawn, in the rows of `table`."""
        rows = ranking.leaderboard_rows(self.table).round(9)
        rows["name"] = [self.labels[entity] for entity in self.table["entity"].tolist()]
        for field in ("rank", "rank_best", "rank_worst", "comparisons"):
            rows[field] = self.table[field]
        return rows.assign(marks=self._marks())

    @cached_property
    def content(self) -> dict[str, Any]:
        return {
            "spec": ranking.intervals(ROWS, 1, self.at.scale, labelled=False),
            "rows": pack(self._rows),
            "heading": SCALE_WORDS[self.at.scale][0],
            "scale": self.at.scale,
            "heldOut": self._held_out(),
        }

    def _marks(self) -> list[str]:
        """For each entity, a line per mark."""
        model, check = unwrapped(self.model), screened_check(self.subject.trained(self.at.model))
        marks: dict[Any, list[str]] = {entity: [] for entity in self.table["entity"].tolist()}
        marked = {f"nest {name}": members for name, members in nests_of(model).items()}
        if model.intercepts:
            marked |= {"unbeaten": check.unbeaten, "never won": check.winless}
            marked |= {f"group {n}": group for n, group in enumerate(check.separate_groups, 1)}
        for mark, entities in marked.items():
            for entity in entities:
                marks[entity].append(" ".join(mark.split()))
        return ["\n".join(found) for found in marks.values()]

    def _held_out(self) -> str:
        test, trained = self.subject.task, self.subject.trained(self.at.model)
        if test is None or self.subject.overlap(trained, test) != "none":
            return ""
        noun = "game" if trained.truth.paired else "decision"
        fitted, kept = (spelling.count(t.decision_weights.sum(), noun) for t in (trained, test))
        return f"This leaderboard rests on {fitted}. It leaves out the {kept} held out to test it."

    def caption(self) -> str:
        sentences = [
            SCALE_WORDS[self.at.scale][1],
            f"Bars are 95% intervals, {ERRORS[unwrapped(self.model).error_kind()]}.",
        ]
        if self.subject.trained(self.at.model).features:
            sentences.insert(0, "These are net of what the features explain.")
        return " ".join(sentences)

    def download(self, listing: Listing) -> pd.DataFrame:
        table, wanted = SORTS[listing.sort][0](self.table), _wanted(listing)
        if wanted:
            table = table[[wanted in str(entity).lower() for entity in table["entity"]]]
        return table.rename(columns={"strength": self.at.scale})

    def code(self, sources: Sources, listing: Listing) -> str:
        scale = self.at.scale
        whole = f"{sources.model}.leaderboard()"
        if scale != "strength":
            whole = codegen.call(f"{sources.model}.leaderboard", scale=scale)
            whole += f".rename(columns={codegen.literal({'strength': scale})})"
        steps = ["table" + SORTS[listing.sort][1]] if SORTS[listing.sort][1] else []
        if wanted := _wanted(listing):
            found = f"{codegen.literal(wanted)} in str(entity).lower()"
            steps.append(f'table[[{found} for entity in table["entity"]]]')
        *earlier, last = whole, *steps
        return codegen.script([], *(f"table = {step}" for step in earlier), last)

    def _shown(self, listing: Listing) -> pd.DataFrame:
        return self._rows.loc[self.download(listing).index[: min(listing.top, MOST_ROWS)]]

    def chart(self, listing: Listing) -> Spec:
        rows = self._shown(listing).drop(columns=["comparisons", "marks"])
        return ranking.intervals(inline(rows), len(rows), self.at.scale)

    def readable(self, listing: Listing) -> pd.DataFrame:
        rows, digits = self._shown(listing), SCALES[self.at.scale].digits
        marks = [f" ({', '.join(text.splitlines())})" if text else "" for text in rows["marks"]]
        places = zip(rows["rank_best"], rows["rank_worst"], strict=True)
        return pd.DataFrame(
            {
                "Rank": rows["rank"].tolist(),
                "Entity": [name + mark for name, mark in zip(rows["name"], marks, strict=True)],
                SCALE_WORDS[self.at.scale][0]: spelling.each(rows["at"], digits),
                "95% interval": spelling.spans(rows["from"], rows["to"], digits),
                "Could rank": ["–".join(map(str, dict.fromkeys(ends))) for ends in places],
                "Comparisons": [spelling.tally(times) for times in rows["comparisons"]],
            }
        )

    def left_out(self, listing: Listing) -> str:
        shown, total = len(self._shown(listing)), len(self.table)
        searched = f", for the search “{listing.search.strip()}”" if _wanted(listing) else ""
        return f"Showing {shown:,} of {total:,}{searched}." if shown < total else ""

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        return [snapshot.notice(self.content["heldOut"], "info"), *super().parts(listing)]


def _wanted(listing: Listing) -> str:
    return listing.search.strip().lower()


def _folded(names: pd.Series) -> pd.Series:
    return names.map(str).str.lower()
