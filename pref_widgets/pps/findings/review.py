"""`find`, which runs every check."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import pandas as pd

from pref_widgets.pps.api import score_all
from pref_widgets.pps.columns import Table, listed, open_table, with_columns
from pref_widgets.pps.findings import (
    column_types,
    duplicates,
    leaks,
    relationships,
    rows,
    time_order,
)
from pref_widgets.pps.findings.finding import Finding, NamePair
from pref_widgets.pps.findings.screen import ReviewCancelled, Screen
from pref_widgets.pps.scorer import Scorer


def find(
    df: Any,
    y: Any = None,
    cancelled: Callable[[], bool] = lambda: False,
    *,
    columns: Iterable[Hashable] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> list[Finding]:
    """What the scores of a table may hide or invent.

    Parameters
    ----------
    df
        A frame, as for `matrix`, or a `Scorer` whose scores are already known.
    y
        With a frame: a target, as for `predictors`, or None to check every pair. With a scorer:
        its scores, as a matrix or as one target's pairs.
    cancelled
        Asked several times a second. The list is empty once it says yes.
    columns, n_jobs, progress, options
        As for `matrix`. A scorer has its own.

    Returns
    -------
    At most one `Finding` of each kind, the most important first.
    """
    if isinstance(df, Scorer):
        if not isinstance(y, pd.DataFrame) or options or columns is not None:
            raise TypeError("With a Scorer, pass its scores alone: find(scorer, scores).")
        return _review(df.table, y, cancelled)
    columns = listed(columns)
    df, (y,) = with_columns(df, y=y)
    table = open_table(df, options, columns and [*columns, y])
    features = table.checked(columns, "columns") if y is None else table.others(columns, y)
    targets = features if y is None else [y]
    return _review(
        table, score_all(table, features, targets, "df", y is not None, n_jobs, progress), cancelled
    )


def _review(table: Table, scores: pd.DataFrame, cancelled: Callable[[], bool]) -> list[Finding]:
    if scores.empty or table.sampling.n_rows == 0:
        return []
    try:
        screen = Screen(table, scores, cancelled)
        repeated = rows.copies(screen)
        through_missing = leaks.through_missing(screen)
        in_time = time_order.check(screen)
        in_groups = rows.groups(screen)
        explained = _pairs_of(repeated, through_missing, in_time, in_groups)
        duplicate = duplicates.check(screen, _pairs_of(repeated, in_time))
        if len(screen.targets) > 1:  # a copy of the one target is above all a leak
            explained |= duplicates.exact_pairs(screen)
        of_types = column_types.check(screen, in_groups.columns if in_groups else [])
        ids = {name for finding in of_types if finding.kind == "id" for name in finding.columns}
        leak = leaks.whole(screen, explained, ids)
        findings = [
            rows.few_cases(screen),
            through_missing,
            leak,
            leaks.partial(screen, _pairs_of(through_missing, leak)),
            repeated,
            in_groups,
            in_time,
            relationships.missed(screen, _pairs_of(through_missing)),
            relationships.chance(screen, _pairs_of(repeated)),
            duplicate,
            *of_types,
        ]
    except ReviewCancelled:
        return []
    return [finding for finding in findings if finding]


def _pairs_of(*findings: Finding | None) -> set[NamePair]:
    return {pair for finding in findings if finding for pair in finding.pairs}
