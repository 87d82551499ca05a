import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from pref_widgets import metrics
from pref_widgets.base import ClassificationReducer
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask
from tests.preferences import game_task, simulated_games

GAMES = simulated_games(effect=1)[0]
PAY = pd.DataFrame({"team": range(6), "pay": np.arange(6.0), "unused": 1})


@pytest.mark.parametrize("flagged", ["a", "b"])
@pytest.mark.parametrize(
    ("differences", "columns"), [(False, ["pay_a", "pay_b"]), (True, ["pay_diff"])]
)
def test_the_classifier_sees_just_the_features_asked_for(differences, columns, flagged):
    link, given = {"team": ["a", "b"]}, LogisticRegression()
    task = PairwiseComparisonTask(GAMES, ["a", "b"], "y", flagged, PAY, link, None, ["pay", "x_a"])
    reducer = ClassificationReducer(given, differences).fit_task(task)
    table = GAMES.assign(pay_a=GAMES.a, pay_b=GAMES.b, pay_diff=GAMES.a - GAMES.b)[
        ["y", "x_a", *columns]
    ]
    pd.testing.assert_frame_equal(reducer.model_input, table, check_dtype=False)
    assert not hasattr(given, "coef_")
    expected = reducer.model.predict_proba(table.drop(columns="y"))[:, 1]
    assert_allclose(
        reducer.predict_proba_task(task, column=flagged)[f"{flagged} is preferred"], expected
    )


def test_with_no_features_a_winner_column_and_draws_it_is_bradley_terry():
    won = GAMES.y == 1
    table = pd.DataFrame({"w": GAMES.a.where(won, GAMES.b), "l": GAMES.b.where(won, GAMES.a)})
    drawn = game_task(simulated_games(draws=0.3)[0])
    for task in (PairwiseComparisonTask(table, ["w", "l"], "w"), drawn):
        reducer = ClassificationReducer(LogisticRegression(C=1e6, fit_intercept=False, tol=1e-8))
        expected = BradleyTerry().fit_task(task).predict_proba_rows(task)
        assert_allclose(reducer.fit_task(task).predict_proba_rows(task), expected, atol=1e-4)


@pytest.mark.parametrize(
    "classifier",
    [
        LogisticRegression(tol=1e-9),
        make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9)),
        KNeighborsClassifier(),
    ],
)
def test_a_weight_of_two_is_a_repeated_row(classifier):
    counts = 1 + (GAMES.x_a > 0)
    tasks = (
        game_task(GAMES.assign(w=counts), True, weights="w"),
        game_task(GAMES.loc[GAMES.index.repeat(counts)], True),
    )
    chances = [
        ClassificationReducer(classifier).fit_task(task).predict_proba_rows(tasks[0])
        for task in tasks
    ]
    assert_allclose(*chances, atol=1e-5)


def test_a_classifier_with_no_probabilities_still_picks_winners():
    task = game_task(GAMES, True)
    reducer = ClassificationReducer(LinearSVC()).fit_task(task)
    assert metrics.accuracy(task.truth, reducer.predict_task(task)) > 0.65
    with pytest.raises(ValueError, match="LinearSVC gives no probabilities"):
        reducer.predict_proba_task(task)
