"""A target's features together: the Keep and Interactions lists, and the two-way plot."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from pref_widgets import pps
from pref_widgets.charts.pps import pps_two_way, spelt
from pref_widgets.widgets.explorer.scoring import Scope
from pref_widgets.widgets.snapshot import Html, caption, figure, heading, paragraph, table

LISTED_LEFT_OUT = 30
NOTHING = "adds nothing more"
OTHER_SCALE = "These use the default score, whatever the settings choose for the bars."


class Choices(NamedTuple):
    """The user's own, among the features on view."""

    pinned: tuple[Hashable, ...]
    dropped: tuple[Hashable, ...]

    @classmethod
    def among(cls, features: Sequence[Hashable], *wishes: Sequence[Hashable] | None) -> "Choices":
        known = set(features)
        return cls(*(tuple(name for name in names or () if name in known) for names in wishes))


class Together:
    """`problem` says why the target's features cannot be combined, if they cannot."""

    def __init__(self, scorer: pps.Scorer, scope: Scope) -> None:
        self.problem = ""
        self.features: list[Hashable] = []
        self._interactions: pd.DataFrame | None = None
        self._selections: dict[Choices, pd.DataFrame] = {}
        try:
            self._joint = pps.JointScorer(scorer, scope.target, scope.features)
            self.features = self._joint.names
        except ValueError as error:
            self.problem = str(error)
        self._remark = "" if scorer.options.is_default_score else OTHER_SCALE

    @property
    def is_prepared(self) -> bool:
        """Whether another selection will be quick."""
        return bool(self._selections)

    def selection(self, choices: Choices, report: Callable[[float], None]) -> pd.DataFrame:
        if self.problem:
            raise ValueError(self.problem)
        if (found := self._selections.get(choices)) is None:
            found = self._joint.select(None, *choices, report)
            self._selections = {choices: found}
        return found

    def interactions(self, report: Callable[[float], None]) -> pd.DataFrame:
        if self.problem:
            raise ValueError(self.problem)
        if self._interactions is None:
            self._interactions = self._joint.interactions(report)
        return self._interactions

    def lists(
        self, choices: Choices, labels: Mapping[Hashable, str], report: Callable[[float], None]
    ) -> dict[str, Any]:
        """The `Lists` of js/src/explorer/state.ts."""
        if self.problem:
            return {"remark": self.problem, "kept": None, "left_out": [], "interactions": []}
        found = self.selection(choices, report)
        kept = [
            {
                "name": labels[row.x],
                "gain": row.gain,
                "cumulative": row.cumulative,
                "texts": [spelt(row.gain), spelt(row.cumulative)],
            }
            for row in found[found["selected"]].itertuples()
        ]
        rest = [
            [labels[row.x], _reason(row, choices, labels)]
            for row in found[~found["selected"]].itertuples()
        ]
        pairs = [
            {
                "pair": [labels[row.x1], labels[row.x2]],
                "gain": row.gain,
                "texts": [spelt(row.gain), spelt(row.ppscore)],
            }
            for row in self.interactions(lambda _: report(1)).itertuples()
        ]
        return {"remark": self._remark, "kept": kept, "left_out": rest, "interactions": pairs}

    def two_way(
        self, pair: tuple[Hashable, Hashable], labels: Mapping[Hashable, str]
    ) -> dict[str, Any] | None:
        """The `TwoWay` of js/src/explorer/state.ts, or None unless both are features."""
        if not set(pair) <= set(self.features):
            return None
        x1, x2 = (labels[name] for name in pair)
        return {"pair": [x1, x2], "spec": pps_two_way(self._joint.two_way(*pair), x1, x2)}


def _reason(row: Any, choices: Choices, labels: Mapping[Hashable, str]) -> str:
    if row.x in choices.dropped:
        return "dropped"
    return NOTHING if row.repeats is None else f"repeats {labels[row.repeats]}"


def keep_parts(lists: dict[str, Any], pinned: Sequence[str]) -> list[Html]:
    if lists["kept"] is None:
        return [paragraph(lists["remark"])]
    rows = [
        (one["name"] + (" (pinned)" if one["name"] in pinned else ""), *one["texts"])
        for one in lists["kept"]
    ]
    listed = table(pd.DataFrame(rows, columns=["Feature", "Adds", "Running score"]), ["Feature"])
    told = [f"{name} ({reason})" for name, reason in lists["left_out"] if reason != NOTHING]
    reasons = told[:LISTED_LEFT_OUT]
    if n_others := len(lists["left_out"]) - len(reasons):
        reasons.append(f"and {n_others:,} more" if reasons else f"{n_others:,} in all")
    return [
        listed if rows else paragraph("No feature adds more than chance would."),
        caption(f"Left out: {', '.join(reasons)}." if reasons else ""),
        caption(lists["remark"]),
    ]


def interaction_parts(lists: dict[str, Any], two_way: dict[str, Any] | None) -> list[Html]:
    if lists["kept"] is None:
        return []
    rows = [(*one["pair"], *one["texts"]) for one in lists["interactions"]]
    headings = ["Feature", "With", "Gain over separate effects", "Score together"]
    listed = table(pd.DataFrame(rows, columns=headings), headings[:2])
    parts = [listed if rows else paragraph("No pair predicts more than its separate effects do.")]
    if two_way:
        parts += [heading(" with ".join(two_way["pair"])), figure(two_way["spec"])]
    return parts


def text(lists: dict[str, Any]) -> str:
    """For a terminal."""
    kept = [f"{one['name']} ({one['texts'][1]})" for one in lists["kept"] or []]
    pairs = [" with ".join(one["pair"]) for one in lists["interactions"]]
    lines = {"Keep, with the running score": kept, "Interactions": pairs}
    return "".join(f"\n{title}: {', '.join(items)}" for title, items in lines.items() if items)
