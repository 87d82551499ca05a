"""What a page is made of. Each block is drawn live, saved, reported and printed."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec, as_spec, inline
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.core import pack

# The data of a chart that the browser feeds.
ROWS = {"name": "rows"}
MOST_TEXT_ROWS = 30


class Block(NamedTuple):
    """One part of a page, in each of its forms.

    Parameters
    ----------
    live : dict or None
        A `Block` of js/src/viewer/state.ts, or None to show nothing in the live view.
    html : str, default=""
        Its markup in a snapshot or a report.
    text : str, default=""
        Its lines in the viewer's `repr`.
    chart : dict, optional
        Its chart, with the data.
    """

    live: dict[str, Any] | None
    html: str = ""
    text: str = ""
    chart: Spec | None = None


def paragraph(text: str, lead: str = "") -> Block:
    """Make a paragraph.

    Parameters
    ----------
    text : str
        Its words. With none, nothing is shown.
    lead : str, default=""
        Words that go first, in bold.

    Returns
    -------
    Block
    """
    live = {"type": "paragraph", "text": text, "lead": lead} if text else None
    return Block(live, snapshot.paragraph(text, lead), f"{lead} {text}".strip())


def caption(text: str) -> Block:
    """Make a note in small type, which says how to read the block above it.

    Parameters
    ----------
    text : str
        Its words. With none, nothing is shown.

    Returns
    -------
    Block
    """
    return Block({"type": "caption", "text": text} if text else None, snapshot.caption(text))


def notice(text: str, tone: str = "warning") -> Block:
    """Make a message that stands out.

    Parameters
    ----------
    text : str
        Its words. With none, nothing is shown.
    tone : {"info", "warning", "error"}, default="warning"
        Its colour and icon.

    Returns
    -------
    Block
    """
    live = {"type": "notice", "text": text, "tone": tone} if text else None
    return Block(live, snapshot.notice(text, tone), text)


def table(
    cells: pd.DataFrame,
    names: int = 1,
    *,
    hints: Mapping[str, str] | None = None,
    tags: Mapping[str, str] | None = None,
) -> Block:
    """Make a table. Its cells are shown as they are, so write numbers with `spelling`.

    Parameters
    ----------
    cells : DataFrame
        The rows, under their headings.
    names : int, default=1
        How many columns at the left hold names, and not numbers.
    hints : dict of str to str, optional
        A tooltip for each heading.
    tags : dict of str to {"accent", "warning", "danger"}, optional
        Texts that are drawn as a tag of that colour, wherever they stand in place of a number.

    Returns
    -------
    Block
    """
    live = {
        "type": "table",
        "headings": [[str(name), (hints or {}).get(name, "")] for name in cells.columns],
        "cells": [[str(cell) for cell in row] for row in cells.to_numpy(object)],
        "names": names,
        "tags": list(map(list, (tags or {}).items())),
    }
    text = cells.head(MOST_TEXT_ROWS).to_string(index=False) if len(cells) else ""
    if len(cells) > MOST_TEXT_ROWS:
        text += f"\n…and {len(cells) - MOST_TEXT_ROWS:,} more."
    return Block(live, snapshot.table(cells, list(cells.columns[:names])), text)


def chart(drawn: Any, numbers: Block | None = None) -> Block:
    """Make a chart.

    Parameters
    ----------
    drawn : Altair chart or dict
        A single or layered chart, or a layered Vega-Lite spec with a width and a height.
    numbers : Block, optional
        A `table` that stands in for the chart wherever that cannot be drawn.

    Returns
    -------
    Block
    """
    spec, numbers = as_spec(drawn), numbers or Block(None)
    html = snapshot.figure(spec, snapshot.Html(numbers.html))
    return Block({"type": "chart", "spec": spec}, html, numbers.text, spec)


def intervals(rows: pd.DataFrame, cells: pd.DataFrame, scale: str | None = None) -> Block:
    """Make rows that each have a name, a dot with its interval, and some numbers.

    Parameters
    ----------
    rows : DataFrame
        The columns `name`, `at`, `from`, `to` and `faint`, and optionally a `tag` for the name and
        its `tone`. A row with no `at` is marked as not identified.
    cells : DataFrame
        For each row, its name and then its numbers as text. A narrow view shows only the first.
    scale : str, optional
        The axis, among `charts.ranking.AXES`. With none, `rows` run from -1 to 1, and have a
        `text` to stand beside each.

    Returns
    -------
    Block
    """
    tags = [f" ({tag})" if tag else "" for tag in rows.get("tag", [""] * len(rows))]
    tagged = [f"{name}{tag}" for name, tag in zip(cells.iloc[:, 0], tags, strict=True)]
    numbers = table(cells.assign(**{cells.columns[0]: tagged}))
    live = {
        "type": "intervals",
        "spec": ranking.intervals(ROWS, 1, scale, labelled=False),
        "rows": pack(rows.assign(tag=rows.get("tag", ""), tone=rows.get("tone", ""))),
        "headings": list(map(str, cells.columns)),
        "cells": cells.iloc[:, 1:].to_numpy(str).tolist(),
        "axis": scale is not None,
    }
    return chart(ranking.intervals(inline(rows), len(rows), scale), numbers)._replace(live=live)


def section(title: str, *parts: Block) -> Block:
    """Make a titled group of blocks.

    Parameters
    ----------
    title : str
        Its heading.
    *parts : Block
        Its content, from top to bottom.

    Returns
    -------
    Block
    """
    whole = joined([Block(None, snapshot.heading(title)), *parts])
    return whole._replace(live={"type": "section", "title": title, "blocks": live_parts(parts)})


def columns(*parts: Block) -> Block:
    """Put blocks side by side, two to a row, where there is room.

    Parameters
    ----------
    *parts : Block
        Usually sections.

    Returns
    -------
    Block
    """
    return joined(parts)._replace(live={"type": "columns", "blocks": live_parts(parts)})


def live_parts(parts: Sequence[Block]) -> list[dict[str, Any]]:
    """What the browser gets of these blocks."""
    return [part.live for part in parts if part.live]


def joined(parts: Sequence[Block]) -> Block:
    """The still forms of these blocks, as one."""
    html = snapshot.Html("".join(part.html for part in parts))
    text = "\n".join(part.text for part in parts if part.text)
    return Block(None, html, text, next((part.chart for part in parts if part.chart), None))
