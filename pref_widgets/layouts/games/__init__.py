"""Tables with a game in each row."""

from pref_widgets.layouts.games.fixtures import Fixtures as Fixtures
from pref_widgets.layouts.games.guess import side_pairs as side_pairs
from pref_widgets.layouts.games.layouts import GamesWithOutcome as GamesWithOutcome
from pref_widgets.layouts.games.layouts import GamesWithScores as GamesWithScores
from pref_widgets.layouts.games.layouts import WinCounts as WinCounts
from pref_widgets.layouts.games.layouts import WinnerAndLoser as WinnerAndLoser
from pref_widgets.layouts.games.matrix import WinMatrix as WinMatrix
from pref_widgets.layouts.games.teams import TeamGames as TeamGames
