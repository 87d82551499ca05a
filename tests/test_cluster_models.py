import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import ChoiceTask, PairwiseComparisonTask, TaskError
from tests.cluster import cluster  # noqa: F401
from tests.preferences import game_task, simulated_games

pytestmark = pytest.mark.usefixtures("cluster")

GAMES = simulated_games(5000, 8, effect=1, draws=0.1)[0].assign(
    g=np.arange(5000) % 7, w=np.arange(5000) % 3
)


def spread_out(table):
    import dask.dataframe

    return dask.dataframe.from_pandas(table, npartitions=4)


@pytest.mark.parametrize(
    "options", [{}, {"weights": "w", "groups": "g"}, {"weights": "part"}, {"time": "g"}]
)
def test_a_dask_frame_is_reduced_to_counts(options):
    table = GAMES.assign(
        a=GAMES.a.map("team {}".format),
        b=GAMES.b.map("team {}".format),
        other=0.5,
        part=GAMES.w + 0.5,
    )
    for build in (
        lambda frame: game_task(frame, **options),
        lambda frame: PairwiseComparisonTask.from_scores(
            frame, ["a", "b"], ["y", "other"], **options
        ),
    ):
        counted = build(spread_out(table))
        assert len(counted.primary_table) <= 8 * 7 * 3 * (7 if options else 1)
        boards = [BradleyTerry().fit_task(task).leaderboard() for task in (counted, build(table))]
        pd.testing.assert_frame_equal(*boards)


def test_what_counts_cannot_hold_is_refused():
    with pytest.raises(TaskError, match=r"'x_a'.*features_to_use=None"):
        game_task(spread_out(GAMES), features_to_use="all")
    with pytest.raises(TaskError, match="Only a pairwise task"):
        ChoiceTask(spread_out(GAMES), ["a", "b"], "a")
    for bad in (-1, np.nan):
        with pytest.raises(TaskError, match="'w'"):
            game_task(spread_out(GAMES.assign(w=GAMES.w.mask(GAMES.index == 9, bad))), weights="w")
    with pytest.raises(TaskError, match=r"'a'.*no value"):
        game_task(spread_out(GAMES.assign(a=GAMES.a.mask(GAMES.index == 9))))


def test_grid_search_and_the_bootstrap_give_identical_results(cluster):  # noqa: F811
    task = game_task(GAMES, True)

    def work(progress=None):
        search = GridSearchCV(BradleyTerry(), {"alpha": [1, 10]}, cv=3).fit_task(task)
        return search.cv_results_["mean_test_score"], search.leaderboard(
            bootstrap=300, progress=progress
        )

    def stop_a_worker(done, _):
        if done == 25:
            cluster.restart_workers(list(cluster.nthreads())[:1])

    scores, board = work()
    with joblib.parallel_config("dask", n_jobs=-1):
        before = sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())
        results = [work()]
        assert (
            sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values()) > before
        )
        results.append(work(stop_a_worker))
    for spread_scores, spread_board in results:
        assert_array_equal(spread_scores, scores)
        pd.testing.assert_frame_equal(spread_board, board, check_exact=True)
