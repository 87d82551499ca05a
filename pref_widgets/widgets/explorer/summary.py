"""What an explorer shows, without the explorer: as a snapshot, and as text for a terminal."""

import shutil
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets.charts import pps as pps_charts
from pref_widgets.charts.pps import MEASURES, spelt
from pref_widgets.pps import Finding
from pref_widgets.widgets.snapshot import Html, Snapshot, caption, figure, heading, paragraph, table

WIDEST_SAVED_MATRIX = 30
WIDEST_TEXT_MATRIX = 20
LISTED_PAIRS = 25
STRONGEST_PAIRS = 6
MOST_BARS = 1000
PAIRS_OF_A_FINDING = 8
LONGEST_NAME = 24
MARKS = {"itself": "·", "special": "/", "invalid": "×"}
KEY = "Each column predicts each row. / is zero by definition; × has no score."


@dataclass(frozen=True)
class Scene:
    """The heatmap, or with a `target` the bars. Columns go by their labels.

    `cells` come from `marked`, and `names` are a matrix's columns in their order on screen.
    """

    measure: str
    target: str | None
    names: list[str]
    cells: pd.DataFrame
    search: str = ""
    threshold: float = 0
    n_bars: int = LISTED_PAIRS

    def is_like(self, other: "Scene") -> bool:
        """Whether it shows the very same cells in the same way."""
        return self.cells is other.cells and all(
            getattr(self, it.name) == getattr(other, it.name)
            for it in fields(self)
            if it.name != "cells"
        )

    @property
    def title(self) -> str:
        return MEASURES[self.measure] + ("" if self.target is None else f" for {self.target}")

    @cached_property
    def _found(self) -> pd.DataFrame:
        """The cells of the targets, or of one target's features, that match the search."""
        wanted, axis = self.search.strip().lower(), "target" if self.target is None else "feature"
        names = [name for name in self.names if wanted in name.lower()]
        return self.cells[self.cells[axis].isin(names)] if wanted else self.cells

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        found = self._found
        return found[(found["state"] != "itself") & (found["value"].abs() >= self.threshold)]

    def strongest(self, count: int) -> pd.DataFrame:
        """Among equals, a pair that has a score comes before one that has only a note."""
        pairs = self._pairs
        order = pairs["value"].abs().mask(pairs["note"] != "", -1).nlargest(count)
        return pairs.loc[order.sort_index().sort_values(ascending=False, kind="stable").index]

    def best_pair(self) -> list[tuple[str, str]]:
        """A list of one, or of none if no pair has a score."""
        best = self.strongest(1)
        return [(pair.feature, pair.target) for pair in best.itertuples() if not pair.note]

    @cached_property
    def _listed(self) -> pd.DataFrame:
        return self.strongest(LISTED_PAIRS if self.target is None else min(self.n_bars, MOST_BARS))

    @cached_property
    def _reach(self) -> float:
        return pps_charts.reach_of(self.cells)

    @cached_property
    def parts(self) -> list[Html]:
        if self._found.empty:
            return [caption(self._filters())]
        if self.target is not None:
            chart = pps_charts.ranked_bars(self._listed, self.measure, self._reach)
            remarks = " ".join(
                filter(None, [_marks(self._listed), self._left_out(), self._filters()])
            )
            return [figure(chart, _pairs_table(self._listed)), caption(remarks)]
        names = self._drawn_names()
        cells = self._found[self._found[["feature", "target"]].isin(names).all(axis=1)]
        chart = pps_charts.cell_grid(cells, self.measure, names, self.threshold)
        key = caption(" ".join(filter(None, [KEY, _marks(cells), self._filters()])))
        if len(names) < len(self.names):
            part = (
                f"These are the {len(names)} of {len(self.names):,} columns in the strongest pairs."
            )
            listed = heading("Strongest pairs"), _pairs_table(self._listed)
            return [figure(chart), caption(part), key, *listed, caption(self._left_out())]
        grid = self._grid.rename_axis("target \\ feature").reset_index(allow_duplicates=True)
        best = self.strongest(STRONGEST_PAIRS)
        best = best[best["value"] != 0]
        listed_best = [heading("Strongest pairs"), _pairs_table(best)] if len(best) else []
        return [figure(chart, table(grid, grid.columns[:1])), key, *listed_best]

    def section(self) -> Snapshot:
        """Of a report."""
        title = ("Every pair", self.title) if self.target is None else (self.title, "")
        return Snapshot(*title, list(self.parts))

    def text(self) -> str:
        if self.target is None and len(self.names) <= WIDEST_TEXT_MATRIX:
            grid = self._grid_text
            if grid.index("\n") <= shutil.get_terminal_size((110, 24)).columns:
                doubt = f" ? {pps_charts.CHANCE}." if self._pairs["chance"].any() else ""
                return f"{grid}\n{KEY}{doubt}"
        rows = [("feature", "target", "score")] + [
            (
                _short(pair.feature),
                _short(pair.target),
                pair.note or f"{pair.text:5} {self._bar(pair)}",
            )
            for pair in self._listed.itertuples()
        ]
        widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
        lines = [f"{x:{widths[0]}}  {y:{widths[1]}}  {score}".rstrip() for x, y, score in rows]
        return "\n".join([*lines, self._left_out()]).rstrip()

    def _bar(self, cell: Any) -> str:
        return pps_charts.CHANCE if cell.chance else "█" * round(20 * abs(cell.value) / self._reach)

    def _drawn_names(self) -> list[str]:
        if len(self.names) <= WIDEST_SAVED_MATRIX:
            return self.names
        pairs = self.strongest(WIDEST_SAVED_MATRIX**2)[["target", "feature"]].to_numpy()
        wanted = [*pairs.ravel(), *self._found["target"].unique(), *self.names]
        kept = set(list(dict.fromkeys(wanted))[:WIDEST_SAVED_MATRIX])
        return [name for name in self.names if name in kept]

    @cached_property
    def _grid_text(self) -> str:
        return self._grid.rename(index=_short, columns=_short).to_string()

    @cached_property
    def _grid(self) -> pd.DataFrame:
        """Each cell's text, with targets as rows."""
        texts: dict[str, dict[str, str]] = {}
        for cell in self._found.itertuples():
            shown = (
                cell.text + ("?" if cell.chance else "")
                if abs(cell.value) >= self.threshold
                else ""
            )
            texts.setdefault(cell.target, {})[cell.feature] = MARKS.get(cell.state, shown)
        targets = pd.Index([name for name in self.names if name in texts], name="target")
        rows = [[texts[y].get(x, "") for x in self.names] for y in targets]
        return pd.DataFrame(rows, targets, pd.Index(self.names, name="feature"), dtype=object)

    def _left_out(self) -> str:
        listed, total = len(self._listed), len(self._pairs)
        return f"The strongest {listed:,} of {total:,} pairs." if total > listed else ""

    def _filters(self) -> str:
        sentences = []
        if self.search.strip():
            sentences.append(f"Only names with “{self.search.strip()}” in them are shown.")
        if self.threshold:
            sentences.append(f"Scores below {self.threshold:g} are hidden.")
        return " ".join(sentences)


