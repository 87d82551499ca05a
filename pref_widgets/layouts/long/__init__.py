"""Tables with a row for each offered alternative."""

from pref_widgets.layouts.long.blocks import ChoiceBlocks as ChoiceBlocks
from pref_widgets.layouts.long.layouts import CodedBestWorst as CodedBestWorst
from pref_widgets.layouts.long.layouts import LongBestWorst as LongBestWorst
from pref_widgets.layouts.long.layouts import LongChoices as LongChoices
from pref_widgets.layouts.long.layouts import LongRankings as LongRankings
from pref_widgets.layouts.long.sheets import JudgesSheet as JudgesSheet
