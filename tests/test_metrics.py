import numpy as np
import pytest
import sklearn.metrics
from scipy.stats import kendalltau

from pref_widgets import metrics
from pref_widgets.data_processing import RankingPosetVec, SubsetPosetVec
from pref_widgets.random_utility import PlackettLuce
from pref_widgets.utils import nice_print_results
from tests.preferences import choices, games, ranking_task, simulated_long

PAIRS = SubsetPosetVec(list("AABB"), list("BBAA"))


def test_cells_are_pooled_whatever_the_order_of_the_offer():
    truth, wrong = choices(["CAB"], "A").subset_vec, SubsetPosetVec(["B"], [["A", "C"]])
    assert metrics.accuracy(truth, wrong) == pytest.approx(1 / 3)
    assert metrics.f1_score(truth, wrong) == 0


def test_vectors_must_describe_the_same_decisions():
    with pytest.raises(ValueError, match="4 and 1 decisions"):
        metrics.accuracy(PAIRS, SubsetPosetVec(["A"], ["B"]))
    with pytest.raises(ValueError, match="other alternatives in decisions 3"):
        metrics.accuracy(PAIRS, SubsetPosetVec(list("AABB"), list("BBAC")))


def test_the_t_test_clips_and_refuses_nan():
    first, second = {"A": [0, 0.8, 0.3, 0.1]}, {"A": [0.6, 0.7, 0.4, 0.2]}
    assert metrics.log_loss_compare_with_t_test(PAIRS, first, second, dp=3) == {"A": 0.398}
    assert metrics.log_loss_compare_with_t_test(PAIRS, first, first) == {"A": 1}
    with pytest.raises(ValueError, match="nan at 1"):
        metrics.log_loss_compare_with_t_test(PAIRS, {"A": [0, np.nan, 0, 0]}, second)


@pytest.mark.parametrize("options", [{}, {"sample_weight": [1, 2, 3]}, {"normalize": False}])
@pytest.mark.parametrize(
    ("truth", "key", "won"),
    [
        (choices(["ABC"] * 3, [["A", "B"], ["B"], ["A"]]).subset_vec, "B", [1, 1, 0]),
        (choices(["ABC"] * 3, "ABA").subset_vec, "C", [0, 0, 0]),
        (
            games([("A", "B", 1), ("B", "A", 1), ("A", "B", 0)]).subset_vec,
            "b is preferred",
            [0, 0, 1],
        ),
    ],
)
def test_log_loss_is_the_plain_formula(truth, key, won, options):
    chances = [0.2, 0.7, 0.4]
    expected = sklearn.metrics.log_loss(won, chances, labels=[0, 1], **options)
    assert metrics.log_loss(truth, {key: chances}, 12, **options) == {
        f"{key}_log_loss": pytest.approx(expected)
    }


def test_a_misspelt_key_is_an_error():
    with pytest.raises(ValueError, match="mean 'A'"):
        metrics.log_loss(PAIRS, {"a": [0.5] * 4})


def test_ranking_metrics_against_loops():
    table = simulated_long(60, 6)
    table["place"] = table.place.clip(upper=4)
    task = ranking_task(table)
    model = PlackettLuce().fit_task(task)
    predicted = model.predict_task(task)
    decisions = [rows for _, rows in table.assign(guess=predicted.levels).groupby("id")]
    tau = np.mean([kendalltau(rows.place, rows.guess).statistic for rows in decisions])
    assert metrics.kendall_tau(task.truth, predicted) == pytest.approx(tau)
    for k in (1, 2, 9):
        hits = np.mean([rows.guess[rows.place == 1].item() < k for rows in decisions])
        assert metrics.top_k_accuracy(task.truth, predicted, k) == pytest.approx(hits)
    losses = metrics.decision_log_losses(task.truth, model.predict_proba_rows(task))
    assert 3 * losses.sum() == pytest.approx(-model.log_likelihood_)


def test_predicted_ties_count_by_their_chance():
    truth, tied = RankingPosetVec([list("ABCD")]), SubsetPosetVec(["D"], [list("ABC")])
    assert [metrics.top_k_accuracy(truth, tied, k) for k in (1, 2, 4)] == pytest.approx(
        [0, 1 / 3, 1]
    )


def test_nice_print_results(capsys):
    nice_print_results({"Car": np.array([0.123, 0.5]), 10: 0.126})
    assert capsys.readouterr().out == "Car  [0.12 0.5 ]\n10   0.13\n"
