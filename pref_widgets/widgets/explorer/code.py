"""The code that gives an explorer's scores without the widget."""

from collections.abc import Hashable, Mapping
from typing import Any

from pref_widgets import codegen
from pref_widgets.charts.pps import CORRELATIONS
from pref_widgets.codegen import Code, call, import_line
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import Origin


def scores_code(view: View, origins: Mapping[str, Origin], all_columns: bool) -> str:
    """`origins` are the table, and if in use a second one and a target that is not a column."""
    options, target = view.scoring.settled_options, view.pairs.target
    imports = ["from pref_widgets import pps"]
    splitter = type(options.get("cross_validation"))
    if hasattr(splitter, "get_n_splits") and splitter.__module__ != "__main__":
        imports.insert(0, import_line(splitter))

    def scores(of: Code, names: tuple[Hashable, ...], options: dict[str, Any]) -> Code:
        columns = {} if all_columns else {"columns": list(names)}
        if target is None:
            return call("pps.matrix", of, **columns, **options)
        return call("pps.predictors", of, target, **columns, **options)

    table, lines = origins["table"].source, []
    if "target" in origins:
        lines.append(f"table = {call('pps.with_columns', table, y=origins['target'].source)}[0]")
        table = Code("table")
    lines.append(f"scores = {scores(table, view.pairs.names, options)}")
    if view.other is not None:
        second = scores(origins["second"].source, view.shared.names, view.other.options)
        lines += [f"other_scores = {second}", "scores = pps.differences(scores, other_scores)"]
    elif view.measure in CORRELATIONS:
        lines += [f"scorer = {call('pps.Scorer', table, **options)}", *_correlation_lines(view)]
    return codegen.script(imports, *lines, "scores")


def _correlation_lines(view: View) -> list[str]:
    measure, target = codegen.literal(view.measure), view.pairs.target
    if target is None:
        return [
            'names = scores["x"].drop_duplicates()',
            f"scores[{measure}] = scorer.correlations(names, names)[{measure}]",
        ]
    found = call("scorer.correlations", Code('scores["x"]'), [target])
    order = f'{measure}, key=abs, ascending=False, kind="stable", ignore_index=True'
    return [f"scores[{measure}] = {found}[{measure}]", f"scores = scores.sort_values({order})"]
