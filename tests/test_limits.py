"""The manual's limits, in a process with too little memory for a dense 10,000 x 10,000 matrix."""

import multiprocessing
import os
import re
import signal
import sys
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from pref_widgets import PPSExplorer, TaskBuilder, pps
from pref_widgets.base import ClassificationReducer
from pref_widgets.random_utility import BradleyTerry, ConditionalLogit, MixedLogit, NestedLogit
from pref_widgets.task import ChoiceTask, DataWarning, PairwiseComparisonTask, RankingTask
from tests.widgets.support import call, screen, state_json

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA binds only on Linux")

MANY = 10_000
SIDES = ["winner", "loser"]
SPARE_BYTES = 600 * 2**20


def cap_memory():
    import resource

    warnings.simplefilter("ignore", DataWarning)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Arrow and BLAS reserve address space on first use, in amounts that depend on the machine.
    pd.Series(["a"], dtype="str").unique()
    np.linalg.inv(np.eye(500))
    held = 1024 * int(Path("/proc/self/status").read_text().partition("VmData:")[2].split()[0])
    resource.setrlimit(resource.RLIMIT_DATA, (held + SPARE_BYTES, held + SPARE_BYTES))


@pytest.fixture(scope="module")
def capped():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), cap_memory) as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


@cache
def games():
    random = np.random.default_rng(0)
    first = np.arange(20 * MANY) % MANY
    second = (first + random.integers(1, MANY, len(first))) % MANY
    x = random.normal(size=len(first))
    return pd.DataFrame({"winner": first, "loser": second, "x": x})


def game_task(features=None, **columns):
    table = games().assign(**columns)
    return PairwiseComparisonTask(table, SIDES, "winner", features_to_use=features)


@cache
def model():
    return BradleyTerry().fit_task(game_task())


def three_full_rankings():
    return RankingTask(pd.DataFrame({"order": [list(range(MANY))] * 3}), "order")


def one_long_panel():
    trip, mode = np.divmod(np.arange(2_000), 2)
    price = np.random.default_rng(0).normal(size=len(trip))
    table = pd.DataFrame({"trip": trip, "mode": mode, "chosen": trip % 2 == mode, "price": price})
    return ChoiceTask.from_long(
        table.assign(who=0), "trip", "mode", "chosen", "price", groups="who"
    )


def many_categories():
    columns = {name: pd.Categorical(np.arange(20 * MANY) % 1_000) for name in "abc"}
    return game_task(list(columns), **columns)


def wide_table(n_columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(20, n_columns)))


# By the limit and the advice that each message must give.
TOO_MUCH = {
    "5,000 entities.*entities=": lambda: model().win_matrix(),
    "500,000,000 cells. Name fewer": lambda: model().predict_proba_task(game_task()),
    "500,000,000 cells. Use fewer": lambda: BradleyTerry().fit_task(many_categories()),
    "10,000 columns.*Use fewer": lambda: ClassificationReducer(LogisticRegression()).fit_task(
        game_task()
    ),
    "100,000,000.*need no pairs": lambda: BradleyTerry().fit_task(three_full_rankings()),
    "100,000,000.*PlackettLuce fits": lambda: NestedLogit({"n": [0, 1]}, intercepts=False).fit_task(
        three_full_rankings()
    ),
    "takes up to 100 games": lambda: BradleyTerry(method="EP").fit_task(game_task()),
    "1,000 parameters.*intercepts=False": lambda: NestedLogit({"n": [0, 1]}).fit_task(game_task()),
    "2,000 terms. Leave it out": lambda: ConditionalLogit(per_alternative="x").fit_task(
        PairwiseComparisonTask(
            games().eval("y = -x"), SIDES, "winner", paired_features={"x": ["x", "y"]}
        )
    ),
    "100,000,000 cells. Groups should": lambda: MixedLogit({"price": "normal"}, 200_000).fit_task(
        one_long_panel()
    ),
    "too many for a category.*up to 1,000": lambda: game_task(
        "c", c=games().winner.astype("category")
    ),
    "25,000,000 pairs. Choose some": lambda: pps.matrix(wide_table(5_001)),
    "cross_validation should be a whole number from 2 to 1,000": lambda: pps.score(
        games(), "x", "winner", cross_validation=1_001
    ),
}


def refusal(message):
    try:
        TOO_MUCH[message]()
    except ValueError as error:
        return str(error)
    return "Nothing was refused."


def dense_matrix():
    np.ones((MANY, MANY))


def test_the_cap_forbids_a_dense_matrix(capped):
    with pytest.raises(MemoryError):
        capped(dense_matrix)


@pytest.mark.parametrize("message", TOO_MUCH)
def test_input_past_a_limit_is_refused_with_advice(capped, message):
    assert re.search(message, capped(refusal, message))


def explore_many_columns():
    explorer = PPSExplorer(wide_table(2_000))
    n_scores = len(explorer.scores)
    explorer.target = None
    return n_scores, explorer.error


def test_a_table_too_wide_for_a_heatmap_has_a_target_view(capped):
    n_scores, error = capped(explore_many_columns)
    assert n_scores == 1_999
    assert "up to 500 columns" in error and "Choose a target" in error


def explore_many_categories():
    labels = pd.Series(np.arange(5 * MANY) % MANY).astype(str)
    explorer = PPSExplorer(pd.DataFrame({"x": "x" + labels, "y": "y" + labels}), sample=None)
    explorer.set_state({"selected": ["x", "y"]})
    assert not explorer.error and explorer.findings
    return explorer.scores.ppscore.min(), len(state_json(explorer))


def test_ten_thousand_categories_on_both_sides_fit_in_the_explorer(capped):
    score, sent = capped(explore_many_categories)
    assert score > 0.9 and sent < 200_000


def view_many_entities():
    viewer = TaskBuilder(games()).fit()
    viewer.selected = 7
    csv = call(viewer, "csv")["result"]
    for view in ("head_to_head", "what_if", "evaluation"):
        viewer.set_state({"view": view})
        assert not viewer.error and screen(viewer).page["view"] == view
    return viewer.leaderboard, csv


def test_ten_thousand_entities_fit_in_a_leaderboard_and_its_viewer(capped):
    leaderboard, csv = capped(view_many_entities)
    assert len(leaderboard) == MANY == len(csv.splitlines()) - 1
    assert (leaderboard.std_error > 0).all()


def interrupt_a_bootstrap():
    """Uninterrupted, it would take many minutes."""
    fitted = model()
    before = fitted.leaderboard()
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        fitted.leaderboard(bootstrap=2_000)
    seconds = time.monotonic() - start
    pd.testing.assert_frame_equal(fitted.leaderboard(), before)
    return seconds


def test_an_interrupt_stops_the_bootstrap_and_leaves_the_model_usable(capped):
    assert capped(interrupt_a_bootstrap) < 10
