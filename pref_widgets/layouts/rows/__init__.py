"""Tables with a whole decision in each row, whose cells list or rank the alternatives."""

from pref_widgets.layouts.rows.best_worst import BestWorstColumns as BestWorstColumns
from pref_widgets.layouts.rows.best_worst import BestWorstMarks as BestWorstMarks
from pref_widgets.layouts.rows.entrants import Entrants as Entrants
from pref_widgets.layouts.rows.lists import ListedChoices as ListedChoices
from pref_widgets.layouts.rows.lists import ListedRankings as ListedRankings
from pref_widgets.layouts.rows.preflib import PrefLibLines as PrefLibLines
from pref_widgets.layouts.rows.ranks import PlaceColumns as PlaceColumns
from pref_widgets.layouts.rows.ranks import RankColumns as RankColumns
