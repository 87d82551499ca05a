"""Many pairs at once: the heatmap, its overview, and one target's ranked bars.

Each chart takes what varies (names, threshold, selection) as parameters, so that the explorer
builds it once and the browser updates it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import labels_for
from pref_widgets.charts import palette
from pref_widgets.charts.pps.cells import CORRELATIONS, MEASURES, SLIGHTEST, marked, score_cells
from pref_widgets.charts.pps.order import column_order
from pref_widgets.charts.spec import (
    NAMES_AXIS,
    Spec,
    band,
    expr,
    inline,
    layer,
    layered,
    swatches,
    tooltip,
)
from pref_widgets.pps import Finding

SLASH = "M-1,1L1,-1"
CROSS = "M-1,1L1,-1M-1,-1L1,1"
CORNER = "M-1,0L0,0L0,1Z"
IS_SHOWN = "datum.state == 'scored' && abs(datum.value) >= threshold"
ROW_HEIGHT = 24
CHANCE = "could be chance"
# The least end of the bars' axis, so that next to nothing never fills it. As in state.ts.
LEAST_REACH = 0.05


def pps_heatmap(
    scores: pd.DataFrame,
    *,
    order: str = "table",
    threshold: float = 0,
    measure: str = "ppscore",
    search: str = "",
    findings: Sequence[Finding] = (),
) -> Spec:
    """Draw a matrix of scores.

    Parameters
    ----------
    scores : DataFrame
        The result of `pps.matrix`.
    order : {"table", "strength", "cluster"}, default="table"
        The order of the columns.
    threshold : float, default=0
        Scores below it are left out.
    measure : {"ppscore", "pearson", "spearman", "difference"}, default="ppscore"
        The column of `scores` to draw.
    search : str, default=""
        Keeps the targets whose names hold it.
    findings : list of pps.Finding, optional
        Those of `pps.find`. They mark their pairs, and grey the scores that could be chance.

    Returns
    -------
    Chart
        A cell per feature and target.
    """
    labels = labels_for(column_order(scores, order))
    cells = marked(score_cells(scores, labels, measure), labels, measure, findings)
    cells = _matching(cells, "target", search)
    return cell_grid(cells, measure, list(labels.values()), threshold)


def cell_grid(cells: pd.DataFrame, measure: str, names: Sequence[str], threshold: float) -> Spec:
    """A heatmap that holds its own cells, with its columns in the order of `names`."""
    features, targets = (_present(names, cells[axis]) for axis in ("feature", "target"))
    side = max(12, min(44, 640 // max(len(features), 1)))
    chart = heatmap(inline(cells), measure, features, targets, threshold, legend=True)
    return {**chart, "width": side * len(features), "height": side * len(targets)}


def pps_bars(
    scores: pd.DataFrame,
    *,
    threshold: float = 0,
    measure: str = "ppscore",
    search: str = "",
    findings: Sequence[Finding] = (),
    drift: pd.DataFrame | None = None,
) -> Spec:
    """Draw one target's predictors, strongest first.

    Parameters
    ----------
    scores : DataFrame
        The result of `pps.predictors`.
    threshold : float, default=0
        Scores below it are left out.
    measure : {"ppscore", "pearson", "spearman", "difference"}, default="ppscore"
        The column of `scores` to draw.
    search : str, default=""
        Keeps the features whose names hold it.
    findings : list of pps.Finding, optional
        Those of `pps.find`. They mark their pairs, and grey the scores that could be chance.
    drift : DataFrame, optional
        The result of `pps.drift`, to write beside each bar.

    Returns
    -------
    Chart
        A bar per feature.
    """
    if scores["y"].nunique() > 1:
        raise ValueError("These scores have several targets. Keep the rows of one value of 'y'.")
    labels = labels_for([*scores["x"], *scores["y"]])
    cells = marked(score_cells(scores, labels, measure), labels, measure, findings, drift)
    reach = reach_of(cells)
    cells = cells[(cells["state"] != "itself") & (cells["value"].abs() >= threshold)]
    cells = _matching(cells, "feature", search)
    cells = cells.sort_values("value", key=abs, ascending=False, kind="stable")
    return ranked_bars(cells, measure, reach)


def reach_of(cells: pd.DataFrame) -> float:
    """The value of a full bar: that of the strongest cell, whatever the search hides."""
    return float(np.max(cells["value"].abs().to_numpy(), initial=LEAST_REACH))


def ranked_bars(cells: pd.DataFrame, measure: str, reach: float) -> Spec:
    """Bars that hold their own cells, in the order given."""
    chart = bars(inline(cells), measure, cells["feature"].tolist(), reach)
    return {**chart, "width": 420, "height": ROW_HEIGHT * len(cells)}


def heatmap(
    data: dict[str, Any],
    measure: str,
    features: Sequence[str] = (),
    targets: Sequence[str] = (),
    threshold: float = 0,
    legend: bool = False,
) -> Spec:
    labels = {**NAMES_AXIS, "labelPadding": 6}
    slant = {
        "orient": "top",
        "labelAngle": expr("label_angle"),
        "labelAlign": expr("label_angle == 0 ? 'center' : 'left'"),
        "labelBaseline": expr("label_angle == 0 ? 'bottom' : 'middle'"),
    }
    grid = {
        "x": band("feature", expr("features"), {**labels, **slant, "title": "feature"}, gap=0.07),
        "y": band("target", expr("targets"), {**labels, "title": "target"}, gap=0.07),
    }
    side = "bandwidth('x')"
    tiles = {"cornerRadius": expr(f"{side} > 20 ? 3 : 1.5"), **_interactive(measure)}
    is_firm = f"{IS_SHOWN} && !datum.chance"
    dark = {"ppscore": 0.38, "difference": 0.45}.get(measure, 0.6)
    layers = [
        layer("rect", {**grid, "fill": _shade(measure, legend)}, where=is_firm, **tiles),
        layer(
            "rect",
            grid,
            where=f"{IS_SHOWN} && datum.chance",
            fill=palette.SEQUENTIAL[0],
            stroke=palette.FAINT,
            strokeDash=[2, 2],
            **tiles,
        ),
        layer(
            "rect",
            grid,
            where=f"!({IS_SHOWN})",
            fill=palette.LINE,
            fillOpacity=expr("datum.state == 'itself' ? 1 : 0"),
            stroke=palette.LINE,
            strokeWidth=expr("datum.state == 'scored' ? 0 : 0.75"),
            **tiles,
        ),
        layer(
            "point",
            grid,
            where="datum.state == 'special' || datum.state == 'invalid'",
            shape=expr(f"datum.state == 'special' ? '{SLASH}' : '{CROSS}'"),
            size=expr(f"pow(min({side} * 0.4, 11), 2)"),
            stroke=palette.FAINT,
            strokeWidth=1.25,
            opacity=1,
            aria=False,
        ),
        *(
            layer(
                "text",
                grid,
                where=f"{IS_SHOWN} && datum.value != 0 && datum.text != '0.00' && {tone}",
                text=expr(f"{side} < 24 ? '' : {_short_number(side)}"),
                fontSize=expr(f"{side} > 44 ? 12 : 10"),
                color=colour,
                aria=False,
            )
            for tone, colour in [
                (f"!datum.chance && abs(datum.value) < {dark}", palette.INK),
                (f"!datum.chance && abs(datum.value) >= {dark}", palette.SURFACE),
                ("datum.chance", palette.MUTED),
            ]
        ),
        layer(
            "point",
            grid,
            where="datum.flag",
            shape=CORNER,
            size=expr(f"pow(min({side} * 0.9, 18), 2)"),
            xOffset=expr(f"{side} / 2"),
            yOffset=expr(f"-{side} / 2"),
            fill=palette.HIGHLIGHT,
            strokeWidth=0,
            opacity=1,
            aria=False,
        ),
        *_outlines(grid),
    ]
    return _layered(
        layers,
        data,
        features=list(features),
        targets=list(targets),
        threshold=threshold,
        label_angle=-45,
    )


def overview(data: dict[str, Any], measure: str) -> Spec:
    """The heatmap with no labels, small enough to show hundreds of columns whole."""
    cells = {
        "x": band("feature", expr("features"), None),
        "y": band("target", expr("targets"), None),
        "fill": _shade(measure, legend=False),
    }
    return _layered([layer("rect", cells, aria=False)], data, features=[], targets=[])


def bars(
    data: dict[str, Any], measure: str, features: Sequence[str] = (), reach: float = 1
) -> Spec:
    rows = {"y": band("feature", expr("features"), NAMES_AXIS, 0.12)}
    is_signed = measure != "ppscore"
    title = MEASURES[measure] + ("" if is_signed else " (1 is perfect)")
    axis = {
        "title": title,
        "format": ".3~f",
        "labelOverlap": True,
        "orient": "top",
        "tickCount": 5,
        "domain": False,
    }
    value = {
        "field": "value",
        "type": "quantitative",
        "stack": None,
        "scale": {"domain": expr("[-reach, reach]" if is_signed else "[0, reach]"), "nice": 10},
        "axis": {**axis, "ticks": False, "labelPadding": 6},
    }
    ends = {**rows, "x": value}
    label = (
        f"datum.state != 'scored' ? datum.note : datum.text + (datum.chance ? ', {CHANCE}' : '')"
    )
    inside = "abs(datum.value) > 0.72 * reach"
    label_width = "(6 * length(datum.text) + (datum.chance ? 96 : 0))"
    past_label = (
        f"datum.value < 0 ? ({inside} ? -3 : -14 - {label_width}) : "
        f"{inside} ? 12 : 22 + {label_width}"
    )
    layers = [
        *(
            layer("bar", ends, where=which, height=14, cornerRadiusEnd=3, color=colour, aria=False)
            for which, colour in [("!datum.chance", palette.ACCENT), ("datum.chance", palette.LINE)]
        ),
        *(
            layer(
                "text",
                ends,
                where=which,
                text=expr(label),
                align=expr(f"(datum.value < 0) == ({inside}) ? 'left' : 'right'"),
                dx=expr(f"(datum.value < 0) == ({inside}) ? 6 : -6"),
                limit=expr("width - scale('x', 0) - 20"),
                fontSize=11,
                aria=False,
                color=colour,
                fontStyle=style,
            )
            for which, colour, style in [
                (f"datum.state == 'scored' && !datum.chance && !({inside})", palette.INK, "normal"),
                (f"!datum.chance && {inside}", palette.SURFACE, "normal"),
                ("datum.state != 'scored' || datum.chance", palette.MUTED, "italic"),
            ]
        ),
        layer(
            "point",
            ends,
            where="datum.flag",
            shape=CORNER,
            # A note fills its row, so there the mark goes to the far end.
            xOffset=expr(f"datum.state == 'scored' ? ({past_label}) : width - scale('x', 0)"),
            yOffset=-5,
            size=400,
            fill=palette.HIGHLIGHT,
            strokeWidth=0,
            opacity=1,
            aria=False,
        ),
        layer(
            "text",
            rows,
            where="datum.drift",
            text=expr("'drift ' + datum.drift"),
            x=expr("width + 10"),
            align="left",
            fontSize=11,
            fontWeight=600,
            color=palette.HIGHLIGHT,
            aria=False,
        ),
        # The whole row takes the click, since a weak feature's bar has no length.
        layer("rect", rows, fill="transparent", **_interactive(measure)),
        *_outlines(rows),
    ]
    return _layered(layers, data, features=list(features), reach=reach)


def _layered(layers: list[Spec], data: dict[str, Any], **values: Any) -> Spec:
    """With the two parameters that `_outlines` reads."""
    return layered(layers, data, picked=[], cursor_at=[], **values)


def _outlines(grid: Spec) -> list[Spec]:
    """Around the open pair, and around the keyboard's position."""
    return [
        layer(
            "rect",
            grid,
            where=f"datum.feature === {at}[0] && datum.target === {at}[1]",
            filled=False,
            stroke=colour,
            strokeWidth=1.5,
            cornerRadius=3,
            aria=False,
        )
        for at, colour in [("picked", palette.INK), ("cursor_at", palette.HIGHLIGHT)]
    ]


