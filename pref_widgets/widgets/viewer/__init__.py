"""The ranking viewer, and what a new page of it is written with."""

from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.page import PAGES, Page, register_page
from pref_widgets.widgets.viewer.subject import TaskChange as TaskChange
from pref_widgets.widgets.viewer.widget import RankingViewer

__all__ = ["PAGES", "Page", "RankingViewer", "blocks", "controls", "register_page", "spelling"]
