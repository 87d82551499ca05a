"""A fitted model on one page, as text or HTML."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

_MOST_ROWS = 30


@dataclass(frozen=True, repr=False)
class FitSummary:
    title: str
    statistics: dict[str, Any]
    notes: list[str]
    coefficients: pd.DataFrame
    leaderboard: pd.DataFrame

    def __repr__(self) -> str:
        width = max(map(len, self.statistics))
        facts = "\n".join(
            f"{name:<{width}}  {_text(value)}" for name, value in self.statistics.items()
        )
        tables = [table.to_string(**_LAYOUT) for table in self._tables()]
        return "\n\n".join(filter(None, [self.title, facts, "\n".join(self.notes), *tables]))

    def _repr_html_(self) -> str:
        facts = " &middot; ".join(
            f"{escape(name)} <b>{escape(_text(value))}</b>"
            for name, value in self.statistics.items()
        )
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        tables = "".join(table.to_html(border=0, **_LAYOUT) for table in self._tables())
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><h4>{escape(self.title)}</h4>'
            f"<p>{facts}</p>{f'<ul>{notes}</ul>' if notes else ''}{tables}</div>"
        )

    def _tables(self) -> list[pd.DataFrame]:
        return [
            table for table in (self.coefficients.reset_index(), self.leaderboard) if len(table)
        ]


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}" if abs(value) >= 100 else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int) and not isinstance(value, bool) else str(value)


_LAYOUT: dict[str, Any] = {
    "index": False,
    "max_rows": _MOST_ROWS,
    "float_format": _text,
    "na_rep": "-",
}
