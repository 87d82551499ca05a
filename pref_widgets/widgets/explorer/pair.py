"""What the explorer shows about the open pair."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from pref_widgets.charts.pps import CORRELATIONS, MEASURES, pps_pair, score_cells, spelt
from pref_widgets.charts.spec import Spec
from pref_widgets.pps import CASE_REASONS, Fit
from pref_widgets.widgets.explorer.coarse import coarsened
from pref_widgets.widgets.explorer.view import View

NO_SCORE = "no score"


def pair_detail(
    view: View,
    pair: tuple[Hashable, Hashable],
    labels: Mapping[Hashable, str],
    tables: list[str],
    coarse: bool = False,
) -> dict[str, Any]:
    """The `PairDetail` of js/src/explorer/state.ts. A `coarse` plot is fit to send to others.

    `tables` is what to call the table, and the second one of a difference.
    """
    x, y = pair
    scorer, names = view.scoring.scorer, (labels[x], labels[y])
    fit = scorer.fit(x, y)
    (backward,) = scorer.blocks([y], [x])
    kinds = (scorer.describe(x).kind, scorer.describe(y).kind)
    is_itself = names[0] == names[1]
    drawable = len(fit.rows) and "unsupported" not in kinds and not is_itself
    return {
        "pair": list(names),
        "figures": [] if is_itself else _figures(view.of_pair(x, y), labels, tables),
        "label": MEASURES["ppscore"] + ("" if view.other is None else f" in {tables[0]}"),
        "forward": _direction(fit.result),
        "backward": _direction(backward.iloc[0]),
        "facts": f"{fit.result['n_rows']:,} of {scorer.n_rows:,} rows used · {' → '.join(kinds)}",
        "sentence": fit.sentence,
        "spec": _plot(fit, names, kinds, coarse) if drawable else None,
    }


def _plot(fit: Fit, names: tuple[str, str], kinds: tuple[str, str], coarse: bool) -> Spec:
    if fit.rates is not None:
        kinds = (kinds[0], "categorical")  # Two numbers are classes too.
    return pps_pair(coarsened(fit.rows, kinds) if coarse else fit.rows, *names, kinds, fit.rates)


def _figures(view: View, labels: Mapping[Hashable, str], tables: list[str]) -> list[dict[str, str]]:
    """Under another measure, the number that was clicked and those that it comes from."""
    if view.measure == "ppscore":
        return []
    scores = view.correlate() if view.measure in CORRELATIONS else view.complete()
    (cell,) = score_cells(scores, labels, view.measure).itertuples()
    text = NO_SCORE if cell.state == "invalid" else cell.text
    figures = [{"label": MEASURES[view.measure], "text": text, "note": cell.note}]
    if view.other is not None:
        row = scores.iloc[0]
        values = (row["ppscore"] if row["is_valid_score"] else np.nan), row["other"]
        for table, value in zip(tables, values, strict=True):
            text = NO_SCORE if np.isnan(value) else spelt(value)
            figures.append({"label": f"in {table}", "text": text, "note": ""})
    return figures


def _direction(result: Mapping[str, Any]) -> dict[str, Any]:
    if not result["is_valid_score"]:
        return {"score": None, "text": NO_SCORE, "note": result["error"]}
    score = float(result["ppscore"])
    return {"score": score, "text": spelt(score), "note": CASE_REASONS.get(result["case"], "")}
