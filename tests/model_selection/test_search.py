import pickle

import numpy as np
import pytest
import sklearn.metrics
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pref_widgets import metrics
from pref_widgets.base import ClassificationReducer, Model
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry, PlackettLuce
from tests.preferences import (
    choice_task,
    game_task,
    random_games,
    ranking_task,
    simulated_games,
    simulated_long,
)

LONG = simulated_long(200)
TASKS = {
    "pairs": game_task(
        simulated_games(effect=-2, draws=0.1)[0].eval("w = a + 1"), True, weights="w"
    ),
    "choices": choice_task(LONG),
}


class Slope(Model):
    def __init__(self, slope=0):
        self.slope = slope

    def fit(self, data):
        self.decisions_ = len(set(data.decision))

    def predict(self, data):
        return self.slope * data.features.iloc[:, 0]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    "scoring",
    [
        None,
        "accuracy",
        "f1",
        "roc_auc",
        "neg_brier_score",
        "kendall_tau",
        metrics.accuracy,
        metrics.log_loss,
        metrics.false_negatives,
        metrics.top_k_accuracy,
        sklearn.metrics.f1_score,
        sklearn.metrics.log_loss,
        sklearn.metrics.zero_one_loss,
        sklearn.metrics.brier_score_loss,
        sklearn.metrics.make_scorer(sklearn.metrics.zero_one_loss, greater_is_better=False),
        sklearn.metrics.make_scorer(metrics.recall),
        lambda true, guess: np.mean(true != guess),
        lambda true, guess: 1 - metrics.accuracy(true, guess),
        lambda true, guess: sum(metrics.log_loss(true, guess, dp=6).values()),
    ],
)
def test_every_kind_of_scoring_picks_the_best(scoring, task):
    search = GridSearchCV(Slope(), {"slope": [1, -1, 2]}, scoring, cv=2).fit_task(TASKS[task])
    assert search.best_params_ == {"slope": -1}
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


def whole_people(classifier, rows, chosen):
    return float(set(np.unique(classifier.task.groups, return_counts=True)[1]) == {5})


def squared_error(y_true, y_proba):
    return np.mean((y_true - y_proba) ** 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("metric", "sign", "probabilities"),
    [
        (sklearn.metrics.d2_log_loss_score, 1, True),
        (sklearn.metrics.brier_score_loss, -1, True),
        (sklearn.metrics.average_precision_score, 1, True),
        (lambda true, guess: sklearn.metrics.log_loss(true, guess), -1, True),
        (lambda true, guess: sklearn.metrics.roc_auc_score(true, guess), 1, True),
        (squared_error, -1, True),
        (sklearn.metrics.matthews_corrcoef, 1, False),
        (sklearn.metrics.mean_squared_error, -1, False),
        (lambda true, guess: sklearn.metrics.f1_score(true, guess.astype(int)), 1, False),
        (lambda true, guess: (true * guess).sum() / guess.sum(), 1, False),
    ],
)
def test_a_metric_gets_probabilities_or_labels_as_it_needs(metric, sign, probabilities):
    task = TASKS["choices"]
    model = Slope(-1).fit_task(task)
    guess = model.predict_proba_rows(task) if probabilities else model.predict_task(task).chosen * 1
    whole = [(np.arange(len(task)),) * 2]
    search = GridSearchCV(Slope(), {"slope": [-1]}, metric, cv=whole).fit_task(task)
    assert search.best_score_ == pytest.approx(sign * metric(task.truth.chosen * 1, guess))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("cv", "whole"), [(KFold(3), False), (GroupKFold(3), True)])
def test_a_splitter_gets_the_groups_if_it_uses_them(cv, whole):
    task = choice_task(LONG.sample(frac=1, random_state=0), groups="person")
    search = GridSearchCV(Slope(), {"slope": [1]}, whole_people, cv=cv).fit_task(task)
    assert search.best_score_ == whole


def test_a_metric_with_no_direction_is_refused():
    with pytest.raises(ValueError, match="direction"):
        GridSearchCV(Slope(), {"slope": [1]}, lambda true, guess: 1).fit_task(TASKS["pairs"])
    with pytest.raises(ValueError, match="mean 'accuracy'"):
        GridSearchCV(Slope(), {"slope": [1]}, "acuracy").fit_task(TASKS["pairs"])


def test_scores_equal_a_loop_over_whole_decisions():
    task, expected = TASKS["choices"], []
    for train, test in KFold(5, shuffle=True, random_state=0).split(range(len(task))):
        held_out = task.take(test)
        chances = BradleyTerry(2).fit_task(task.take(train)).predict_proba_rows(held_out)
        expected.append(np.log(chances[held_out.truth.chosen]).mean())
    search = GridSearchCV(BradleyTerry(), {"alpha": [2]}).fit_task(task)
    assert_allclose([search.cv_results_[f"split{n}_test_score"][0] for n in range(5)], expected)


def test_groups_stay_in_one_fold():
    task = choice_task(LONG.sample(frac=1, random_state=0), groups="person")
    assert GridSearchCV(Slope(), {"slope": [1]}, whole_people, cv=3).fit_task(task).best_score_ == 1


def test_scikit_learns_arguments_pass_through():
    task, grids = (
        ranking_task(LONG),
        [{"alpha": [1e4]}, {"alpha": [1], "intercepts": [True, False]}],
    )
    search = GridSearchCV(PlackettLuce(), grids, refit=False, cv=StratifiedKFold(2))
    search = clone(search).fit_task(task)
    assert search.n_splits_ == 2
    assert search.inspect_results().iloc[0][["alpha", "intercepts"]].tolist() == [1, True]
    with pytest.raises(NotFittedError, match="refit=False"):
        search.predict_task(task)
    search.set_params(scoring=["accuracy", "neg_log_loss"], refit="neg_log_loss").fit_task(task)
    copy = pickle.loads(pickle.dumps(search))
    assert list(copy.rank_entities()) == list("ABCD")
    assert copy.params_.equals(search.best_estimator_.params_)
    with pytest.raises(TypeError, match="mean 'n_jobs'"):
        GridSearchCV(PlackettLuce(), grids, njobs=2)


def test_a_reducers_keys_are_given_bare():
    task, calls = TASKS["pairs"], []
    for classifier, key in (
        (LogisticRegression(), "C"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "logisticregression__C"),
    ):
        grid = {key: [1e-6, 1], "take_feature_diff_for_pairwise_comparison": [True]}
        search = GridSearchCV(ClassificationReducer(classifier), grid, cv=2)
        search.fit_task(task, progress=lambda *call: calls.append(call))
        assert search.best_params_[key] == search.best_estimator_.model.get_params()[key] == 1
    assert calls[:5] == [(done, 5) for done in range(1, 6)]


def test_a_table_sorted_by_outcome_gets_the_penalty_of_the_true_spread():
    rng = np.random.default_rng(0)
    table = random_games(rng, rng.normal(size=30), 600).sort_values("y")
    search = GridSearchCV(BradleyTerry(position_effect=True), {"alpha": [0.01, 0.5, 10, 100]})
    assert search.fit_task(game_task(table)).best_params_ == {"alpha": 0.5}
