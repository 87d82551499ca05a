"""ppscore's three functions, with its numbers: `from pref_widgets import ppscore as pps`.

They are those of `pref_widgets.pps` with `learner="tree"`, and take the same options.
"""

from collections.abc import Hashable
from typing import Any

from pref_widgets import pps

__all__ = ["matrix", "predictors", "score"]


def score(df: Any, x: Hashable, y: Hashable, *args: Any, **options: Any) -> dict[str, Any]:
    """How well a decision tree predicts column `y` from column `x`.

    Parameters
    ----------
    df, x, y, *args, **options
        As for `pps.score`.

    Returns
    -------
    The dict of `pps.score`, with ppscore's numbers.
    """
    return pps.score(df, x, y, *args, **{"learner": "tree", **options})


def predictors(
    df: Any, y: Hashable, output: str = "df", sorted: bool = True, **options: Any
) -> Any:
    """The tree's score of every other column for `y`, best first.

    Parameters
    ----------
    df, y, output, sorted, **options
        As for `pps.predictors`.

    Returns
    -------
    A row for each feature, with ppscore's numbers.
    """
    return pps.predictors(df, y, output, sorted, **{"learner": "tree", **options})


def matrix(df: Any, output: str = "df", sorted: bool = False, **options: Any) -> Any:
    """The tree's score of every column for every column.

    Parameters
    ----------
    df, output, sorted, **options
        As for `pps.matrix`.

    Returns
    -------
    A row for each pair, with ppscore's numbers.
    """
    return pps.matrix(df, output, sorted, **{"learner": "tree", **options})
