"""Reads snapshots and reports as a browser would, and runs the code that widgets give."""

import ast
import json

import pandas as pd
from bs4 import BeautifulSoup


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
