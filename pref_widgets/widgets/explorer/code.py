"""The code that gives an explorer's scores without the widget."""

from collections.abc import Hashable
from typing import Any

from pref_widgets.widgets import codegen
from pref_widgets.widgets.codegen import Source
from pref_widgets.widgets.estimator_code import import_line


def scores_code(
    table: str, target: Hashable | None, options: dict[str, Any], other: str | None
) -> str:
    """`table` and `other` are expressions. `other` is the second table of a difference."""
    imports = ["from pref_widgets import pps"]
    splitter = type(options.get("cross_validation"))
    if hasattr(splitter, "split") and splitter.__module__ != "__main__":
        imports.insert(0, import_line(splitter))

    def scores(of: str) -> Source:
        if target is None:
            return codegen.call("pps.matrix", Source(of), **options)
        return codegen.call("pps.predictors", Source(of), target, **options)

    lines = [f"scores = {scores(table)}"]
    if other is not None:
        lines += [
            f"other_scores = {scores(other)}",
            'other_scores = other_scores[other_scores["is_valid_score"]].set_index(["x", "y"])',
            'scores = scores.join(other_scores["ppscore"].rename("other"), on=["x", "y"])',
            'scores["difference"] = scores["ppscore"] - scores["other"]',
        ]
    return codegen.script(imports, *lines, "scores")
