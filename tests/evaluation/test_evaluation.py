"""Each statistic against a plain computation of it."""

import pickle
from collections import defaultdict
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pref_widgets import evaluation
from pref_widgets.evaluation import blind_guess, screened_check
from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    MixedLogit,
    NestedLogit,
    PlackettLuce,
)
from pref_widgets.task import PairwiseComparisonTask
from tests.preferences import (
    choice_task,
    game_task,
    games,
    ranking_task,
    simulated_games,
    simulated_long,
)

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")

GAMES = simulated_games(effect=1, draws=0.2)[0].assign(
    w=np.arange(400) % 3, day=np.arange(400) // 7
)
LONG = simulated_long(100)


def plain_meetings(model, task):
    """(weight, share, predicted share) for each time that two met."""
    truth, chances, met = task.truth, model.predict_proba_rows(task), defaultdict(list)
    for decision, weight in enumerate(task.decision_weights):
        for i, j in permutations(range(*truth.offsets[decision : decision + 2]), 2):
            if truth.paired:
                found = truth.wins[i], chances[i] + (1 - chances[i] - chances[j]) / 2
            elif truth.levels[i] != truth.levels[j]:
                found = truth.levels[i] < truth.levels[j], chances[i] / (chances[i] + chances[j])
            else:
                continue
            met[truth.labels[i], truth.labels[j]].append((weight, *found))
    return {pair: np.array(rows, dtype=float).T for pair, rows in met.items()}


@pytest.mark.parametrize(
    ("model", "task"),
    [
        (BradleyTerry(ties="davidson"), game_task(GAMES, features=True, weights="w")),
        (ConditionalLogit(), choice_task(LONG)),
        (PlackettLuce(), ranking_task(LONG)),
    ],
)
def test_head_to_head_and_records_match_a_loop(model, task):
    met = plain_meetings(model.fit_task(task), task)
    table = evaluation.head_to_head(model, task, task.entities[::-1])
    assert len(table) == len(met)
    for entity, opponent, *found in table.itertuples(index=False):
        weights, *shares = met[entity, opponent]
        assert found == pytest.approx([weights.sum(), *np.average(shares, 1, weights)])
    entity = task.entities[1]
    weights, shares, expected = np.hstack([rows for (own, _), rows in met.items() if own == entity])
    totals = [weights @ (shares == share) for share in (1, 0.5, 0)]
    assert evaluation.record(model, task, entity)[:4] == pytest.approx(
        [*totals, weights @ expected]
    )


def test_a_pair_that_never_met_has_a_prediction_alone_and_upsets_come_first():
    task = games([("a", "b", 1)] * 9 + [("a", "b", 0)] + [("b", "c", 1)] * 3 + [("c", "b", 1)] * 2)
    model = BradleyTerry().fit_task(task)
    (unmet, _) = evaluation.head_to_head(model, task, ["a", "c"]).itertuples()
    assert (unmet.meetings, np.isnan(unmet.observed)) == (0, True)
    assert unmet.predicted == pytest.approx(13.5 / 14.5, abs=1e-4)
    surprises = evaluation.record(model, task, "b").surprises.round(3).to_numpy().tolist()
    assert surprises == [["a", "won", 1, 0.1], ["c", "lost", 2, 0.4]]


@pytest.mark.parametrize("groups", [None, "day"])
def test_compare_matches_scipy(groups):
    task = game_task(GAMES, features=True, groups=groups)
    models = {
        "plain": BradleyTerry().fit_task(game_task(GAMES)),
        "full": BradleyTerry().fit_task(task),
    }
    table, losses, won = evaluation.compare(models, task), [], GAMES["y"]
    for name, model in models.items():
        chance = model.predict_proba_rows(task)[::2]
        loss = -won * np.log(chance) - (1 - won) * np.log(1 - chance)
        accuracy = ((chance > 0.5) == won)[won != 0.5].mean()
        assert table.loc[name, ["log_loss", "accuracy"]].tolist() == pytest.approx(
            [loss.mean(), accuracy]
        )
        losses.append(loss.groupby(GAMES[groups]).sum() if groups else loss)
    assert table["p_value"].tolist() == pytest.approx(
        [stats.ttest_rel(*losses).pvalue, np.nan], nan_ok=True, abs=1e-15
    )
    assert blind_guess(task) == pytest.approx({"log_loss": np.log(2), "accuracy": 0.5})


def test_calibration_shows_a_missed_home_advantage():
    table = simulated_games(20_000)[0]
    table.loc[::3, "y"] = 1
    task = game_task(table)
    models = {on: BradleyTerry(position_effect=on).fit_task(task) for on in (False, True)}
    points = evaluation.calibration(models, task)
    gaps = (
        ((points["observed"] - points["predicted"]) * points["count"])
        .groupby(points["model"])
        .sum()
    )
    assert (gaps / len(task)).tolist() == pytest.approx([1 / 6, 0], abs=0.01)


def test_rank_moves_follow_the_first_models_leaders():
    models = {y: BradleyTerry().fit_task(games([("a", "b", y), ("b", "c", y)])) for y in (0.7, 0.3)}
    assert evaluation.rank_moves(models, top=1).to_numpy().tolist() == [
        [0.7, "a", 1],
        [0.3, "a", 3],
    ]


