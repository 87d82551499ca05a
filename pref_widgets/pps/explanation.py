"""`explain` and `compare`: how far a score can be trusted, and whether it holds in other data."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.api import score_all
from pref_widgets.pps.columns import Table, listed, open_table, with_columns
from pref_widgets.pps.correlations import coefficients
from pref_widgets.pps.pair import Pair
from pref_widgets.pps.sentences import report_sentence


@dataclass(frozen=True)
class Explanation:
    """Numbers that do not apply to the pair are NaN."""

    x: Hashable
    y: Hashable
    ppscore: Any
    case: str
    n_rows: int
    fold_scores: tuple[float, ...]  # each fold's own PPS
    p_value: float  # how often shuffled columns seem as related; at least 0.005
    pearson: float
    spearman: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def explain(df: Any, x: Any, y: Any, **options: Any) -> Explanation:
    """Score `x` as a predictor of `y`, with the evidence. The arguments are those of `score`."""
    df, (x, y) = with_columns(df, x=x, y=y)
    table = open_table(df, options, [x, y])
    pair = Pair(table, x, y)
    result = pair.result
    pearson, spearman = coefficients(table, [x], [y]).ravel().tolist()
    fold_scores: tuple[float, ...] = ()
    p_value = np.nan
    if pair.model is not None:
        fold_scores = tuple(pair.model.fold_scores().tolist())
        p_value = 1.0 if _fails_on_later_rows(table, x, y) else pair.p_value()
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
        sentence=report_sentence(result, pair.performance(), p_value),
    )


def _fails_on_later_rows(table: Table, x: Hashable, y: Hashable) -> bool:
    """Any two columns that drift are related, so in time order only a better forecast counts."""
    if type(table.options.cross_validation).__name__ != "TimeSeriesSplit":
        return False
    return bool(Pair(table.varied(learner="binned", metric=None), x, y).result["ppscore"] == 0)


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
