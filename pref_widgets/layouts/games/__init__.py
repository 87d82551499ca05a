"""Tables with a game in each row."""

from pref_widgets.layouts.games.layouts import (
    GamesWithOutcome,
    GamesWithScores,
    WinCounts,
    WinnerAndLoser,
)

__all__ = ["GamesWithOutcome", "GamesWithScores", "WinCounts", "WinnerAndLoser"]
