"""Tables with a row for each offered alternative."""

from pref_widgets.layouts.long.layouts import LongChoices, LongRankings

__all__ = ["LongChoices", "LongRankings"]
