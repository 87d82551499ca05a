"""ppscore's three functions, with its numbers: `from pref_widgets import ppscore as pps`.

They are those of `pref_widgets.pps` with `learner="tree"`, and take the same options.
"""

from collections.abc import Hashable
from typing import Any

from pref_widgets import pps

__all__ = ["matrix", "predictors", "score"]


def score(df: Any, x: Hashable, y: Hashable, *args: Any, **options: Any) -> dict[str, Any]:
    """How well a decision tree predicts column `y` from column `x`. See `pps.score`."""
    return pps.score(df, x, y, *args, **{"learner": "tree", **options})


def predictors(
    df: Any, y: Hashable, output: str = "df", sorted: bool = True, **options: Any
) -> Any:
    """The tree's score of every other column for `y`, best first. See `pps.predictors`."""
    return pps.predictors(df, y, output, sorted, **{"learner": "tree", **options})


def matrix(df: Any, output: str = "df", sorted: bool = False, **options: Any) -> Any:
    """The tree's score of every column for every column. See `pps.matrix`."""
    return pps.matrix(df, output, sorted, **{"learner": "tree", **options})