def _interactive(measure: str) -> dict[str, Any]:
    exact = "abs(datum.value) < 0.001 ? datum.text : format(datum.value, '.3f')"
    number = f"(({exact}) + (datum.chance ? ', {CHANCE}' : ''))"
    rows = {
        "Feature": "datum.feature",
        "Target": "datum.target",
        MEASURES[measure]: f"datum.state == 'scored' ? {number} : datum.note",
        "Rows": "datum.rows ? format(datum.rows, ',') : datum.absent",
        "Drift": "datum.drift || datum.absent",
        "Finding": "datum.flag || datum.absent",
    }
    return {
        "cursor": "pointer",
        "tooltip": tooltip(**rows),
        "description": expr(
            f"datum.feature + ' → ' + datum.target + ': ' + (datum.note || {number})"
        ),
    }


def _shade(measure: str, legend: bool) -> Any:
    """Scores and differences are small by nature, so go by square roots. No power is set apart."""
    stops: list[float]
    if measure in CORRELATIONS:
        kind, stops, colours = "linear", [-1, -0.5, 0, 0.5, 1], palette.DIVERGING
        listed = stops
    elif measure == "difference":
        kind, stops, colours = "sqrt", [-1, -0.25, 0, 0.25, 1], palette.DIVERGING
        listed = [-1, -0.25, -0.03, 0, 0.03, 0.25, 1]
    else:
        kind, stops = "sqrt", [0, SLIGHTEST, 1 / 16, 1 / 4, 9 / 16, 1]
        colours = [palette.SEQUENTIAL[0], palette.SLIGHT, *palette.SEQUENTIAL[1:]]
        listed = [0, 0.03, 0.1, 0.25, 0.5, 1]
    scale = {"type": kind, "domain": stops, "range": colours, "interpolate": "rgb"}
    key = swatches(MEASURES[measure], listed, ".2~f") if legend else None
    return {"field": "value", "type": "quantitative", "scale": scale, "legend": key}


def _short_number(side: str) -> str:
    """Without the leading zero where the cell is small, and nothing where even that is too long."""
    short = "replace(replace(datum.text, '0.', '.'), '1.00', '1')"
    fits = f"length(datum.text) * 8 + 2 <= {side}", f"length({short}) * 5.5 <= {side} + 1"
    return f"({fits[0]} ? datum.text : {fits[1]} ? {short} : '')"


def _matching(cells: pd.DataFrame, axis: str, search: str) -> pd.DataFrame:
    return cells.loc[[search.strip().lower() in name.lower() for name in cells[axis]]]


def _present(names: Any, cells: pd.Series) -> list[str]:
    present = set(cells)
    return [name for name in names if name in present]
