"""A table that is ready to be scored in any order, for callers that show scores as they come."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import pandas as pd

from pref_widgets.pps.blocks import check_work, scored_blocks
from pref_widgets.pps.columns import ColumnInfo, listed, open_table
from pref_widgets.pps.correlations import correlations
from pref_widgets.pps.pair import Fit, Pair
from pref_widgets.pps.results import as_frame


class Scorer:
    """Scores pairs of columns on request, reading and encoding each column at most once.

    A scorer may be used from several threads at once.

    Parameters
    ----------
    df
        A frame, as for `pps.score`.
    columns
        The columns that it may score. The default is all of them.
    **options
        As for `pps.score`.
    """

    def __init__(self, df: Any, columns: Iterable[Hashable] | None = None, **options: Any) -> None:
        columns = listed(columns)
        self.table = open_table(df, options, columns)
        self.options = self.table.options
        self.n_rows = self.table.sampling.n_original_rows
        self.names = self.table.checked(columns, "columns")

    def describe(self, name: Hashable) -> ColumnInfo:
        """How a column is read.

        Parameters
        ----------
        name
            The column.

        Returns
        -------
        Its data type, the kind it is scored as, and the kinds it could be given.
        """
        return self.table.column(name).describe()

    def blocks(
        self, features: Iterable[Hashable], targets: Iterable[Hashable], n_jobs: int | None = None
    ) -> Iterator[pd.DataFrame]:
        """Score every feature against every target, a fraction of a second at a time.

        Parameters
        ----------
        features, targets
            Names of columns.
        n_jobs
            As for `pps.matrix`.

        Returns
        -------
        An iterator of frames, each with some of the rows of `pps.matrix`.
        """
        features, targets = self._checked(features, targets)
        check_work(len(features), len(targets), n_jobs)
        return (
            as_frame(scores, [*features, *targets], x, y + len(features), self.options)
            for x, y, scores in scored_blocks(self.table, features, targets, n_jobs)
        )

    def fit(self, x: Hashable, y: Hashable) -> Fit:
        """Look closely at one pair.

        Parameters
        ----------
        x, y
            The names of the feature and the target.

        Returns
        -------
        Its score, its rows with the learner's predictions, and a sentence about it.
        """
        return Pair(self.table, x, y).fit()

    def correlations(
        self, features: Iterable[Hashable], targets: Iterable[Hashable]
    ) -> pd.DataFrame:
        """Pearson's and Spearman's coefficients, NaN unless both columns have an order.

        Parameters
        ----------
        features, targets
            Names of columns.

        Returns
        -------
        A row for each pair: x, y, pearson and spearman.
        """
        features, targets = self._checked(features, targets)
        check_work(len(features), len(targets), None)
        return correlations(self.table, features, targets)

    def _checked(
        self, features: Iterable[Hashable], targets: Iterable[Hashable]
    ) -> tuple[list[Hashable], list[Hashable]]:
        return self.table.checked(features, "features"), self.table.checked(targets, "targets")
