"""Tasks: parsers from the tables that people have to one representation of preferences."""

from pref_widgets._problems import DataWarning, TaskError
from pref_widgets.task.bad_rows import without_bad_rows
from pref_widgets.task.check import DataCheck
from pref_widgets.task.choice import ChoiceTask
from pref_widgets.task.core import PrefTask
from pref_widgets.task.pairwise import TIE_LABELS, PairwiseComparisonTask
from pref_widgets.task.ranking import RankingTask

__all__ = [
    "TIE_LABELS",
    "ChoiceTask",
    "DataCheck",
    "DataWarning",
    "PairwiseComparisonTask",
    "PrefTask",
    "RankingTask",
    "TaskError",
    "without_bad_rows",
]
