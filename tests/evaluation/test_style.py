import numpy as np
import pytest

from pref_widgets import evaluation
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import TaskError
from tests.preferences import arena_log, arena_task

STYLE = {"length": ["len_left", "len_right"]}


def wordy_log():
    """The weakest model writes twenty times as much, and length wins votes."""
    log, truth = arena_log(4000)
    weakest = truth[:, 0].argmin()
    for side in ("left", "right"):
        log[f"len_{side}"] *= np.where(log[side] == weakest, 20, 1)
    log["lead"] = (log["len_left"] - log["len_right"]) / (log["len_left"] + log["len_right"])
    noise = np.random.default_rng(1).logistic(size=len(log))
    return log.assign(won=1 * (noise < log["gap"] + 2 * log["lead"])), weakest


def test_control_recovers_the_effect_and_the_true_order():
    log, weakest = wordy_log()
    task = arena_task(log)
    styled = evaluation.with_style(task, STYLE)
    shares = styled.features.alternative["length"]
    np.testing.assert_allclose(shares[::2] - shares[1::2], log["lead"])
    term = BradleyTerry().fit_task(styled).coefficients().loc["length"]
    assert term["lower"] < 2 < term["upper"] and not task.features
    row = evaluation.style_control(BradleyTerry(), task, STYLE).set_index("entity").loc[weakest]
    assert row["rank"] == 10 and row["rise"] == row["plain_rank"] - 10 < -3


def test_a_paired_feature_is_replaced_and_two_empty_answers_are_alike():
    log = arena_log(50)[0]
    log.loc[0, ["len_left", "len_right"]] = 0
    paired = evaluation.with_style(arena_task(log, paired_features=STYLE), {"size": "length"})
    expected = evaluation.with_style(arena_task(log), STYLE).features.alternative["length"]
    assert paired.features.names == ["size"] and expected[:2].tolist() == [0.5, 0.5]
    np.testing.assert_allclose(paired.features.alternative["size"], expected)


@pytest.mark.parametrize(
    ("values", "message"),
    [([1, -1, 2], r"'len_right' is missing or negative in rows 1"), (["a", "b", "c"], "numbers")],
)
def test_bad_columns_are_named(values, message):
    with pytest.raises(TaskError, match=message):
        evaluation.with_style(arena_task(arena_log(3)[0].assign(len_right=values)), STYLE)
