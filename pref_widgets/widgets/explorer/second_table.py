"""The table whose scores are subtracted from the explorer's: given, or picked from the notebook."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

from pref_widgets._frames import column_names, is_explorable
from pref_widgets.widgets.explorer.scoring import Scoring
from pref_widgets.widgets.namespace import frames_in
from pref_widgets.widgets.origin import Origin

KEYWORD_ONLY = 99


def choices(notebook: Mapping[str, Any], columns: Collection[Hashable], own_name: str) -> list[str]:
    """The notebook's other tables that share a pair of these columns."""
    return [
        name
        for name, frame in frames_in(notebook).items()
        if name != own_name and sum(column in columns for column in column_names(frame)) > 1
    ]


def origin_of(
    given: Any, name: str | None, notebook: Mapping[str, Any], before: Origin | None
) -> Origin:
    """The one from `before`, unless the user has since chosen another table."""
    if before is not None and (before.name == name if given is None else before.value is given):
        return before
    table = frames_in(notebook).get(name or "") if given is None else given
    if not is_explorable(table):
        raise ValueError("A difference needs a second table: set compare_with to a DataFrame.")
    return Origin.of_argument(table, name, "other", KEYWORD_ONLY, "compare_with")


class SecondTable:
    def __init__(self) -> None:
        self.scoring: Scoring | None = None
        self._first: Scoring | None = None

    def use(self, table: Any, first: Scoring) -> None:
        """Score it with the options of `first`. Scores are kept while neither changes."""
        if self.scoring is None or self.scoring.table is not table or self._first is not first:
            shared = set(column_names(table))
            types = {c: kind for c, kind in first.options.get("types", {}).items() if c in shared}
            self.scoring, self._first = Scoring(table, {**first.options, "types": types}), first

    def drop(self) -> None:
        self.scoring = self._first = None
