"""The viewer's pages. One that is listed here is shown, saved, reported and given its code."""

from pref_widgets.widgets.viewer.pages.coefficients import Coefficients
from pref_widgets.widgets.viewer.pages.head_to_head import HeadToHead
from pref_widgets.widgets.viewer.pages.leaderboard import SORTS, Leaderboard
from pref_widgets.widgets.viewer.pages.metrics import Evaluation
from pref_widgets.widgets.viewer.pages.page import Listing, Page, Settings, Sources
from pref_widgets.widgets.viewer.pages.tuning import Tuning
from pref_widgets.widgets.viewer.pages.what_if import WhatIf

PAGES: dict[str, type[Page]] = {
    "leaderboard": Leaderboard,
    "head_to_head": HeadToHead,
    "what_if": WhatIf,
    "coefficients": Coefficients,
    "evaluation": Evaluation,
    "tuning": Tuning,
}

__all__ = ["PAGES", "SORTS", "Listing", "Page", "Settings", "Sources"]
