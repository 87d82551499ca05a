"""A table that is ready to be scored in any order: the object behind every public function."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import pandas as pd

from pref_widgets.pps.blocks import check_work, scored_blocks
from pref_widgets.pps.columns import ColumnInfo
from pref_widgets.pps.correlations import correlations
from pref_widgets.pps.options import Options
from pref_widgets.pps.pair import Fit, Pair
from pref_widgets.pps.results import as_frame
from pref_widgets.pps.sources import open_frame
from pref_widgets.pps.table import Table


class Scorer:
    """Scores pairs of columns on request, reading and encoding each column at most once.

    `options` are those of `pps.score`. A scorer may be used from several threads at once.
    """

    def __init__(self, df: Any, columns: Iterable[Hashable] | None = None, **options: Any) -> None:
        frame = open_frame(df)
        self.options = Options.from_keywords(options)
        self.table = Table(frame, self.options)
        self.n_rows = frame.n_rows
        self.names = self._checked(frame.names if columns is None else columns, "columns")

    def describe(self, name: Hashable) -> ColumnInfo:
        """A column's data type, the kind it is scored as, and the kinds it could be given."""
        return self.table.column(name).describe()

    def blocks(
        self, features: Iterable[Hashable], targets: Iterable[Hashable], n_jobs: int | None = None
    ) -> Iterator[pd.DataFrame]:
        """Score every feature against every target, a fraction of a second at a time."""
        features, targets = self._checked(features, "features"), self._checked(targets, "targets")
        check_work(len(features), len(targets), n_jobs)
        return (
            as_frame(scores, [*features, *targets], x, y + len(features), self.options)
            for x, y, scores in scored_blocks(self.table, features, targets, n_jobs)
        )

    def fit(self, x: Hashable, y: Hashable) -> Fit:
        """One pair's score, its rows with the learner's predictions, and a sentence about it."""
        return Pair(self.table, x, y).fit()

    def correlations(
        self, features: Iterable[Hashable], targets: Iterable[Hashable]
    ) -> pd.DataFrame:
        """Pearson's and Spearman's coefficients, NaN unless both columns have an order."""
        features, targets = self._checked(features, "features"), self._checked(targets, "targets")
        check_work(len(features), len(targets), None)
        return correlations(self.table, features, targets)

    def _checked(self, names: Iterable[Hashable], argument: str) -> list[Hashable]:
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise TypeError(f"{argument!r} should be a list of column names, such as [{names!r}].")
        names = list(names)
        for name in names:
            self.table.check(name, argument)
        return list(dict.fromkeys(names))
