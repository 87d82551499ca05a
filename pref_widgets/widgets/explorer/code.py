"""The code that gives an explorer's scores without the widget."""

from collections.abc import Hashable, Mapping
from typing import Any

from pref_widgets import codegen
from pref_widgets.charts.pps import CORRELATIONS
from pref_widgets.codegen import Code, call, import_line
from pref_widgets.widgets.explorer.together import Choices
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import Origin

OF_ONE_PAIR = ("learner", "metric", "missing", "invalid_score", "catch_errors")


def scores_code(
    view: View,
    origins: Mapping[str, Origin],
    all_columns: bool,
    choices: Choices | None,
    renamed: dict[Hashable, Hashable],
) -> str:
    """`origins` are the table, and if in use a second one and targets that are not columns.

    With `choices`, it also gives the Keep and Interactions lists, and the pipeline step.
    `renamed` gives the second target the first one's name.
    """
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
        other = origins["second"].source
        if "second target" in origins:
            lines.append(f"other_table = {_with_second_target(origins, renamed)}")
            other = Code("other_table")
        lines += [
            f"other_scores = {scores(other, view.shared.names, view.other.options)}",
            "scores = pps.differences(scores, other_scores)",
            f"drift = {call('pps.drift', table, other, **view.drift_arguments(all_columns))}",
        ]
    elif view.measure in CORRELATIONS:
        lines += [f"scorer = {call('pps.Scorer', table, **options)}", *_correlation_lines(view)]
    if choices is not None:
        lines += _selection_lines(view, table, all_columns, choices)
    return codegen.script(imports, *lines, "scores")


def _with_second_target(origins: Mapping[str, Origin], renamed: dict[Hashable, Hashable]) -> str:
    source = origins["second target"].source
    made = f"{call('pps.with_columns', origins['second'].source, y=source)}[0]"
    return made + (f".{call('rename', columns=renamed)}" if renamed else "")


def _selection_lines(view: View, table: Code, all_columns: bool, choices: Choices) -> list[str]:
    target = view.pairs.target
    options = {k: v for k, v in view.scoring.settled_options.items() if k not in OF_ONE_PAIR}
    options = options if all_columns else {"columns": view.pairs.features} | options
    chosen = {name: list(names) for name, names in choices._asdict().items() if names}
    types = dict(options.get("types", {}))
    of_step = chosen | options | {"target_type": types.pop(target, None), "types": types or None}
    of_step = {k: v for k, v in of_step.items() if v is not None or k == "sample"}
    return [
        f"selection = {call('pps.select', table, target, **chosen, **options)}",
        f"interactions = {call('pps.interactions', table, target, **options)}",
        "# A step for a scikit-learn pipeline",
        f"selector = {call('pps.PPSSelector', **of_step)}",
    ]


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
