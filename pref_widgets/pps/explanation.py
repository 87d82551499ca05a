"""`explain`: how far a score can be trusted."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import erfc, sqrt
from typing import Any

import numpy as np

from pref_widgets.pps.columns import Table, open_table, with_columns
from pref_widgets.pps.correlations import coefficients, correlation_of_changes
from pref_widgets.pps.pair import Pair
from pref_widgets.pps.sentences import report_sentence

_LEAST_P_VALUE = 0.005


@dataclass(frozen=True)
class Explanation:
    """A score with its evidence. Numbers that do not apply to the pair are NaN.

    Attributes
    ----------
    x, y, ppscore, case, n_rows
        As from `score`.
    fold_scores
        Each fold's own score.
    p_value
        How often shuffled columns seem as related; at least 0.005.
    pearson, spearman
        The correlations, where both columns have an order.
    sentence
        All of that in words.
    """

    x: Hashable
    y: Hashable
    ppscore: Any
    case: str
    n_rows: int
    fold_scores: tuple[float, ...]
    p_value: float
    pearson: float
    spearman: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def explain(df: Any, x: Any, y: Any, **options: Any) -> Explanation:
    """Score `x` as a predictor of `y`, with the evidence.

    Parameters
    ----------
    df, x, y, **options
        As for `score`.

    Returns
    -------
    An `Explanation`, which prints as a sentence.
    """
    df, (x, y) = with_columns(df, x=x, y=y)
    table = open_table(df, options, [x, y])
    pair = Pair(table, x, y)
    result = pair.result
    pearson, spearman = coefficients(table, [x], [y]).ravel().tolist()
    fold_scores: tuple[float, ...] = ()
    p_value = np.nan
    if pair.model is not None:
        fold_scores = tuple(pair.model.fold_scores().tolist())
        p_value = _p_value(table, pair, x, y)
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


def _p_value(table: Table, pair: Pair, x: Hashable, y: Hashable) -> float:
    """Any two columns that drift seem related. So in time order they must also help a forecast of
    later rows, or else move together from one row to the next.
    """
    in_time = type(table.options.cross_validation).__name__ == "TimeSeriesSplit"
    if not in_time or Pair(table.varied(learner="binned", metric=None), x, y).result["ppscore"]:
        return pair.p_value()
    correlation, n_steps = correlation_of_changes(table, x, y)
    return max(erfc(abs(correlation) * sqrt(n_steps / 2)), _LEAST_P_VALUE)
