"""`explain` and `compare`: how far a score can be trusted, and whether it holds in other data."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.api import score_all
from pref_widgets.pps.cases import REGRESSION
from pref_widgets.pps.correlations import coefficients
from pref_widgets.pps.opening import listed, open_table
from pref_widgets.pps.pair import Pair
from pref_widgets.pps.sentences import report_sentence
from pref_widgets.pps.validation import normalise

_PERMUTATIONS = 199
_ENOUGH_MATCHES = 20


@dataclass(frozen=True)
class Explanation:
    """Numbers that do not apply to the pair are NaN."""

    x: Hashable
    y: Hashable
    ppscore: Any
    case: str
    n_rows: int
    fold_scores: tuple[float, ...]  # each fold's own PPS, against the overall baseline
    p_value: float  # how often a shuffled feature does as well; at least 0.005
    pearson: float
    spearman: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def explain(df: Any, x: Hashable, y: Hashable, **options: Any) -> Explanation:
    """Score `x` as a predictor of `y`, with the evidence. `options` are those of `score`."""
    table = open_table(df, options, [x, y])
    pair = Pair(table, x, y)
    result = pair.result
    pearson, spearman = coefficients(table, [x], [y]).ravel().tolist()
    fold_scores: tuple[float, ...] = ()
    p_value = np.nan
    if pair.is_fitted:
        is_regression = result["case"] == REGRESSION
        folds = pair.fold_scores()
        scaled = normalise(folds, result["baseline_score"], is_regression)
        fold_scores = tuple(np.where(np.isnan(folds), np.nan, scaled).tolist())
        p_value = 1.0
        # Rows in groups or in time are alike for reasons that shuffling destroys as well. There,
        # beating a shuffled feature means nothing unless the model also beats the baseline.
        if table.options.shuffles or result["ppscore"] > 0:
            p_value = _p_value(pair.leads_over_chance(_PERMUTATIONS))
    return Explanation(
        x=x,
        y=y,
        ppscore=result["ppscore"],
        case=result["case"],
        n_rows=result["n_rows"],
        fold_scores=fold_scores,
        p_value=p_value,
        pearson=pearson,
        spearman=spearman,
        sentence=report_sentence(result, pair.wording, p_value),
    )


def _p_value(leads: Iterable[float]) -> float:
    """Besag and Clifford's sequential test, which stops early only where p is above 0.1."""
    matches = 0
    for tried, lead in enumerate(leads, 1):
        matches += lead <= 0
        if matches == _ENOUGH_MATCHES:
            return matches / tried
    return (1 + matches) / (1 + _PERMUTATIONS)


def compare(
    train: Any,
    test: Any,
    y: Hashable,
    *,
    columns: Iterable[Hashable] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Each feature's score for `y` in two frames, largest change first.

    The columns are x, train, test and difference (train minus test). By default the features are
    all the columns that both frames have. The rest is as for `predictors`.
    """
    columns = listed(columns)
    wanted = columns and [*columns, y]
    first = open_table(train, options, wanted)
    second = open_table(test, options | {"random_seed": first.options.random_seed}, wanted)
    if columns is None:
        in_test = set(second.frame.names)
        columns = [name for name in first.frame.names if name in in_test]
    for table in (first, second):
        features = table.others(columns, y)
    kinds = [table.column(y).kind for table in (first, second)]
    if kinds[0] != kinds[1]:
        raise ValueError(
            f"{y!r} is {kinds[0]} in train and {kinds[1]} in test, so the scores would not be "
            "comparable. Give it one type with types=."
        )
    before, after = (
        score_all(table, features, [y], "df", False, n_jobs, progress) for table in (first, second)
    )
    both = pd.DataFrame({"x": before["x"], "train": before["ppscore"], "test": after["ppscore"]})
    numbers = both[["train", "test"]].apply(pd.to_numeric, errors="coerce")
    both["difference"] = numbers["train"] - numbers["test"]
    return both.sort_values("difference", key=lambda d: -d.abs(), kind="stable", ignore_index=True)
