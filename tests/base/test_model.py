"""Prediction in every form, and models that users write."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pref_widgets import metrics
from pref_widgets.base import Model
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry, ConditionalLogit, MixedLogit, PlackettLuce
from tests.preferences import choice_task, choices, games, ranking_task, simulated_long

LONG = simulated_long()


class Cheapest(Model):
    def __init__(self, slope=1.0):
        self.slope = slope

    def fit(self, data):
        self.rows_ = len(data.chosen)

    def predict(self, data):
        return -self.slope * data.features["price"]


class CheaperOfTwo(Model):
    pairwise = True

    def fit(self, data):
        self.wins_ = data.first_wins

    def predict(self, data):
        return 1 / (1 + np.exp(data.features["price_alt1"] - data.features["price_alt2"]))


def test_a_users_model_runs_on_every_task_and_in_a_grid_search():
    for task in (choice_task(LONG), choice_task(LONG, chosen="liked"), ranking_task(LONG)):
        one, other = Cheapest().fit_task(task), CheaperOfTwo().fit_task(task)
        assert_allclose(one.predict_proba_rows(task), other.predict_proba_rows(task))
        assert metrics.accuracy(task.truth, other.predict_task(task)) > 0.65
    search = GridSearchCV(Cheapest(), {"slope": [0.1, 1, 10]}).fit_task(choice_task(LONG))
    assert search.best_params_ == {"slope": 1}


def test_a_user_can_replace_the_unpacker_and_the_packer():
    class First(Model):
        def task_unpacker(self, task):
            return task.truth.segments.positions()

        def fit(self, data):
            pass

        def predict(self, data):
            return data > 0

        def task_packer(self, predictions, task):
            return task.truth.with_levels(predictions.astype(int))

    task = choices(["AB", "CAB"], [["A", "B"], ["B"]])
    assert list(First().fit_task(task).predict_task(task).top_input_data) == ["A", "C"]


def test_outcomes_and_columns():
    task = games([("Car", "Bus", 1), ("Bus", "Tram", 0.5), ("Car", "Bus", 0)])
    model = BradleyTerry().fit_task(task)
    assert_allclose(model.predict_proba_task(task, "Car")["Car"], [0.5, 0, 0.5])
    assert list(model.predict_proba_task(task, column="b")) == ["b is preferred"]
    assert_allclose(model.predict_proba_task(task.take([1]), "Car")["Car"], [0])
    predicted = model.predict_task(task)
    assert_allclose(model.predict_proba_task(task, predicted)[predicted], 0.5)
    for options, message in (
        ({"outcome": "Cra"}, "mean 'Car'"),
        ({"column": "y"}, "'a', 'b'"),
        ({"aggregation_method": "lucy"}, "mean 'Luce'"),
    ):
        with pytest.raises(ValueError, match=message):
            model.predict_proba_task(task, **options)


@pytest.mark.parametrize(
    "model",
    [BradleyTerry(), CheaperOfTwo(), ConditionalLogit(), MixedLogit({"price": "normal"}, 8)],
)
@pytest.mark.parametrize("method", ["LUCE", "Independent_Transitive"])
def test_a_decision_with_one_alternative(model, method):
    table = LONG[LONG.chosen | (LONG.id > 0)]
    task = choice_task(table)
    model.fit_task(task)
    assert model.predict_proba_rows(task, method)[0] == pytest.approx(1)
    assert model.predict_task(task, method).top_input_data[0] == table.alt.iloc[0]


def test_subsets_are_predicted_by_a_cutoff():
    top_two = choice_task(LONG, chosen="liked")
    assert {
        len(row) for row in BradleyTerry().fit_task(top_two).predict_task(top_two).top_input_data
    } == {2}
    approved = choices(
        ["ABC", "ACD", "BCD", "ABD", "CD"] * 5, [["A", "B"], ["A"], ["B"], ["A", "B"], []] * 5
    )
    with pytest.warns(UserWarning, match="Unbeaten"):
        assert (
            metrics.accuracy(
                approved.truth, BradleyTerry().fit_task(approved).predict_task(approved)
            )
            == 1
        )


def test_which_models_suit_which_tasks():
    models = (BradleyTerry, ConditionalLogit, PlackettLuce)
    assert [model.suits(ranking_task(LONG)) for model in models] == [True, False, True]
    assert [model.suits(choice_task(LONG)) for model in models] == [True, True, False]


def test_a_table_is_not_a_task():
    with pytest.raises(TypeError, match="not DataFrame"):
        BradleyTerry().fit_task(pd.DataFrame())
