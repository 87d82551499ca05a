"""What the builder switches on by itself, because the data call for it."""

from weakref import WeakKeyDictionary

import numpy as np

from pref_widgets._problems import quiet
from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility.models import BradleyTerry
from pref_widgets.random_utility.position import fits_position
from pref_widgets.random_utility.strength_prior import games_played
from pref_widgets.task import PrefTask

_FEW_GAMES, _FEWEST_ENTITIES = 30, 5
_SIGNIFICANT = 0.01
_GAMES_TOO_DEAR_TO_FIT_UNASKED = 50_000

# Each change of a control asks again, and the answer takes a fit.
_shows_position: WeakKeyDictionary[PosetVector, bool] = WeakKeyDictionary()


def has_few_games(task: PrefTask) -> bool:
    """Whether a prior on every strength forecasts clearly better than maximum likelihood."""
    if len(task.entities) < _FEWEST_ENTITIES or task.truth.shares is not None:
        return False
    task = task.merged()
    return bool(np.median(games_played(task.truth, task.decision_weights)) < _FEW_GAMES)


def needs_position(task: PrefTask) -> bool:
    """Whether the games show that the first side has an advantage, or their features need one."""
    if task.truth not in _shows_position:
        _shows_position[task.truth] = _shows_an_advantage(task)
    return _shows_position[task.truth] or fits_position(task, "auto", has_strengths=True)


def _shows_an_advantage(task: PrefTask) -> bool:
    games = task.replace(features=type(task.features)())
    if len(unplayed := task.truth.unknown_decisions()):
        games = games.take(np.delete(np.arange(len(task)), unplayed))
    merged = games.merged()
    if len(merged) > _GAMES_TOO_DEAR_TO_FIT_UNASKED:
        leads = merged.truth.first_share - 0.5
        weighted = merged.decision_weights * leads
        if weighted.sum() ** 2 < 4 * weighted @ leads:
            return False
    if not len(games.counted()):
        return False
    with quiet():
        model = BradleyTerry(tol=0.01).fit_task(games, progress=False)
    return model.results_.position_p_value < _SIGNIFICANT
