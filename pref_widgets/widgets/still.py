"""Still views: plain HTML for wherever a widget cannot run, such as GitHub or nbconvert.

Styles are inline and colours translucent, so that they survive sanitisers and suit any theme.
"""

from collections.abc import Iterable
from html import escape

SHADE = "rgba(70,115,232,{:.2f})"


class Html(str):
    """Markup. Any other text is escaped."""


def text(content: object) -> Html:
    if isinstance(content, Html):
        return content
    # MathJax would typeset what lies between two dollar signs in one text node.
    return Html(escape(str(content)).replace("$", "<span>$</span>"))


def cell(content: object, style: str = "", tag: str = "td") -> Html:
    attributes = f' style="{style}"' if style else ""
    return Html(f"<{tag}{attributes}>{text(content)}</{tag}>")


def shaded(content: object, strength: float) -> Html:
    """A cell whose background deepens as `strength` goes from 0 to 1."""
    return cell(content, f"background-color:{SHADE.format(0.8 * strength)}" if strength > 0 else "")


def bar(share: float) -> Html:
    """A cell with a bar that is full at 1."""
    style = f"width:{round(160 * share)}px;height:10px;background-color:{SHADE.format(0.9)}"
    return cell(Html(f'<div style="{style}"></div>'), "width:160px")


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Html:
    """Each item is plain text, or a whole cell from `cell`, `shaded` or `bar`."""

    def row(items: Iterable[object], tag: str) -> str:
        cells = (item if isinstance(item, Html) else cell(item, tag=tag) for item in items)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(row(items, "td") for items in rows)
    return Html(f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table>")


def page(title: str, subtitle: str, *parts: object) -> Html:
    """A heading, then tables and paragraphs of plain text."""
    body = "".join(
        part if isinstance(part, Html) else cell(part, tag="p") for part in parts if part
    )
    heading = f"<p><strong>{text(title)}</strong> &nbsp; {text(subtitle)}</p>"
    return Html(f'<div class="pw-still" style="overflow-x:auto">{heading}{body}</div>')
