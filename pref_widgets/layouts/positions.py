"""Whether a choice's alternatives are only places on a screen, as in a conjoint study."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import words
from pref_widgets.layouts import names
from pref_widgets.layouts.roles import Option

MOST_POSITIONS = 6
FEWEST_DECISIONS = 30
# How far a position's share of the picks may be from an even one, beyond what chance explains.
MOST_BIAS = 0.25

UNLABELLED = Option(
    "unlabelled",
    "The alternatives are",
    {None: "As the fit suggests", False: "Named things", True: "Only places on a screen"},
)


def is_none(label: Any) -> bool:
    return names.says(label, {"none", "neither", "optout", "nochoice"})


def look_like_positions(labels: Collection[Any]) -> bool:
    """Such as 1, 2 and 3; A, B and none; or alt1 and alt2."""
    fillers = names.ENTITIES | {"choice"}
    spelt = [str(label).removesuffix(".0") for label in labels if not is_none(label)]
    marks = sorted("".join(w for w in words(label) if w not in fillers) for label in spelt)
    counted = (list(start[: len(marks)]) for start in ("123456", "012345", "abcdef"))
    return 2 <= len(marks) <= MOST_POSITIONS and marks in counted


def are_interchangeable(picks: np.ndarray, attributes: Iterable[pd.DataFrame]) -> bool:
    """Whether the positions are picked about as often, and show the same kinds of product.

    `picks` counts them by position. Each attribute has columns `position` and `value`.
    """
    even = picks.mean()
    if (
        picks.sum() < FEWEST_DECISIONS
        or np.abs(picks - even).max() > MOST_BIAS * even + 2 * even**0.5
    ):
        return False
    explained = []
    for attribute in (one.dropna() for one in attributes):
        if spread := attribute["value"].var():
            between = attribute.groupby("position")["value"].transform("mean").var()
            explained.append(between / spread - 3 * len(picks) / len(attribute))
    return bool(explained and max(explained) < 0.05)
