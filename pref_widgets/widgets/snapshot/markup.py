"""The parts of a snapshot, as HTML that still reads once a host has stripped its styles.

A chart is a Vega-Lite spec in an attribute, which js/src/snapshot draws wherever it runs.
"""

import json
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pref_widgets.charts.spec import COLOURS, Spec

MARK = "Still view: run the cell to use its controls"
# A chart that is taller than this would be cut in print, where its table takes its place.
PAGE_HEIGHT = 850
# As JSON's own escapes, so that the attribute is JSON whether or not an HTML parser has read it.
_UNSAFE_IN_ATTRIBUTE = {ord(sign): f"\\u{ord(sign):04x}" for sign in "'&<>$"}


class Html(str):
    """Markup. Any other text is escaped."""


class Snapshot(NamedTuple):
    """A view as it stands. `parts` come from this module's functions, and may be empty."""

    title: str
    subtitle: str
    parts: Sequence[Html]

    @property
    def body(self) -> Html:
        return Html("".join(map(text, self.parts)))

    def html(self) -> str:
        """For an output of a notebook."""
        words = tag("strong", self.title), tag("span", self.subtitle), tag("em", MARK)
        top = tag("p", Html(" ".join(words)), "pw-still-title")
        return frame(Html(f"<style>{stylesheet('snapshot')}</style>{top}{self.body}"))


@cache
def stylesheet(name: str) -> str:
    return " ".join((Path(__file__).parent / f"{name}.css").read_text(encoding="utf-8").split())


def frame(content: Html) -> Html:
    """It holds the palette that its charts were written in, for a dark theme to swap."""
    return Html(f"<div class=\"pw-still\" data-palette='{_attribute(COLOURS)}'>{content}</div>")


def text(content: object) -> Html:
    if isinstance(content, Html):
        return content
    # MathJax would typeset what lies between two delimiters in one text node.
    plain = escape(str(content)).replace("$", "<span>$</span>")
    return Html(plain.replace("\\", "<span>\\</span>"))


def tag(name: str, content: object, css_class: str = "") -> Html:
    """An element, or nothing if it would be empty."""
    attributes = f' class="{css_class}"' if css_class else ""
    return Html(f"<{name}{attributes}>{text(content)}</{name}>" if content else "")


def heading(words: str, detail: str = "") -> Html:
    return tag("p", Html(f"{tag('strong', words)} {tag('span', detail)}"), "pw-still-heading")


def paragraph(words: str, lead: str = "") -> Html:
    """`lead` goes first, in bold."""
    return tag("p", Html(f"{tag('strong', lead)} {text(words)}".strip()))


def caption(words: str) -> Html:
    return tag("p", words, "pw-still-caption")


def notice(words: str, tone: str = "warning") -> Html:
    """`tone` is "info", "warning" or "error"."""
    return tag("p", words, f"pw-still-notice pw-still-{tone}")


def table(cells: pd.DataFrame, names: Sequence[str] = ()) -> Html:
    """Cells that are already spelt out. Columns hold numbers, except those among `names`."""
    classes = [' class="pw-still-name"' if column in names else "" for column in cells.columns]

    def row(items: Any, cell: str) -> str:
        written = zip(items, classes, strict=True)
        return f"<tr>{''.join(f'<{cell}{css}>{text(item)}</{cell}>' for item, css in written)}</tr>"

    body = "".join(row(items, "td") for items in cells.to_numpy(object))
    whole = f"<table><thead>{row(cells.columns, 'th')}</thead><tbody>{body}</tbody></table>"
    return tag("div", Html(whole), "pw-still-table")


def figure(chart: Spec, numbers: Html | None = None) -> Html:
    """A chart, and the table that stands in for it until it is drawn."""
    folded = f"<details open><summary>Table</summary>{numbers}</details>" if numbers else ""
    drawn = f"<div data-chart='{_attribute(chart)}'></div>"
    tall = " pw-still-tall" if numbers and chart["height"] > PAGE_HEIGHT else ""
    return tag("div", Html(drawn + folded), f"pw-still-figure{tall}")


def _attribute(value: Any) -> str:
    written = json.dumps(value, separators=(",", ":"), allow_nan=False, ensure_ascii=False)
    return written.translate(_UNSAFE_IN_ATTRIBUTE)
