"""A leaderboard where widgets cannot run: as HTML, and as text."""

import pandas as pd

from pref_widgets.widgets import still

MOST_ROWS = 30
SPELLINGS = {"strength": "{:.2f}", "elo": "{:.0f}", "probability": "{:.1%}"}


def _readable(table: pd.DataFrame, scale: str) -> pd.DataFrame:
    rows, spell = table.head(MOST_ROWS), SPELLINGS[scale].format
    return pd.DataFrame(
        {
            "rank": rows["rank"],
            "entity": rows["entity"],
            scale: rows["strength"].map(spell),
            "95% interval": rows["lower"].map(spell) + " to " + rows["upper"].map(spell),
            "could rank": rows["rank_best"].astype(str) + "–" + rows["rank_worst"].astype(str),
            "comparisons": rows["comparisons"].map("{:,.0f}".format),
        }
    )


def _rest(table: pd.DataFrame) -> str:
    return f"…and {len(table) - MOST_ROWS:,} more." if len(table) > MOST_ROWS else ""


def as_html(table: pd.DataFrame, scale: str) -> list[object]:
    readable, strengths = _readable(table, scale), table["strength"]
    shares = (strengths - strengths.min()) / ((strengths.max() - strengths.min()) or 1)
    rows = [
        [*row, still.bar(share)]
        for row, share in zip(readable.itertuples(index=False), shares, strict=False)
    ]
    return [still.table([*readable.columns, ""], rows), _rest(table)]


def as_text(table: pd.DataFrame, scale: str) -> str:
    return f"{_readable(table, scale).to_string(index=False)}\n{_rest(table)}".rstrip()