def test_special_terms_are_put_into_words():
    draws = BradleyTerry(ties="davidson").fit_task(
        games([("a", "b", y) for y in (1, 0, 1, 0, 0.5)])
    )
    assert "draw 20%" in evaluation.explained_coefficients(draws).loc["tie", "note"]
    nested = NestedLogit({"n": ["A", "B"]}).fit_task(choice_task(LONG))
    assert evaluation.explained_coefficients(nested)["no_effect"].tolist() == [0, 0, 1]
    mixed = MixedLogit({"quality": "normal"}, draws=64).fit_task(
        choice_task(simulated_long(spread=2), groups="person")
    )
    table = evaluation.explained_coefficients(mixed)
    positive = stats.norm.sf(0, *table.loc[["quality", "sd:quality"], "estimate"])
    assert f"positive for {positive:.0%}" in table.loc["sd:quality", "note"]


def test_hold_out_divides_decisions_whole():
    task = choice_task(LONG)
    for options in ({}, {"groups": LONG["person"]}, {"time": LONG["person"]}):
        train, test = evaluation.hold_out(task, 0.25, **options)
        ours, theirs = train.primary_table, test.primary_table
        assert (len(train), len(test)) == (75, 25)
        assert sorted([*ours.index, *theirs.index]) == list(LONG.index)
        assert set(ours["person"]).isdisjoint(theirs["person"]) == bool(options)
    assert ours["person"].max() < theirs["person"].min()


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d.%m.%Y"])
def test_dates_in_text_split_by_time(spelling):
    days = pd.Series(pd.Timestamp("2019-12-01") + pd.to_timedelta(np.arange(400), "D"))
    test = evaluation.hold_out(game_task(GAMES), 0.1, time=days.dt.strftime(spelling))[1]
    assert test.table_rows.tolist() == list(range(360, 400))


def test_a_split_that_cannot_be_made_says_why():
    task = games([("a", "b", 1), ("b", "a", 1)])
    with pytest.raises(ValueError, match="day or the month first"):
        evaluation.hold_out(task, time=["01/02/2020", "02/01/2020"])
    with pytest.raises(ValueError, match="two or more"):
        evaluation.hold_out(task, groups=[1, 1])
    with pytest.raises(ValueError, match="missing"):
        evaluation.hold_out(task, time=[1, None])


def test_overlap_tells_held_out_data_from_fitted_data():
    def seen(fitted, judged, features=True):
        tasks = (game_task(rows, features) for rows in (fitted, judged))
        return evaluation.overlap(BradleyTerry().fit_task(next(tasks)).task_, next(tasks))

    assert seen(GAMES, GAMES) == seen(GAMES, GAMES[:50]) == seen(GAMES, GAMES[::-1]) == "all"
    assert seen(GAMES[:300], GAMES) == seen(GAMES[100:], GAMES) == "some"
    assert seen(GAMES[:300], GAMES[250:]) == "some"
    assert seen(GAMES, GAMES[300:]) == "all"
    assert seen(GAMES[:300], GAMES[300:]) == "none"
    assert seen(GAMES[:300], GAMES[250:], features=False) == "some"
    assert seen(GAMES[:200], GAMES[200:], features=False) == "none"
    assert seen(GAMES, GAMES[300::3], features=False) == "unknown"
    assert evaluation.overlap(*evaluation.hold_out(game_task(GAMES))) == "none"


def test_overlap_is_exact_for_parts_of_one_task_even_if_all_games_look_alike():
    task = games([("a", "b", 1)] * 40)
    fitted = pickle.loads(pickle.dumps(task.take(slice(20))))
    parts = [task.take(slice(start, start + 10)) for start in (5, 15, 25)]
    assert [evaluation.overlap(fitted, part) for part in parts] == ["all", "some", "none"]


def test_feature_power_needs_no_second_class_in_a_winner_column():
    decided = GAMES[GAMES["y"] != 0.5]
    first = decided["y"] == 1
    table = pd.DataFrame({"up": 1, "down": 0}, index=decided.index)
    for ours, theirs, win, lose in [("a", "b", "winner", "loser"), ("x_a", "x_b", "wx", "lx")]:
        table[win], table[lose] = (
            decided[ours].where(first, decided[theirs]),
            decided[theirs].where(first, decided[ours]),
        )
    paired = {"x": ["wx", "lx"], "goals": ["up", "down"], "number": ["winner", "loser"]}
    task = PairwiseComparisonTask(
        table, ["winner", "loser"], "winner", paired_features=paired, features_to_use=None
    )
    power = evaluation.feature_power(task)
    assert power["leaking"].tolist() == [False, True, False]
    assert power["fixed"].tolist() == [False, False, True]
    assert 0 < power.loc["x", "ppscore"] < 0.6


def test_a_screened_check_finds_what_the_full_one_does():
    table = simulated_games(20_000)[0]
    mirror = table.assign(a=table["b"], b=table["a"], y=1 - table["y"])
    stray = pd.DataFrame({"a": [99], "b": [0], "y": [1.0]})
    tables = [table, pd.concat([table, mirror]), pd.concat([table[:7], stray, table[7:]])]
    checks = [screened_check(game_task(rows)) for rows in tables]
    assert checks == [game_task(rows).check for rows in tables]
    assert [(bool(it), it.mirrored) for it in checks] == [
        (False, False),
        (False, True),
        (True, False),
    ]
