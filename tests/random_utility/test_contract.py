"""What every model promises, on every kind of task."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression

from pref_widgets import _progress, metrics
from pref_widgets.base import ClassificationReducer
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    MixedLogit,
    NestedLogit,
    PlackettLuce,
    Thurstone,
)
from pref_widgets.task import DataWarning, PairwiseComparisonTask
from tests.preferences import choice_task, ranking_task, simulated_long

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:.*(Lambda is above|no maximum in 'tie'):pref_widgets.task.DataWarning"
)

LONG = simulated_long(300, spread=1.5)
UTILITY_MODELS = {
    "bradley-terry": BradleyTerry(),
    "bfgs": BradleyTerry(method="BFGS"),
    "davidson": BradleyTerry(ties="davidson"),
    "thurstone": Thurstone(),
    "conditional": ConditionalLogit(),
    "plackett-luce": PlackettLuce(),
    "nested": NestedLogit({"near": ["A", "B"]}),
    "mixed": MixedLogit({"quality": "normal"}, draws=32),
}
MODELS = {**UTILITY_MODELS, "reducer": ClassificationReducer(LogisticRegression(tol=1e-9))}


def pair_task(table, **options):
    sides = table.groupby("id").sample(2, random_state=0)
    a, b = (sides.iloc[side::2].reset_index(drop=True) for side in (0, 1))
    gap = a.utility - b.utility
    rows = a.join(b.add_suffix("_b")).assign(y=np.where(gap.abs() < 0.2, 0.5, gap > 0))
    features = {name: [name, f"{name}_b"] for name in ("price", "quality")}
    return PairwiseComparisonTask(
        rows,
        ["alt", "alt_b"],
        "y",
        "alt",
        features_to_use=None,
        paired_features=features,
        **options,
    )


TASKS = {
    "pairwise": pair_task,
    "choice": choice_task,
    "subset": lambda table, **options: choice_task(table, chosen="liked", **options),
    "ranking": ranking_task,
}


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


@pytest.fixture(params=UTILITY_MODELS)
def utility_model(request):
    return clone(UTILITY_MODELS[request.param])


@pytest.mark.parametrize("kind", TASKS)
def test_runs_on_every_task_and_predicts_every_other(model, kind):
    task = TASKS[kind](LONG)
    assert task.kind == kind
    assert model.fit_task(task, progress=False) is model
    assert metrics.kendall_tau(task.truth, model.predict_ranking_task(task)) > 0.25
    for other in (make(LONG) for make in TASKS.values()):
        chances = model.predict_proba_rows(other)
        assert ((chances >= 0) & (chances <= 1)).all()
        assert metrics.accuracy(other.truth, model.predict_task(other)) > 0.5
        assert model.predict_choice_task(other).shape == (len(other),)


def test_probabilities_of_single_choices_sum_to_one(model):
    task = choice_task(LONG)
    model.fit_task(task)
    for method in ("Luce", "independent transitive"):
        assert_allclose(sum(model.predict_proba_task(task, aggregation_method=method).values()), 1)
    assert model.predict_shares(task).sum() == pytest.approx(1)
    cheap = model.what_if(["B", "A"], {"price": {"A": -5}})
    assert list(cheap.index) == ["B", "A"] and cheap["A"] > 0.7


def test_follows_scikit_learn(model):
    task, before = choice_task(LONG), repr(model)
    with pytest.raises(NotFittedError):
        model.predict_task(task)
    chances = model.fit_task(task).predict_proba_rows(task)
    assert repr(model) == before
    with pytest.raises(NotFittedError):
        clone(model).predict_proba_task(task)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba_rows(task), chances)
    model.fit_task(TASKS["subset"](simulated_long(200, 5, seed=1)))
    assert_array_equal(model.fit_task(task).predict_proba_rows(task), chances)
    assert model.predict_task(task).chosen.sum() == len(task)


def test_changes_neither_the_table_nor_itself_nor_global_random_state(model):
    table, states = LONG.copy(), (random.getstate(), np.random.get_state())  # noqa: NPY002
    task = choice_task(table)
    saved = pickle.dumps(model.fit_task(task))
    model.predict_task(task)
    model.predict_proba_task(task, aggregation_method="independent transitive")
    assert pickle.dumps(model) == saved
    assert b"utility" not in saved.replace(b"random_utility", b"")
    pd.testing.assert_frame_equal(table, LONG)
    assert pickle.dumps(states) == pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


def test_an_unseen_entity_warns_once(utility_model):
    utility_model.fit_task(choice_task(LONG))
    task = choice_task(LONG.replace({"alt": {"D": "new"}}))
    for route in ("predict_task", "predict_choice_task", "predict_proba_task"):
        with pytest.warns(DataWarning, match="'new'") as caught:
            getattr(utility_model, route)(task)
        assert len(caught) == 1


def results(model, task, unit=1):
    model = clone(model).fit_task(task)
    terms = model.coefficients()[["estimate", "std_error"]]
    terms.loc["price"] *= unit
    return np.concatenate([terms, model.leaderboard()[["strength", "std_error"]]])


def test_ignores_row_order_feature_units_and_how_repeats_are_written(utility_model):
    expected = results(utility_model, choice_task(LONG))
    shuffled = choice_task(LONG.sample(frac=1, random_state=0))
    assert_allclose(results(utility_model, shuffled), expected, atol=1e-4)
    in_cents = choice_task(LONG.assign(price=LONG.price * 1e8 + 1e9))
    assert_allclose(results(utility_model, in_cents, 1e8), expected, atol=1e-4)
    repeated = pd.concat([LONG, LONG.query("id < 100").eval("id = id + 1000")])
    weighted = choice_task(LONG.assign(w=1 + (LONG.id < 100)), weights="w")
    assert_allclose(
        results(utility_model, weighted), results(utility_model, choice_task(repeated)), atol=1e-4
    )


def test_reports(utility_model):
    model = utility_model.fit_task(
        choice_task(LONG, ["price", "quality", "income"], groups="person")
    )
    assert model.converged_
    assert {"price", "income:B", "income:D"} < set(model.coefficients().index)
    for errors in (None, "classical", "robust"):
        board = model.leaderboard(errors=errors)
        assert ((board.lower < board.strength) & (board.strength < board.upper)).all()
    assert (
        list(board.entity) == list(model.rank_entities(ascending=False)) == list(model.win_matrix())
    )
    resampled = model.leaderboard(bootstrap=30)
    assert_array_equal(resampled.strength, board.strength)
    assert_allclose(resampled.std_error, model.leaderboard().std_error, rtol=0.5)
    assert "price" in str(model.summary()) and "<table" in model.summary()._repr_html_()


def test_grid_search(utility_model):
    search = GridSearchCV(utility_model, {"alpha": [1e3, 0.5]}, cv=2).fit_task(choice_task(LONG))
    assert search.best_params_ == {"alpha": 0.5}
    assert search.leaderboard().equals(search.best_estimator_.leaderboard())


def test_progress_ends_at_its_total_and_can_cancel(utility_model):
    calls = []
    utility_model.fit_task(choice_task(LONG), progress=lambda *call: calls.append(call))
    assert calls == sorted(calls) and calls[-1] == (100, 100)
    with pytest.raises(ZeroDivisionError):
        utility_model.fit_task(choice_task(LONG), progress=lambda *_: 1 / 0)
    with pytest.raises(NotFittedError):
        utility_model.leaderboard()


@pytest.mark.parametrize(
    ("delay", "progress", "shown"),
    [(60, None, False), (0, None, True), (60, True, True), (0, False, False)],
)
def test_a_long_fit_shows_a_bar(delay, progress, shown, monkeypatch, capsys):
    monkeypatch.setattr(_progress, "SECONDS_BEFORE_SHOWING", delay)
    ConditionalLogit().fit_task(choice_task(LONG), progress)
    assert ("ConditionalLogit:" in capsys.readouterr().err) == shown
