"""Starting from a part of the data saves steps, and never moves the estimate."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone

from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    NestedLogit,
    PlackettLuce,
    Thurstone,
)
from pref_widgets.random_utility.solver import warm_start
from tests.preferences import choice_task, game_task, ranking_task, simulated_games, simulated_long

LONG = simulated_long(2000)
GAMES = simulated_games(2000, effect=1, draws=0.1)[0]
# The part takes every seventeenth decision, and so never sees this feature or this entity.
RARE = LONG.assign(
    sale=(LONG.id % 17 == 3) & (LONG.price < 0),
    alt=LONG.alt.mask((LONG.id % 17 == 5) & (LONG.alt == "A"), "Z"),
)


@pytest.mark.parametrize(
    ("model", "task"),
    [
        (BradleyTerry(ties="davidson"), game_task(GAMES, features=True)),
        (Thurstone(alpha=3), game_task(GAMES, features=True)),
        (BradleyTerry(), choice_task(LONG, chosen="liked", groups="person")),
        (ConditionalLogit(), choice_task(RARE, ["price", "sale", "income"])),
        (ConditionalLogit(intercepts=False), choice_task(LONG)),
        (PlackettLuce(), ranking_task(LONG)),
        (NestedLogit({"n": ["A", "B"]}), choice_task(LONG)),
    ],
)
@pytest.mark.filterwarnings("ignore:Lambda is above")
def test_the_estimate_is_that_of_a_cold_start(model, task, monkeypatch):
    cold = clone(model).fit_task(task)
    monkeypatch.setattr(warm_start, "_FEWEST_DECISIONS", 1)
    monkeypatch.setattr(warm_start, "_DECISIONS_PER_PARAMETER", 1)
    warm = clone(model).fit_task(task)
    assert not warm.params_.equals(cold.params_), "Another start leaves other rounding."
    assert_frame_equal(warm.coefficients(), cold.coefficients(), atol=1e-4, rtol=0)
    assert_frame_equal(warm.leaderboard(), cold.leaderboard(), atol=1e-4, rtol=0)


def test_a_large_fit_takes_fewer_steps():
    task = choice_task(simulated_long(60_000))
    cold = ConditionalLogit(initial_params=np.zeros(4)).fit_task(task)
    assert ConditionalLogit().fit_task(task).n_iter_ < cold.n_iter_
