"""The explorer's result without the widget: as a still view, and as text for a terminal."""

import shutil
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from pref_widgets.pps import Finding
from pref_widgets.widgets import still

WIDEST_STILL_MATRIX = 30
WIDEST_TEXT_MATRIX = 20
LISTED_PAIRS = 25
LONGEST_NAME = 24
MARKS = {"itself": "·", "special": "/", "invalid": "×"}
KEY = "Each column predicts each row. / is zero by definition; × has no score."


def as_html(cells: pd.DataFrame, names: list[str] | None) -> list[object]:
    """`cells` come from `score_cells`; `names` are the matrix's columns, or None for one target."""
    if names is None or len(names) > WIDEST_STILL_MATRIX:
        pairs = _strongest(cells)
        rows = (
            [
                pair.feature,
                pair.target,
                pair.note or f"{pair.value:.2f}",
                still.bar(abs(pair.value)),
            ]
            for pair in pairs.itertuples()
        )
        return [still.table(["feature", "target", "score", ""], rows), _left_out(cells, pairs)]
    texts, values = _grid(cells, names)
    rows = (
        [still.cell(target, tag="th"), *map(still.shaded, texts.loc[target], values.loc[target])]
        for target in names
    )
    return [still.table(["target \\ feature", *names], rows), KEY]


def as_text(cells: pd.DataFrame, names: list[str] | None) -> str:
    if names is not None and len(names) <= WIDEST_TEXT_MATRIX:
        table = _grid(cells, names)[0].rename(index=_short, columns=_short).to_string()
        if table.index("\n") <= shutil.get_terminal_size((110, 24)).columns:
            return f"{table}\n{KEY}"
    pairs = _strongest(cells)
    rows = [("feature", "target", "score")] + [
        (
            _short(pair.feature),
            _short(pair.target),
            pair.note or f"{pair.value:.2f} {'█' * round(20 * abs(pair.value))}",
        )
        for pair in pairs.itertuples()
    ]
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    lines = [f"{x:{widths[0]}}  {y:{widths[1]}}  {score}".rstrip() for x, y, score in rows]
    return "\n".join([*lines, _left_out(cells, pairs)]).rstrip()


def finding_card(finding: Finding, labels: Mapping[Hashable, str]) -> dict[str, Any]:
    """The `Finding` of js/src/explorer/state.ts."""
    return {
        "title": finding.title,
        "sentence": finding.sentence,
        "pairs": [[labels[x], labels[y]] for x, y in finding.pairs],
        "columns": [labels[name] for name in finding.columns],
        "fix": finding.fix_label if finding.fix else None,
    }


def _grid(cells: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each cell's text and strength, with targets as rows."""
    numbers = [f"{value:.2f}" if abs(value) >= 0.005 else "0" for value in cells["value"]]
    texts = [MARKS.get(state, text) for state, text in zip(cells["state"], numbers, strict=True)]
    both = cells.assign(text=texts, value=cells["value"].abs())
    text, value = (
        both.pivot(index="target", columns="feature", values=field).reindex(names, columns=names)
        for field in ("text", "value")
    )
    return text.astype(object).fillna(""), value.fillna(0)


def _strongest(cells: pd.DataFrame) -> pd.DataFrame:
    pairs = cells[cells["state"] != "itself"]
    return pairs.sort_values("value", key=abs, ascending=False, kind="stable").head(LISTED_PAIRS)


def _left_out(cells: pd.DataFrame, listed: pd.DataFrame) -> str:
    total = int((cells["state"] != "itself").sum())
    return f"The strongest {len(listed)} of {total:,} pairs." if total > len(listed) else ""


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
