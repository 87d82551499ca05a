"""What the explorer shows about the open pair."""

from collections.abc import Hashable, Mapping
from typing import Any

from pref_widgets.charts.pps_pair import pps_pair
from pref_widgets.pps import CASE_REASONS, Scorer
from pref_widgets.widgets.explorer.coarse import coarsened


def pair_detail(
    scorer: Scorer,
    pair: tuple[Hashable, Hashable],
    labels: Mapping[Hashable, str],
    coarse: bool = False,
) -> dict[str, Any]:
    """The `PairDetail` of js/src/explorer/state.ts. A `coarse` plot is fit to send to others."""
    x, y = pair
    fit = scorer.fit(x, y)
    (backward,) = scorer.blocks([y], [x])
    kinds = (scorer.describe(x).kind, scorer.describe(y).kind)
    drawable = len(fit.rows) and "unsupported" not in kinds and labels[x] != labels[y]
    rows = coarsened(fit.rows, kinds) if coarse and drawable else fit.rows
    spec = pps_pair(rows, labels[x], labels[y], kinds) if drawable else None
    return {
        "pair": [labels[x], labels[y]],
        "forward": _direction(fit.result),
        "backward": _direction(backward.iloc[0]),
        "facts": f"{fit.result['n_rows']:,} of {scorer.n_rows:,} rows used · {' → '.join(kinds)}",
        "sentence": fit.sentence,
        "spec": spec,
    }


def _direction(result: Mapping[str, Any]) -> dict[str, Any]:
    if not result["is_valid_score"]:
        return {"score": None, "note": result["error"]}
    return {"score": float(result["ppscore"]), "note": CASE_REASONS.get(result["case"], "")}
