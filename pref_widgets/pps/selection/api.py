"""`select` and `interactions`."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import pandas as pd

from pref_widgets._progress import fraction_bar
from pref_widgets.pps.columns import listed, with_columns
from pref_widgets.pps.scorer import Scorer
from pref_widgets.pps.selection.joint import JointScorer


def select(
    df: Any,
    y: Any,
    k: int | None = None,
    *,
    columns: Iterable[Hashable] | None = None,
    pinned: Iterable[Hashable] = (),
    dropped: Iterable[Hashable] = (),
    progress: bool | Callable[[float], None] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Which features to keep: each in turn is the one that adds most to those before it.

    Two features that matter only as a pair enter together.

    Parameters
    ----------
    df, y
        The frame and the target, as for `score`.
    k : int, optional
        How many to keep. By default, all that add more than chance would.
    columns : list, optional
        The features to choose from. The default is every other column.
    pinned : list, optional
        Features that enter first, in this order, whatever they add.
    dropped : list, optional
        Features that may not enter.
    progress : bool or callable, optional
        Whether to show a progress bar. By default one appears after two seconds. A function is
        instead given the share of the work that is done, and can cancel by raising.
    **options
        `sample`, `cross_validation`, `random_seed`, `types`, `groups` and `catch_errors`, as for
        `score`.

    Returns
    -------
    A row for each feature, in order of entry and then the rest: x, gain (what it adds),
    cumulative (the score so far), selected, and repeats (the kept column that it echoes, or None).
    """
    joint = _opened(df, y, columns, options)
    with fraction_bar(progress, "Selecting") as report:
        return joint.select(k, pinned, dropped, report)


def interactions(
    df: Any,
    y: Any,
    *,
    columns: Iterable[Hashable] | None = None,
    progress: bool | Callable[[float], None] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The pairs of features that predict more together than their separate effects do.

    Parameters
    ----------
    df, y, columns, progress, **options
        As for `select`.

    Returns
    -------
    A row for each pair whose gain is beyond chance, the largest first: x1, x2, ppscore (of the two
    together) and gain (over the two acting separately). It is empty where there is no such pair.
    """
    joint = _opened(df, y, columns, options)
    with fraction_bar(progress, "Interactions") as report:
        return joint.interactions(report)


def _opened(
    df: Any, y: Any, columns: Iterable[Hashable] | None, options: dict[str, Any]
) -> JointScorer:
    columns = listed(columns)
    df, (y,) = with_columns(df, y=y)
    scorer = Scorer(df, None if columns is None else [*columns, y], **options)
    scorer.options.require_default_score("Features are combined")
    return JointScorer(scorer, y)
