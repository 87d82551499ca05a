"""Reads snapshots and reports as a browser would, and runs the code that widgets give."""

import ast
import json

import pandas as pd
from bs4 import BeautifulSoup

from tests.widgets.support import screen, unpack


def saved_html(widget):
    """What a saved notebook holds of the widget."""
    return widget.get_state("_saved")["_saved"]["text/html"]


class Document:
    def __init__(self, html):
        self.soup = BeautifulSoup(html, "html.parser")
        self.scripts = [script.extract() for script in self.soup("script")]
        for style in self.soup("style"):
            style.extract()
        self.text = self.soup.get_text()
        self.charts = [json.loads(one["data-chart"]) for one in self.soup.select("[data-chart]")]
        self.tables = [
            pd.DataFrame(
                [[cell.get_text() for cell in row("td")] for row in table.tbody("tr")],
                columns=[cell.get_text() for cell in table("th")],
            )
            for table in self.soup("table")
        ]
        self.tags = {tag.name for tag in self.soup(True)}


def saved(widget):
    return Document(saved_html(widget))


def result_of(code, **variables):
    """The value of the script's last expression, with nothing defined but `variables`."""
    *steps, last = ast.parse(code).body
    exec(compile(ast.Module(steps, []), "<copied>", "exec"), variables)
    return eval(compile(ast.Expression(last.value), "<copied>", "eval"), variables)


def live(viewer, kind):
    """The blocks of that type which the browser has been sent, from top to bottom."""
    sent = screen(viewer)

    def flat(blocks):
        return [inner for block in blocks for inner in [block, *flat(block.get("blocks", []))]]

    blocks = flat([*sent.notes, *sent.controls, *sent.page["blocks"]])
    return [block for block in blocks if block["type"] == kind]


def live_text(viewer):
    blocks = [one for kind in ("notice", "paragraph", "caption") for one in live(viewer, kind)]
    captions = [block["caption"] for block in live(viewer, "standings")]
    return " ".join([*(block["text"] for block in blocks), *captions])


def live_rows(viewer):
    """The data of the view's first chart."""
    for kind in ("standings", "matrix", "intervals"):
        for block in live(viewer, kind):
            return unpack(block["rows"])
    return pd.DataFrame(live(viewer, "chart")[0]["spec"]["data"]["values"])


def tabs(viewer):
    return [view for view, _ in screen(viewer).views]
