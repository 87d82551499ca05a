"""What a reader of a table's scores should know before believing them."""

from collections.abc import Callable

import pandas as pd

from pref_widgets.pps.findings import column_types, duplicates, relationships, time_order
from pref_widgets.pps.findings.finding import Finding
from pref_widgets.pps.findings.screen import Cancelled, Screen
from pref_widgets.pps.scorer import Scorer

__all__ = ["Finding", "find"]


def find(
    scorer: Scorer, scores: pd.DataFrame, cancelled: Callable[[], bool] = lambda: False
) -> list[Finding]:
    """Check `scores`, a matrix or one target's pairs from `scorer`. The most important come first.

    There is at most one finding of each kind. `cancelled` is asked several times a second, and
    the list is empty once it says yes.
    """
    if scores.empty or scorer.n_rows == 0:
        return []
    try:
        screen = Screen(scorer.table, scores, cancelled)
        in_time = time_order.check(screen)
        explained = set(in_time.pairs if in_time else ())
        copies = duplicates.check(screen, explained)
        if copies and len(screen.targets) > 1:  # a copy of the one target is above all a leak
            explained.update(copies.pairs)
        of_types = column_types.check(screen)
        ids = {name for finding in of_types if finding.kind == "id" for name in finding.columns}
        findings = [
            relationships.missing_values(screen),
            relationships.leaks(screen, explained, ids),
            in_time,
            relationships.rare_classes(screen),
            relationships.missed(screen),
            relationships.chance(screen),
            copies,
            *of_types,
        ]
    except Cancelled:
        return []
    return [finding for finding in findings if finding]
