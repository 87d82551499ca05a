import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from pref_widgets.random_utility import BradleyTerry, ConditionalLogit, MixedLogit
from tests.preferences import arena_log, arena_task, choice_task, simulated_long

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")


def sliced(log, **options):
    return BradleyTerry().fit_task(arena_task(log, slices="category", **options))


def column(model, name="strength", **options):
    return model.leaderboard(**options).set_index("entity")[name].sort_index().to_numpy()


def test_the_mode_and_its_errors_are_those_of_the_plain_hierarchical_model():
    log = arena_log(1500, 6, departure=0.5)[0]
    model = sliced(log)
    cells = np.eye(18)[3 * log["left"] + log["category"]]
    cells -= np.eye(18)[3 * log["right"] + log["category"]]
    precision = np.kron(np.eye(6), np.eye(3) - 1 / 3) / model.slice_spread_**2 + 1e-6 * np.eye(18)

    def loss(x):
        return np.logaddexp(0, cells @ x).sum() - log["won"] @ cells @ x + x @ precision @ x / 2

    mode = minimize(loss, np.zeros(18)).x
    chance = 1 / (1 + np.exp(-cells @ mode))
    covariance = np.linalg.inv((cells.T * chance * (1 - chance)) @ cells + precision)
    for number in range(3):
        centring = (np.eye(6) - 1 / 6) @ np.eye(18)[number::3]
        errors = np.sqrt(np.diag(centring @ covariance @ centring.T))
        np.testing.assert_allclose(column(model, slice=number), centring @ mode, atol=2e-3)
        np.testing.assert_allclose(column(model, "std_error", slice=number), errors, rtol=0.03)


@pytest.mark.parametrize(("departure", "most"), [(0, 1.05), (0.3, 0.95), (1.5, 1.05)])
def test_shrinkage_is_as_good_as_the_better_of_pooling_and_separating(departure, most):
    squares, covered = np.zeros(3), []
    for seed in range(4):
        log, truth = arena_log(3000, 20, slices=5, seed=seed, departure=departure)
        model = sliced(log)
        for number, true in enumerate(truth.T):
            alone = BradleyTerry().fit_task(arena_task(log[log["category"] == number]))
            table = model.leaderboard(slice=number).sort_values("entity")
            fits = np.array([table["strength"], column(model), column(alone)])
            squares += ((fits - true) ** 2).sum(axis=1)
            covered += [*((table["lower"] < true) & (true < table["upper"]))]
    assert np.sqrt(squares[0] / squares[1:].min()) < most
    assert 0.9 < np.mean(covered) < 0.995


def test_differences_between_prompts_are_not_taken_for_differences_between_slices():
    log = arena_log(20_000, prompt_noise=0.6)[0]
    assert sliced(log).slice_differences()["differs"].any()
    clustered = sliced(log, groups="prompt")
    assert not clustered.slice_differences()["differs"].any()
    assert clustered.slice_spread_ < 0.12


@pytest.mark.parametrize("games", [6000, 200_000])
def test_the_one_entity_that_differs_is_found_and_drags_no_other_along(games):
    log = arena_log(games)[0]
    lift = 1.5 * (log["category"] == 1) * (1 * (log["left"] == 4) - (log["right"] == 4))
    log["won"] = 1 * (np.random.default_rng(1).logistic(size=len(log)) < log["gap"] + lift)
    model = sliced(log)
    table = model.slice_differences()
    found = table[table["differs"]]
    assert set(found["entity"]) == {4} and found.set_index("slice")["departure"].idxmax() == 1
    own = table[table["slice"] == 1].sort_values("entity")
    np.testing.assert_allclose(own["strength"], column(model, slice=1), atol=1e-9)
    assert own["rank"].tolist() == column(model, "rank", slice=1).tolist()


def test_predictions_use_the_slice_and_fall_back_on_the_overall_strengths():
    log = arena_log(departure=1)[0]
    model = pickle.loads(pickle.dumps(sliced(log)))
    np.testing.assert_allclose(column(model), column(BradleyTerry().fit_task(arena_task(log))))
    later = pd.DataFrame({"left": 0, "right": 1, "won": [1, 0, 1], "category": [2, 0, 7]})
    chances = model.predict_proba_rows(arena_task(later, slices="category"))[::2]
    expected = [model.difference(0, 1, slice=one)["win_probability"] for one in (2, 0, None)]
    np.testing.assert_allclose(chances, expected)


def test_an_entity_that_a_slice_lacks_keeps_its_overall_strength_with_a_wider_interval():
    log = arena_log(departure=0.4)[0]
    log = log[(log["category"] != 0) | ((log["left"] != 3) & (log["right"] != 3))]
    model = sliced(log)
    assert column(model, "comparisons", slice=0)[3] == 0
    assert column(model, slice=0)[3] == pytest.approx(column(model)[3], abs=0.15)
    assert column(model, "std_error", slice=0)[3] > 0.9 * model.slice_spread_


def test_choices_have_slices_and_other_models_say_that_they_have_none():
    long = simulated_long(150).assign(rich=lambda rows: rows["income"] > 0)
    task = choice_task(long, ["price"], slices="rich", groups="person")
    assert ConditionalLogit().fit_task(task).leaderboard(slice=False)["std_error"].notna().all()
    mixed = MixedLogit({"price": "normal"}, draws=16).fit_task(task)
    assert mixed.slices_ is None and any("by slice" in note for note in mixed.notes_)


def test_bad_requests():
    log = arena_log(600)[0]
    with pytest.raises(ValueError, match="slices="):
        BradleyTerry().fit_task(arena_task(log)).leaderboard(slice=1)
    with pytest.raises(ValueError, match="no slice 9"):
        sliced(log).leaderboard(slice=9)
    with pytest.raises(ValueError, match="bootstrap"):
        sliced(log).leaderboard(slice=0, bootstrap=10)
    with pytest.raises(ValueError, match="up to 200 slices"):
        sliced(log.assign(category=np.arange(600) // 2))
