"""The built-in pages, in the order of their tabs."""

from pref_widgets.widgets.viewer.page import register_page
from pref_widgets.widgets.viewer.pages.arena import Compare, Judges, NextPairs, Slices, Style
from pref_widgets.widgets.viewer.pages.coefficients import Coefficients
from pref_widgets.widgets.viewer.pages.evaluation import EvaluationPage
from pref_widgets.widgets.viewer.pages.head_to_head import HeadToHead
from pref_widgets.widgets.viewer.pages.history import History
from pref_widgets.widgets.viewer.pages.leaderboard import Leaderboard
from pref_widgets.widgets.viewer.pages.part_worths import PartWorths
from pref_widgets.widgets.viewer.pages.segments import SegmentsPage
from pref_widgets.widgets.viewer.pages.tuning import Tuning
from pref_widgets.widgets.viewer.pages.what_if import WhatIf

register_page(Leaderboard)
register_page(History)
register_page(Compare)
register_page(HeadToHead)
register_page(PartWorths)
register_page(SegmentsPage)
register_page(WhatIf)
register_page(Coefficients)
register_page(Slices)
register_page(Judges)
register_page(Style)
register_page(NextPairs)
register_page(EvaluationPage)
register_page(Tuning)
