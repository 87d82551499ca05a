import numpy as np
import pandas as pd
import pytest

from pref_widgets import evaluation
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask, TaskError
from tests.preferences import arena_log, arena_task, ranking_task, simulated_long


def spoilt(seed=0):
    """Judge 0 guesses, 1 always picks the left, and 2 picks against its opinion."""
    log = arena_log(4000, 15, 20, seed=seed)[0]
    coin = np.random.default_rng(seed + 100).integers(2, size=len(log))
    judged = [log["judge"] == judge for judge in range(3)]
    return log.assign(won=np.select(judged, [coin, 1, 1 - log["won"]], log["won"]))


@pytest.mark.parametrize("seed", range(3))
def test_guessers_and_side_pickers_are_flagged_and_honest_judges_are_not(seed):
    table = evaluation.judges(arena_task(spoilt(seed)), "judge").set_index("judge")
    reasons = table.loc[table["flagged"], "reason"].to_dict()
    assert reasons == {0: "near guessing", 1: "favours left", 2: "contrary"}
    honest = table[~table["flagged"]]
    assert honest["reliability"].mean() == pytest.approx(1, abs=0.08)
    assert ((honest["reliability_lower"] < 1) & (honest["reliability_upper"] > 1)).sum() >= 14
    assert table["decisions"].sum() == 4000
    assert table.loc[2, "agreement_upper"] < 0.5 < honest["agreement_lower"].min()


def test_what_all_judges_share_and_frequent_draws_flag_nobody():
    log, rng = arena_log(6000)[0], np.random.default_rng(1)
    log["won"] = 1.0 * (rng.logistic(size=len(log)) < log["gap"] + 0.9)
    log.loc[(log["judge"] == 0) & (rng.random(len(log)) < 0.7), "won"] = 0.5
    table = evaluation.judges(arena_task(log), "judge")
    assert not table["flagged"].any()
    np.testing.assert_allclose(table["position_bias"], 0.9, atol=0.3)


def test_with_no_shared_opinion_there_is_no_reliability():
    log = arena_log(1000)[0].assign(won=np.random.default_rng(1).integers(2, size=1000))
    table = evaluation.judges(arena_task(log), "judge")
    assert table["reliability"].isna().all() and not table["flagged"].any()


def test_judges_come_from_a_column_from_groups_or_from_labels():
    log = spoilt()[:1200]
    task = arena_task(log, groups=["prompt", "judge"])
    expected = evaluation.judges(task, "judge")
    trained = BradleyTerry(position_effect=False).fit_task(task).task_
    for other, by in [(trained, "judge"), (task, log["judge"].to_numpy())]:
        pd.testing.assert_frame_equal(evaluation.judges(other, by), expected)
    blanks = arena_task(log.assign(judge=log["judge"].where(log["judge"] > 9)))
    assert sorted(evaluation.judges(blanks, "judge")["judge"]) == list(range(10, 20))
    assert len(evaluation.without_judges(blanks, "judge", [10])) == (log["judge"] != 10).sum()
    for call, message in [
        (lambda: evaluation.judges(task, "juge"), "Did you mean 'judge'"),
        (lambda: evaluation.judges(trained, "category"), "keeps none"),
        (lambda: evaluation.judges(task, np.zeros(1200)), "two judges or more"),
        (lambda: evaluation.without_judges(task, "judge", [77]), "no judge 77"),
        (lambda: evaluation.without_judges(task, "judge", list(range(20))), "no decision"),
    ]:
        with pytest.raises(TaskError, match=message):
            call()


def test_rankings_have_judges_but_no_sides():
    long = simulated_long(300).assign(judge=lambda rows: rows["person"] % 3)
    table = evaluation.judges(ranking_task(long), "judge")
    assert table["position_bias"].isna().all() and (table["agreement"] > 0.5).all()
    assert table["decisions"].sum() == 300 and not table["flagged"].any()


def test_votes_that_repeat_within_a_group_add_no_certainty():
    log = arena_log(900, judges=3)[0].assign(item=np.arange(900))
    once = evaluation.judges(arena_task(log), "judge")
    often = evaluation.judges(arena_task(pd.concat([log] * 4), groups="item"), "judge")
    for name in ("agreement", "reliability", "position_bias"):
        widths = [table[f"{name}_upper"] - table[f"{name}_lower"] for table in (once, often)]
        np.testing.assert_allclose(*widths, rtol=0.1)


def test_the_consensus_on_teams_is_of_their_players():
    rng = np.random.default_rng(0)
    players = rng.permuted(np.tile(np.arange(30), (900, 1)), axis=1)[:, :6]
    games = pd.DataFrame(players, columns=[*"uvwxyz"]).assign(judge=np.arange(900) % 3)
    lead = players @ [1, 1, 1, -1, -1, -1] / 10 * (games["judge"] != 0)
    games["won"] = 1 * (rng.logistic(size=900) < lead)
    task = PairwiseComparisonTask.from_teams(games, [[*"uvw"], [*"xyz"]], "won")
    assert evaluation.judges(task, "judge").query("flagged")["judge"].tolist() == [0]


@pytest.mark.reference
def test_gpt3_favours_the_left(shared):
    log = pd.read_csv(shared / "data/llmfao.csv.gz")
    task = PairwiseComparisonTask(log, ["left", "right"], "winner")
    table = evaluation.judges(task, "judge").set_index("judge")
    assert table["reason"].to_dict() == {"gpt3": "favours left", "crowd": "", "gpt4": ""}
    assert table.loc["gpt3", "position_bias"] == pytest.approx(0.9, abs=0.1)
