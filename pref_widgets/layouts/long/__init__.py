"""Tables with a row for each offered alternative."""

from pref_widgets.layouts.long.layouts import LongBestWorst, LongChoices, LongRankings

__all__ = ["LongBestWorst", "LongChoices", "LongRankings"]
