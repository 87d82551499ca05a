"""What a learner provides."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Rows, Table
from pref_widgets.pps.results import Scores

Names: TypeAlias = Sequence[Hashable]
# Positions among the features and among the targets, and how many such pairs make one block.
Region: TypeAlias = tuple[Array, Array, int]


class Performance(NamedTuple):
    """A held-out result in familiar terms: an AUC, an F1, or an error in the target's units."""

    metric: str
    model: float
    baseline: float
    naive: str  # completes "for guessing ..."


class PairModel(Protocol):
    """A close look at one pair that has a model. `y` is the target as the user wrote it."""

    def fold_scores(self) -> Array:
        """Each fold's PPS."""

    def performance(self) -> Performance: ...

    def predictions(self, y: pd.Series) -> dict[str, Any]:
        """Columns for each row, from a model fitted on all of them: at least "prediction"."""

    def rates(self, y: pd.Series) -> pd.DataFrame | None:
        """Rows by classes: the forecast probabilities, if there are any."""


class Learner(NamedTuple):
    # Its last argument is how many pairs of the tree's usual cost make one block.
    plan: Callable[[Table, Names, Names, int], list[Region]]
    score_block: Callable[[Table, Names, Names], Scores]
    pair_model: Callable[[Table, Column, Column, Rows, dict[str, Any]], PairModel]
