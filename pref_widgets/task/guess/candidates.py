"""The columns, and the sets of columns, that could serve as features."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from pref_widgets.task.guess import names
from pref_widgets.task.guess.roles import LAYOUTS, Roles
from pref_widgets.task.guess.sample import Sample
from pref_widgets.task.guess.wide import WideColumns


class Candidate(NamedTuple):
    """`parts` has a column for each side or alternative, if the feature is spread over several."""

    name: Hashable
    parts: dict[Any, Hashable] | None = None
    secondary: bool = False

    @property
    def columns(self) -> list[Hashable]:
        return [self.name] if self.parts is None else list(self.parts.values())


def candidates(sample: Sample, roles: Roles, wide: WideColumns | None = None) -> list[Candidate]:
    """Those spread over several columns come first."""
    taken = {*roles.columns, roles.weights, roles.groups}
    free = [column.name for column in sample.columns if column.name not in taken]
    spread: dict[str, dict[Any, Hashable]] = {}
    if wide is not None:
        spread = wide.features
        taken |= set(wide.availability.values())
    elif LAYOUTS[roles.layout].kind == "pairwise":
        paired = names.paired_columns(free, roles.first, roles.second)
        spread = {stem: dict(enumerate(columns)) for stem, columns in paired.items()}
    known = set(map(str, sample.table.columns))
    found = [Candidate(unused_name(stem, known), parts) for stem, parts in spread.items()]
    taken |= {name for candidate in found for name in candidate.columns}
    return found + [Candidate(name) for name in free if name not in taken]


def unused_name(name: str, taken: Iterable[Hashable]) -> str:
    taken = set(taken)
    while name in taken:
        name += "_"
    return name
