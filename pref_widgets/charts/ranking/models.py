"""Charts that judge models: calibration, ranks under each, and a grid search's scores."""

from numbers import Real
from typing import Any

import pandas as pd

from pref_widgets.charts import palette
from pref_widgets.charts.spec import (
    Spec,
    as_labels,
    band,
    expr,
    inline,
    layer,
    layered,
    number,
    series,
    tooltip,
)

PLOT_HEIGHT = 240
RANK_HEIGHT = 19


def calibration(table: pd.DataFrame) -> Spec:
    """Draw observed against predicted shares. A model on the diagonal means what it says.

    Parameters
    ----------
    table : DataFrame
        The result of `evaluation.calibration`.

    Returns
    -------
    Chart
        A line per model.
    """
    rows = table.assign(model=as_labels(table["model"]))
    shares = rows[["predicted", "observed"]].to_numpy(float)
    top = min(1.0, 1.1 * shares.max(initial=0.01))

    def position(field: str, title: str) -> Any:
        axis = {"title": title, "format": "~%", "tickCount": 5, "domain": False, "ticks": False}
        return number(field, {**axis, "labelPadding": 6}, domain=[0, top], nice=False)

    place = {"x": position("predicted", "Predicted"), "y": position("observed", "Observed")}
    points = {**place, "color": series("model", rows["model"])}
    size = {"field": "count", "type": "quantitative", "scale": {"range": [14, 130]}, "legend": None}
    details = tooltip(
        Model="datum.model",
        Predicted="format(datum.predicted, '.1%')",
        Observed="format(datum.observed, '.1%')",
        Cases="format(datum.count, ',.0f')",
    )
    diagonal = {"values": [{"predicted": end, "observed": end} for end in (0, top)]}
    layers = [
        layer(
            "line",
            place,
            data=diagonal,
            color=palette.FAINT,
            strokeDash=[3, 3],
            strokeWidth=1,
            aria=False,
        ),
        layer("line", points, strokeWidth=1.5, opacity=0.7, aria=False),
        layer("circle", {**points, "size": size}, opacity=1, tooltip=details),
    ]
    return layered(layers, inline(rows), 320, PLOT_HEIGHT)


def rank_moves(table: pd.DataFrame) -> Spec:
    """Draw each entity's rank under each model.

    Parameters
    ----------
    table : DataFrame
        The result of `evaluation.rank_moves`.

    Returns
    -------
    Chart
        A line per entity, coloured if it moves.
    """
    rows = table.assign(model=as_labels(table["model"]), entity=as_labels(table["entity"]))
    models = list(dict.fromkeys(rows["model"]))
    ranks = rows.groupby("entity", sort=False)["rank"]
    rows["moves"] = ranks.transform("min") != ranks.transform("max")
    rows["labelled"] = rows["model"].isin(models[:1])
    # Ranks that no line touches take no room, so one long fall cannot flatten the rest.
    rows["place"] = rows["rank"].rank(method="dense")
    limit = expr(f"width / {len(models) or 1}")
    heads = {"orient": "top", "labelAngle": 0, "labelLimit": limit, "labelPadding": 8}
    # The first column stays put at any width, so that the names beside it are never cut off.
    columns = {"type": "point", "domain": models, "padding": 0, "range": [14, expr("width - 30")]}
    axis = {"title": None, "ticks": False, "domain": False, **heads}
    place = {
        "x": {"field": "model", "type": "nominal", "scale": columns, "axis": axis},
        "y": {"field": "place", "type": "ordinal", "axis": None},
    }
    colour = {"condition": {"test": "datum.moves", "value": palette.ACCENT}, "value": palette.MUTED}
    details = tooltip(Entity="datum.entity", Model="datum.model", Rank="datum.rank")
    lines = {**place, "detail": {"field": "entity", "type": "nominal"}, "color": colour}
    layers = [
        layer("line", lines, strokeWidth=1.5, aria=False),
        layer("circle", {**place, "color": colour}, size=290, opacity=1, tooltip=details),
        layer(
            "text",
            place,
            text=expr("datum.rank"),
            color=palette.SURFACE,
            fontSize=9,
            fontWeight=600,
            tooltip=details,
            aria=False,
        ),
        layer(
            "text",
            place,
            where="datum.labelled",
            text=expr("datum.entity"),
            align="right",
            dx=-14,
            limit=expr("label_room"),
            aria=False,
        ),
    ]
    return layered(layers, inline(rows), 360, RANK_HEIGHT * max(rows["place"].nunique(), 1))


def grid_search(results: pd.DataFrame) -> Spec:
    """Draw a search's score against the parameter with the most values.

    Parameters
    ----------
    results : DataFrame
        The result of `GridSearchCV.inspect_results`.

    Returns
    -------
    Chart
        A line for each setting of the other parameters, with one deviation between folds either
        way.
    """
    mean = next(name for name in results if name.startswith("mean_test_"))
    metric = mean.removeprefix("mean_test_")
    settings = results.iloc[:, : results.columns.get_loc(mean)]
    if settings.columns.empty:
        settings = settings.assign(setting="default")
    texts = settings.map(str)
    along = texts.nunique().idxmax()
    others = texts.loc[:, (texts.nunique() > 1) & (texts.columns != along)]
    rows = pd.DataFrame(
        {
            "value": texts[along],
            "others": [", ".join(map("=".join, row.items())) for _, row in others.iterrows()],
            "score": results[mean],
            "from": results[mean] - results[f"std_test_{metric}"],
            "to": results[mean] + results[f"std_test_{metric}"],
            "best": results[f"rank_test_{metric}"] == 1,
        }
    ).sort_index()
    ordered = settings[along].sort_index()
    if all(isinstance(value, Real) for value in ordered):
        ordered = ordered.sort_values()
    axis = {
        "title": str(along),
        "labelAngle": 0,
        "labelOverlap": True,
        "ticks": False,
        "labelPadding": 6,
    }
    title = "Score on held-out folds" if metric == "score" else f"{metric} on held-out folds"

    def score(field: str) -> Any:
        return number(field, {"title": title, "tickCount": 5, "domain": False}, zero=False)

    place = {"x": band("value", list(dict.fromkeys(map(str, ordered))), axis), "y": score("score")}
    points = {**place, "color": series("others", rows["others"])}
    spans = {**points, "y": score("from"), "y2": {"field": "to"}}
    details = tooltip(
        Value="datum.value",
        Others="datum.others || datum.absent",
        Score="format(datum.score, '.4~f')",
    )
    layers = [
        layer("rule", spans, strokeWidth=5, strokeCap="round", opacity=0.25, aria=False),
        layer("line", points, strokeWidth=1.5, aria=False),
        layer("circle", points, size=60, opacity=1, tooltip=details),
        layer(
            "point",
            place,
            where="datum.best",
            size=220,
            stroke=palette.HIGHLIGHT,
            opacity=1,
            aria=False,
        ),
    ]
    return layered(layers, inline(rows), 420, PLOT_HEIGHT)
