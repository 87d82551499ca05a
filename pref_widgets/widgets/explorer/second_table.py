"""The table whose scores are subtracted from the explorer's: given, or picked from the notebook."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

from pref_widgets._frames import column_names, is_explorable
from pref_widgets._names import in_prose
from pref_widgets.widgets.explorer.scoring import Scoring
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import Origin
from pref_widgets.widgets.notebook import frames_in

KEYWORD_ONLY = 99
MOST_NAMED = 5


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


def require(origin: Origin, **columns: Hashable | None) -> None:
    """`columns` go by what they are for."""
    names = column_names(origin.held)
    for purpose, name in columns.items():
        if name is not None and name not in names:
            raise ValueError(
                f"{called(origin, 'The second table')} has no column {name!r} for the {purpose}. "
                "Choose another, or show another measure."
            )


def lacking(view: View, labels: Mapping[Hashable, str]) -> str:
    """A sentence on the columns on view that the second table does not have, if there are any."""
    shared = set(view.shared.names)
    names = [f"“{labels[name]}”" for name in view.pairs.names if name not in shared]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1:,} more"]
    return f"The second table lacks {in_prose(names)}." if names else ""


def called(origin: Origin, otherwise: str) -> str:
    """By its variable. An expression could hold rows, or a password."""
    return origin.name if origin.name.isidentifier() else otherwise


class SecondTable:
    def __init__(self) -> None:
        self.scoring: Scoring | None = None
        self._first: Scoring | None = None

    def use(self, table: Any, first: Scoring) -> None:
        """Score it with the options of `first`. Scores are kept while neither changes."""
        if self.scoring is None or self.scoring.table is not table or self._first is not first:
            shared = set(column_names(table))
            types = {c: kind for c, kind in first.options.get("types", {}).items() if c in shared}
            options = {k: v for k, v in first.settled_options.items() if k != "types"}
            self.scoring = Scoring(table, options | ({"types": types} if types else {}))
            self._first = first

    def drop(self) -> None:
        self.scoring = self._first = None
