"""PrefLib's files of orders: strict or with ties, complete or not."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

PREFLIB_SUFFIXES = (".soc", ".soi", ".toc", ".toi")

_NAME = re.compile(r"#\s*ALTERNATIVE NAME\s+(\d+)\s*:(.*)", re.IGNORECASE)
_ORDER = re.compile(r"(\d+)\s*[:,]([\d\s,{}]*)")
_PLACE = re.compile(r"\{[^{}]*\}|\d+")


def read_preflib(text: str) -> pd.DataFrame:
    """Columns voters and ranking. `attrs["alternatives"]` lists all that stood."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    if lines and lines[0][1].isdigit():  # The format before 2022: a count, names, then totals.
        count = int(lines[0][1])
        pairs = [line.partition(",")[::2] for _, line in lines[1 : count + 1]]
        lines = lines[count + 2 :]
    else:
        pairs = [(match[1], match[2]) for _, line in lines if (match := _NAME.fullmatch(line))]
    names = _distinct_names(pairs)
    orders = [_order(number, line, names) for number, line in lines if not line.startswith("#")]
    table = pd.DataFrame(orders, columns=["voters", "ranking"])
    table.attrs["alternatives"] = tuple(names.values())
    return table


def _distinct_names(pairs: Sequence[tuple[str, str]]) -> dict[int, str]:
    names = {int(number): name.strip().strip('"') or number for number, name in pairs}
    uses = Counter(name.casefold() for name in names.values())
    return {
        number: name if uses[name.casefold()] == 1 else f"{name} ({number})"
        for number, name in names.items()
    }


def _order(number: int, line: str, names: dict[int, str]) -> tuple[int, list[Any] | None]:
    match = _ORDER.fullmatch(line)
    if match is None or re.search("[{}]", _PLACE.sub("", match[2])):
        raise ValueError(f"line {number} is not an order such as '12: 3,{{1,2}},4'.")
    places = [[int(it) for it in re.findall(r"\d+", place)] for place in _PLACE.findall(match[2])]
    if names and (unnamed := {it for place in places for it in place} - names.keys()):
        raise ValueError(f"line {number} ranks alternative {min(unnamed)}, which has no name.")
    named = [[names.get(it, it) for it in place] for place in places if place]
    return int(match[1]), [place[0] if len(place) == 1 else place for place in named] or None