def pair_parts(detail: dict[str, Any]) -> list[Html]:
    """`detail` comes from `pair_detail`."""
    x, y = detail["pair"]
    directions = {f"{x} → {y}": detail["forward"], f"{y} → {x}": detail["backward"]}
    scores = "; ".join(f"{name}: {one['text']}" for name, one in directions.items())
    figures = "; ".join(f"{one['label']}: {one['text']}" for one in detail["figures"])
    return [
        paragraph(figures and f"{figures}."),
        paragraph(f"{detail['label']} of {scores}."),
        figure(detail["spec"]) if detail["spec"] else Html(),
        paragraph(detail["sentence"]),
        caption(detail["facts"]),
    ]


def finding_parts(findings: Sequence[dict[str, Any]]) -> list[Html]:
    cards = [
        paragraph(one["sentence"] + _more_pairs(one["pairs"]), f"{one['title']}.")
        for one in findings
    ]
    return cards or [paragraph("The checks found nothing that misleads.")]


def finding_card(finding: Finding, labels: Mapping[Hashable, str]) -> dict[str, Any]:
    """The `Finding` of js/src/explorer/state.ts."""
    return {
        "kind": finding.kind,
        "title": finding.title,
        "sentence": finding.sentence,
        "pairs": [[labels[x], labels[y]] for x, y in finding.pairs],
        "columns": [labels[name] for name in finding.columns],
        "fix": finding.fix_label if finding.fix else None,
    }


def drift_cards(drift: pd.DataFrame, labels: Mapping[Hashable, str]) -> list[dict[str, Any]]:
    """The `Drift` of js/src/explorer/state.ts, for the columns that have changed."""
    return [
        {"name": labels.get(x, str(x)), "score": score, "text": spelt(score), "note": note}
        for x, score, note in drift[drift["note"].notna()].itertuples(index=False)
    ]


def drift_parts(cards: Sequence[dict[str, Any]]) -> list[Html]:
    if not cards:
        return [paragraph("No column tells the two tables apart.")]
    rows = [(one["name"], one["text"], one["note"]) for one in cards[:MOST_BARS]]
    listed = table(pd.DataFrame(rows, columns=["Column", "Drift", "Change"]), ["Column", "Change"])
    return [listed, caption("Drift is how well a column tells the two tables apart, from 0 to 1.")]


def _more_pairs(pairs: Sequence[Sequence[str]]) -> str:
    """A finding's sentence is about the first of its pairs."""
    listed = [f"{x} → {y}" for x, y in pairs[1:PAIRS_OF_A_FINDING]]
    if len(pairs) > PAIRS_OF_A_FINDING:
        listed.append(f"and {len(pairs) - PAIRS_OF_A_FINDING:,} more")
    return f" Likewise {', '.join(listed)}." if listed else ""


def _marks(cells: pd.DataFrame) -> str:
    sentences = {
        "A grey score could be chance.": cells["chance"].any(),
        "An orange corner marks a finding.": cells["flag"].notna().any(),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _pairs_table(pairs: pd.DataFrame) -> Html:
    rows = [
        (p.feature, p.target, p.note or p.text + (f", {pps_charts.CHANCE}" if p.chance else ""))
        for p in pairs.itertuples()
    ]
    headings = ["Feature", "Target", "Score"]
    return table(pd.DataFrame(rows, columns=headings), headings)


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
