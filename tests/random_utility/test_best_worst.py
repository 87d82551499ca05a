import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp

from pref_widgets.catalogue import usual_model
from pref_widgets.random_utility import ConditionalLogit, MaxDiff
from pref_widgets.task import RankingTask
from tests.preferences import choice_task, coverage, simulated_long

TRUE = np.linspace(-1.5, 1.5, 12)


def survey(rng, n_questions, size=4):
    items = rng.random((n_questions, 12)).argsort(axis=1)[:, :size]
    best = (TRUE[items] + rng.gumbel(size=items.shape)).argmax(axis=1)[:, None] == np.arange(size)
    dislike = np.where(best, -np.inf, rng.gumbel(size=items.shape) - TRUE[items])
    worst = dislike.argmax(axis=1)[:, None] == np.arange(size)
    question = np.arange(n_questions).repeat(size)
    table = {"question": question, "item": items, "best": best, "worst": worst}
    return pd.DataFrame({name: values.ravel() for name, values in table.items()})


def as_task(table):
    roles = {"decision": "question", "alternative": "item", "best": "best", "worst": "worst"}
    return RankingTask.from_best_worst(table, **roles)


@pytest.mark.parametrize("size", [2, 3, 5])
def test_the_likelihood_is_the_best_then_the_worst_of_the_rest(size):
    table = survey(np.random.default_rng(0), 150, size)
    model = MaxDiff().fit_task(as_task(table))
    table["utility"] = model.params_.learned_strength.to_numpy()[table["item"]]
    expected = 0
    for _, rows in table.groupby("question"):
        expected += rows.utility[rows.best].item() - logsumexp(rows.utility)
        expected += -rows.utility[rows.worst].item() - logsumexp(-rows.utility[~rows.best])
    assert model.log_likelihood_ == pytest.approx(expected)


def test_intervals_cover_the_truth():
    rng = np.random.default_rng(0)
    tasks = [as_task(survey(rng, 400)) for _ in range(40)]
    assert isinstance(usual_model(tasks[0]), MaxDiff)
    assert 0.93 <= np.mean([coverage(MaxDiff().fit_task(task), TRUE) for task in tasks]) <= 0.97


def test_with_no_worst_it_is_conditional_logit():
    task = choice_task(simulated_long())
    ours, plain = (model().fit_task(task).coefficients() for model in (MaxDiff, ConditionalLogit))
    pd.testing.assert_frame_equal(ours, plain, atol=1e-6)
