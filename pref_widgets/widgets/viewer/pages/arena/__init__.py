"""The pages for people who evaluate models."""

from pref_widgets.widgets.viewer.pages.arena.compare import Compare as Compare
from pref_widgets.widgets.viewer.pages.arena.judges import Judges as Judges
from pref_widgets.widgets.viewer.pages.arena.next_pairs import NextPairs as NextPairs
from pref_widgets.widgets.viewer.pages.arena.slices import Slices as Slices
from pref_widgets.widgets.viewer.pages.arena.style import Style as Style
