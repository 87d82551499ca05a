"""The table whose scores are subtracted from the explorer's: given, or picked from the notebook."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

from pref_widgets._frames import column_names, is_explorable
from pref_widgets.widgets.explorer.scoring import Scoring
from pref_widgets.widgets.namespace import frames_in


class SecondTable:
    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self._namespace = namespace
        self.scoring: Scoring | None = None
        self.name: str | None = None
        self._first: Scoring | None = None

    def choices(self, columns: Collection[Hashable], own_name: str) -> list[str]:
        """The notebook's other tables that share a pair of these columns."""
        return [
            name
            for name, frame in frames_in(self._namespace).items()
            if name != own_name and sum(column in columns for column in column_names(frame)) > 1
        ]

    def use(self, given: Any, name: str | None, first: Scoring) -> None:
        """Score it with the options of `first`. Scores are kept while neither changes."""
        tables = frames_in(self._namespace)
        table = tables.get(name or "") if given is None else given
        if not is_explorable(table):
            raise ValueError("A difference needs a second table: set compare_with to a DataFrame.")
        self.name = name or next((known for known in tables if tables[known] is table), "other")
        if self.scoring is None or self.scoring.table is not table or self._first is not first:
            shared = set(column_names(table))
            types = {c: kind for c, kind in first.options.get("types", {}).items() if c in shared}
            self.scoring, self._first = Scoring(table, {**first.options, "types": types}), first

    def drop(self) -> None:
        self.scoring = self.name = self._first = None
