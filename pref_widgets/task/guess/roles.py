"""The layouts in which tables record preferences, and the roles that columns play in each."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from pref_widgets._names import in_prose


class Slot(NamedTuple):
    """A role in a layout. `role` is a field of `Roles`."""

    role: str
    label: str
    required: bool = True


class Layout(NamedTuple):
    kind: str
    title: str
    reading: str  # A sentence, with roles in braces.
    slots: tuple[Slot, ...]


LIST_LAYOUTS = ("lists", "ranking_lists")  # Those whose cells may be lists.
LIST_ROLES = ("alternatives", "decision")
_SIDES = (Slot("first", "First side"), Slot("second", "Second side"))
_ROWS = (Slot("decision", "Decision"), Slot("alternative", "Alternative"))

LAYOUTS = {
    "pairs": Layout(
        "pairwise",
        "Games with an outcome",
        "{first} against {second}, with the outcome in {outcome}",
        (*_SIDES, Slot("outcome", "Outcome")),
    ),
    "winner_loser": Layout(
        "pairwise",
        "Winner and loser",
        "{first} beat {second}",
        (Slot("first", "Winner"), Slot("second", "Loser")),
    ),
    "scores": Layout(
        "pairwise",
        "Games with scores",
        "{first} against {second}, decided by {first_score} and {second_score}",
        (*_SIDES, Slot("first_score", "First score"), Slot("second_score", "Second score")),
    ),
    "counts": Layout(
        "pairwise",
        "Counts of wins",
        "{first} against {second}, with their wins counted in {first_score} and {second_score}",
        (
            *_SIDES,
            Slot("first_score", "Wins of the first"),
            Slot("second_score", "Wins of the second"),
            Slot("draws", "Draws", required=False),
        ),
    ),
    "lists": Layout(
        "choice",
        "Choices from a list",
        "{outcome} was chosen from {alternatives}",
        (Slot("alternatives", "Alternatives"), Slot("outcome", "Chosen")),
    ),
    "long": Layout(
        "choice",
        "Choices, a row per alternative",
        "each {decision} chose among {alternative}, as marked in {outcome}",
        (*_ROWS, Slot("outcome", "Chosen")),
    ),
    "wide": Layout(
        "choice",
        "Choices, columns per alternative",
        "{outcome} names the choice, and other columns describe each alternative",
        (Slot("outcome", "Chosen"),),
    ),
    "ranking_lists": Layout(
        "ranking",
        "Rankings as lists",
        "{outcome} lists alternatives, best first",
        (Slot("outcome", "Ranking"), Slot("alternative", "All on offer", required=False)),
    ),
    "ranking_long": Layout(
        "ranking",
        "Rankings, a row per alternative",
        "within each {decision}, {outcome} ranks {alternative}",
        (*_ROWS, Slot("outcome", "Rank")),
    ),
    "ranking_wide": Layout(
        "ranking",
        "Rankings, a column per alternative",
        "{alternatives} each hold an alternative's rank",
        (Slot("alternatives", "Columns of ranks"),),
    ),
    "ranking_places": Layout(
        "ranking",
        "Rankings, a column per place",
        "{alternatives} name the alternatives, best first",
        (Slot("alternatives", "Places, best first"),),
    ),
}


@dataclass(frozen=True)
class Roles:
    """Which column plays which role. A layout reads only the roles in its slots."""

    layout: str
    first: Hashable = None
    second: Hashable = None
    outcome: Hashable = None
    first_score: Hashable = None
    second_score: Hashable = None
    draws: Hashable = None
    alternative: Hashable = None
    alternatives: tuple[Hashable, ...] = ()
    decision: tuple[Hashable, ...] = ()
    ascending: bool = True  # Whether the lowest rank, or score, is best.
    unranked_last: bool = True  # Otherwise an alternative with no rank was not on offer.
    weights: Hashable = None
    groups: Hashable = None

    def columns_of(self, role: str) -> tuple[Hashable, ...]:
        value = getattr(self, role)
        return value if role in LIST_ROLES else (value,) * (value is not None)

    @property
    def columns(self) -> list[Hashable]:
        """Those that say what was offered and what happened."""
        return [name for slot in LAYOUTS[self.layout].slots for name in self.columns_of(slot.role)]

    @property
    def entity_columns(self) -> list[Hashable]:
        """Those through which a secondary table is linked to the alternatives."""
        roles = {
            "wide": ["outcome"],
            "ranking_lists": ["alternative" if self.alternative is not None else "outcome"],
        }
        named = roles.get(self.layout, ["first", "second", "alternative", "alternatives"])
        return [name for role in named for name in self.columns_of(role)]

    def __str__(self) -> str:
        layout = LAYOUTS[self.layout]
        named = {
            slot.role: in_prose([f"“{name}”" for name in self.columns_of(slot.role)])
            for slot in layout.slots
        }
        return f"{layout.title}: {layout.reading.format(**named)}."
