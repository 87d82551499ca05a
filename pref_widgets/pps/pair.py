"""A close look at one pair: its rows, its model's predictions, and the evidence for its score."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.pps.blocks import score_block
from pref_widgets.pps.columns import Rows, Table
from pref_widgets.pps.learners import LEARNERS, PairModel, dependence_p_value
from pref_widgets.pps.results import as_dicts
from pref_widgets.pps.sentences import model_sentence, performance_phrase


@dataclass(frozen=True)
class Fit:
    """A pair's score, and what a model fitted on all its rows makes of them.

    Attributes
    ----------
    result
        As from `pps.score`.
    rows
        x, y and prediction, in table order and in the user's own units. The default learner
        predicts the likeliest class or the median, and for numbers adds the forecast's 10th and
        90th percentiles as lower and upper.
    sentence
        The held-out result in words.
    rates
        For the same rows, the default learner's probability of each of the commonest classes.
    """

    result: dict[str, Any]
    rows: pd.DataFrame
    sentence: str
    rates: pd.DataFrame | None = None


class Pair:
    def __init__(self, table: Table, x: Hashable, y: Hashable) -> None:
        table.check(x, "x")
        table.check(y, "y")
        self._table = table
        self._x, self._y = table.column(x), table.column(y)

    @cached_property
    def _rows(self) -> Rows:
        return self._table.rows(self._x, self._y)

    @cached_property
    def result(self) -> dict[str, Any]:
        names = [self._x.name, self._y.name]
        scores = score_block(self._table.cheapest_for(self._x, self._y), names[:1], names[1:])
        return as_dicts(scores, names, np.array([0]), np.array([1]), self._table.options)[0]

    @cached_property
    def model(self) -> PairModel | None:
        if self.result["metric"] is None:
            return None
        make = LEARNERS[self._table.options.learner].pair_model
        return make(self._table, self._x, self._y, self._rows, self.result)

    def performance(self) -> str:
        """How the model did in familiar terms, or "" if there is none."""
        if self.model is None:
            return ""
        is_time = self._y.shown(self._rows.positions[:1]).dtype.kind in "mM"
        return performance_phrase(self.model.performance(), is_time)

    def p_value(self) -> float:
        return dependence_p_value(self._table, self._x, self._y, self._rows)

    def fit(self) -> Fit:
        positions = self._rows.positions
        rows = pd.DataFrame({"x": self._x.shown(positions), "y": self._y.shown(positions)})
        rates = self.model.rates(rows["y"]) if self.model else None
        predictions = self.model.predictions(rows["y"]) if self.model else {"prediction": np.nan}
        rows["prediction"] = predictions["prediction"]
        index = pd.Index(self._table.sampling.row_numbers(positions))
        rows = rows.assign(**predictions).set_axis(index).sort_index()
        if rates is not None:
            rates = rates.set_axis(index).sort_index()
        return Fit(self.result, rows, model_sentence(self.result, self.performance()), rates)
