import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pref_widgets import evaluation
from pref_widgets.random_utility import BradleyTerry
from tests.preferences import arena_log, arena_task

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")


def fit(log):
    return BradleyTerry(position_effect=False).fit_task(arena_task(log))


def sides(pairs):
    return pairs[["first", "second"]].to_numpy()


def test_the_first_pair_is_the_one_that_a_plain_search_finds():
    model = fit(arena_log(300, 8)[0])
    covariance = model.covariance("classical").to_numpy()
    first, second = np.triu_indices(8, 1)
    contrasts = np.eye(8)[first] - np.eye(8)[second]
    gaps = contrasts @ model.params_["learned_strength"]
    shared = contrasts @ covariance @ contrasts.T
    variances = np.diag(shared)
    openness = np.exp(-(gaps**2) / (2 * variances)) / (2 * np.pi * variances)
    chance = expit(gaps / np.sqrt(1 + np.pi * variances / 8))
    gains = openness @ shared**2 / (variances + 1 / (chance * (1 - chance)))
    found = evaluation.next_pairs(model, 1)
    assert set(sides(found)[0]) == {first[gains.argmax()], second[gains.argmax()]}
    assert found["gain"][0] == pytest.approx(gains.max())


@pytest.mark.parametrize("models", [20, 150])
def test_pairs_are_close_varied_and_in_order_of_gain_and_top_narrows_them(models):
    model = fit(arena_log(60 * models, models)[0])
    ranks = model.leaderboard().set_index("entity")["rank"]
    pairs = evaluation.next_pairs(model, models)
    assert len(pairs) == models and pairs["gain"].is_monotonic_decreasing
    places = ranks.sort_index().to_numpy()[sides(pairs)]
    assert np.abs(np.diff(places)).min() > 0 and np.abs(np.diff(places)).mean() < models / 4
    assert len(np.unique(places)) > models / 3 and 0.2 < (np.diff(places) > 0).mean() < 0.8
    for_top = ranks.sort_index().to_numpy()[sides(evaluation.next_pairs(model, 10, top=3))]
    assert np.median(for_top) <= 8 and for_top.min(axis=1).max() <= 12


@pytest.mark.parametrize("groups", [2, 30])
def test_separate_groups_are_linked_first(groups):
    log = arena_log(120, 4)[0]
    log = pd.concat([log + 10 * n * log.columns.isin(["left", "right"]) for n in range(groups)])
    pairs = evaluation.next_pairs(fit(log), groups + 3).head(groups - 1)
    linked = pairs.rename(columns={"first": "left", "second": "right"}).assign(won=0.5)
    assert fit(pd.concat([log, linked])).leaderboard()["component"].nunique() == 1


def test_newcomers_come_first():
    log = arena_log(4000, 20)[0]
    model = fit(pd.concat([log, pd.DataFrame({"left": [99], "right": [3], "won": [1]})]))
    assert (sides(evaluation.next_pairs(model, 5)) == 99).any(axis=1).all()
    pairs = sides(evaluation.next_pairs(fit(log), 4, newcomers=["new", 3]))
    assert (pairs == "new").any(axis=1).all()


def test_bad_arguments():
    model = fit(arena_log(100, 4)[0])
    assert evaluation.next_pairs(model, 0).columns.tolist() == ["first", "second", "gain"]
    for options in ({"n": -1}, {"n": 2.5}, {"n": 3, "top": 0}):
        with pytest.raises(ValueError, match="whole number"):
            evaluation.next_pairs(model, **options)
    with pytest.raises(ValueError, match="not fitted"):
        evaluation.next_pairs(BradleyTerry(), 3)
