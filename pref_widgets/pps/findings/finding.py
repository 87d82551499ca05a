"""One entry of the findings list, and the phrases that entries share."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

NamePair: TypeAlias = tuple[Hashable, Hashable]

TITLES = {
    "missing_leak": "Leak through missing values",
    "leak": "Likely leak",
    "partial_leak": "Partial leak",
    "few_cases": "Few cases in the sample",
    "repeated_rows": "Repeated rows",
    "groups": "Rows in groups",
    "time_order": "Rows in time order",
    "missed": "Missed relationship",
    "chance": "Could be chance",
    "duplicate": "Duplicate columns",
    "text_numbers": "Numbers stored as text",
    "text_dates": "Dates stored as text",
    "coded": "Codes as numbers",
    "id": "Id columns",
}


@dataclass(frozen=True)
class Finding:
    """Something that a table's scores may hide or invent.

    Attributes
    ----------
    kind
        A short name, such as "leak".
    sentence
        What was found, in words.
    pairs
        The (x, y) that it is about. The sentence describes the first.
    columns
        The columns that it is about.
    fix, fix_label
        Options to merge into the current ones, and what that does; or None.
    title
        A few words that head it.
    """

    kind: str
    sentence: str
    pairs: list[NamePair] = field(default_factory=list)
    columns: list[Hashable] = field(default_factory=list)
    fix: dict[str, Any] | None = None
    fix_label: str | None = None
    title: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or TITLES[self.kind])

    def __str__(self) -> str:
        if len(self.pairs) < 2:
            return self.sentence
        return f"{self.sentence} Its .pairs lists all {len(self.pairs):,} pairs like this."


def about_pairs(
    kind: str,
    sentence: str,
    pairs: list[NamePair],
    fix: dict[str, Any] | None = None,
    fix_label: str | None = None,
) -> Finding:
    """A finding whose `sentence` describes the first of `pairs`."""
    columns = list(dict.fromkeys(name for pair in pairs for name in pair))
    return Finding(kind, sentence, pairs, columns, fix, fix_label if fix else None)
