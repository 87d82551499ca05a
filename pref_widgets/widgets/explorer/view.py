"""What an explorer has on view, and the work that gives its numbers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import pps
from pref_widgets.charts.pps import CORRELATIONS
from pref_widgets.widgets.explorer.scoring import Scope, Scoring
from pref_widgets.widgets.explorer.together import Together

DRIFT_OPTIONS = ("sample", "random_seed", "types", "groups")


@dataclass
class View:
    """A measure of some pairs. A difference is from the scores of `other`."""

    scoring: Scoring
    pairs: Scope
    measure: str
    other: Scoring | None = None
    _correlations: pd.DataFrame | None = field(default=None, init=False, compare=False)

    @cached_property
    def together(self) -> Together | None:
        """Of the target view."""
        return None if self.pairs.target is None else Together(self.scoring.scorer, self.pairs)

    def drift_arguments(self, all_columns: bool) -> dict[str, Any]:
        """The keywords of `pps.drift`. With all columns, it also sees the other table's own."""
        options = self.scoring.settled_options
        columns = {} if all_columns else {"columns": list(self.pairs.names)}
        return columns | {name: it for name, it in options.items() if name in DRIFT_OPTIONS}

    def of_pair(self, x: Hashable, y: Hashable) -> "View":
        return replace(self, pairs=Scope((x, y), y))

    def complete(
        self, n_jobs: int | None = None, report: Callable[[None], None] = lambda _: None
    ) -> pd.DataFrame:
        """Score all that is not yet known, and report after each step."""
        if self.measure in CORRELATIONS:
            self.correlate()
            report(None)
        self.scoring.complete(self.pairs, n_jobs, report)
        if self.other is not None:
            self.other.complete(self.shared, n_jobs, report)
        return self.scores()

    def correlate(self) -> pd.DataFrame:
        if self._correlations is None:
            found = self.scoring.scorer.correlations(self.pairs.features, self.pairs.targets)
            self._correlations = found[["x", "y", self.measure]]
        return self._correlations

    def scores(self) -> pd.DataFrame:
        """Of the pairs that are known, with a column for the measure, in the order on screen."""
        scores = self.scoring.known(self.pairs)
        if self.other is not None:
            second = self.other.known(self.shared)
            both = pps.differences(scores, second)
            if len(second) < len(self.shared):
                both = both[both["other"].notna()].reset_index(drop=True)
            return both
        if self.measure not in CORRELATIONS:
            return scores
        if self._correlations is None:
            return scores[:0].assign(**{self.measure: 0.0})
        scores[self.measure] = self.pairs.attach(scores, self._correlations, self.measure)
        return self._ranked(scores)

    def on_screen(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The known `scores`, or the correlations alone while those are ahead of them."""
        if self._correlations is not None and len(scores) < len(self.pairs):
            return self._ranked(self._correlations)
        return scores

    def progress(self) -> tuple[int, int]:
        """How many pairs have been scored, and of how many, in both tables together."""
        done, total = len(self.scoring.known(self.pairs)), len(self.pairs)
        if self.other is None:
            return done, total
        return done + len(self.other.known(self.shared)), total + len(self.shared)

    @cached_property
    def shared(self) -> Scope:
        """The pairs that the other table has too."""
        return self.pairs if self.other is None else self.pairs.among(self.other.scorer.names)

    def _ranked(self, scores: pd.DataFrame) -> pd.DataFrame:
        if self.pairs.target is None:
            return scores
        return scores.sort_values(
            self.measure, key=abs, ascending=False, kind="stable", ignore_index=True
        )
