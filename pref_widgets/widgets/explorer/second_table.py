"""The table whose scores are subtracted from the explorer's: given, or picked from the notebook."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

from pref_widgets import pps
from pref_widgets._frames import column_names, is_explorable, is_matrix, is_vector
from pref_widgets._names import in_prose
from pref_widgets.widgets.explorer.scoring import Scoring
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import Origin
from pref_widgets.widgets.notebook import frames_in

ROLES = ("second", "second target")
KEYWORD_ONLY = 99
MOST_NAMED = 5


def choices(notebook: Mapping[str, Any], columns: Collection[Hashable], own_name: str) -> list[str]:
    """The notebook's other tables that share a pair of these columns."""
    return [
        name
        for name, frame in frames_in(notebook).items()
        if name != own_name and sum(column in columns for column in column_names(frame)) > 1
    ]


def origins_of(
    given: Any, name: str | None, notebook: Mapping[str, Any], before: Mapping[str, Origin]
) -> dict[str, Origin]:
    """By role: the table and, if `given` is a pair, its target. Those from `before` are kept."""
    table, values = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    if values is not None:
        name = None
        if not is_vector(values):
            raise ValueError("compare_with should be a table, or a pair such as (X_test, y_test).")
    old = before.get("second")
    if old is None or not (old.name == name if table is None else old.value is table):
        table = frames_in(notebook).get(name or "") if table is None else table
        if not (is_explorable(table) or is_matrix(table)):
            raise ValueError("A difference needs a second table: set compare_with to a DataFrame.")
        old = _origin(table, name, "other", is_alone=values is None)
    if values is None:
        return {"second": old}
    target = before.get("second target")
    is_same = target is not None and target.value is values
    return {
        "second": old,
        "second target": target if target and is_same else _origin(values, None, "y_other", False),
    }


def _origin(value: Any, name: str | None, usual: str, is_alone: bool) -> Origin:
    """Only a whole argument can go by its expression in the call."""
    return Origin.of_argument(value, name, usual, KEYWORD_ONLY, "compare_with" if is_alone else "")


def as_given(origins: Mapping[str, Origin]) -> Any:
    """The value of `compare_with` that these stand for."""
    values = tuple(origins[role].value for role in ROLES if role in origins)
    return values if len(values) > 1 else values[0]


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
    """`renamed` maps a target's own name to the first table's, where they differ."""

    def __init__(self) -> None:
        self.scoring: Scoring | None = None
        self.renamed: dict[Hashable, Hashable] = {}
        self._made_from: list[Any] = []

    def use(
        self,
        origins: Mapping[str, Origin],
        first: Scoring,
        y: Hashable | None,
        **needed: Hashable | None,
    ) -> None:
        """Score it with the options of `first`. Scores are kept while neither changes.

        `y` names a target that is given as values. `needed` are the columns that the table must
        have, by what they are for.
        """
        given = [origins[role].held for role in ROLES if role in origins]
        made_from = [first, *given]
        if self.scoring is None or list(map(id, made_from)) != list(map(id, self._made_from)):
            table, self.renamed = pps.with_columns(given[0])[0], {}
            if len(given) > 1:
                if y is None:
                    raise ValueError("compare_with=(table, y) needs a target for the first table.")
                table, own_name = pps.with_target(table, given[1], y)
                self.renamed = {} if own_name == y else {own_name: y}
            shared = set(column_names(table))
            _require(shared, origins["second"], needed)
            types = {c: kind for c, kind in first.options.get("types", {}).items() if c in shared}
            options = {k: v for k, v in first.settled_options.items() if k != "types"}
            self.scoring = Scoring(table, options | ({"types": types} if types else {}))
            self._made_from = made_from
        _require(self.scoring.scorer.names, origins["second"], needed)

    def drop(self) -> None:
        self.scoring, self._made_from = None, []


def _require(
    names: Collection[Hashable], origin: Origin, needed: Mapping[str, Hashable | None]
) -> None:
    for purpose, name in needed.items():
        if name is not None and name not in names:
            hint = "give its values as compare_with=(table, y), " if purpose == "target" else ""
            raise ValueError(
                f"{called(origin, 'The second table')} has no column {name!r} for the {purpose}. "
                f"Choose another, {hint}or show another measure."
            )
