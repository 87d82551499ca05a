import numpy as np
import pandas as pd
import pytest

from pref_widgets.task import PairwiseComparisonTask, TaskError

from_teams = PairwiseComparisonTask.from_teams
SIDES = [["a1", "a2"], ["b1", "b2"]]
GAMES = pd.DataFrame(
    [
        ("ben", "ana", "cal", "dee", 6, 2),
        ("cal", None, "ana", "BEN ", 3, 6),
        ("dee", "eve", "ben", "cal", 4, 4),
    ],
    columns=["a1", "a2", "b1", "b2", "p", "q"],
)
LINEUPS = [("ana", "ben"), ("cal", "dee"), ("cal",), ("ana", "ben"), ("dee", "eve"), ("ben", "cal")]


def lineups(task):
    players, members = task.teams.players, task.teams.members.toarray()
    assert [tuple(players[row > 0]) for row in members] == task.entities.tolist()
    return task.truth.labels.tolist()


@pytest.mark.parametrize("mark", [None, list, " & ", "/", ", ", str])
def test_columns_lists_and_text_give_the_same_teams(mark):
    table, sides = GAMES, SIDES
    if mark is not None:
        spell = mark.join if isinstance(mark, str) else mark
        cells = {
            side[0][0]: [spell(row.dropna().tolist()) for _, row in GAMES[side].iterrows()]
            for side in SIDES
        }
        table, sides = GAMES.assign(**cells), ["a", "b"]
    task = from_teams(table, sides, scores=["p", "q"])
    assert lineups(task) == LINEUPS
    assert task.truth.first_share.tolist() == [1, 0, 0.5]
    assert lineups(task.take([2, 1])) == [*LINEUPS[4:], *LINEUPS[2:4]]
    assert task.take([1]).teams.players.tolist() == ["ana", "ben", "cal"]
    assert lineups(task.offer([["eve", "ana"], "new"])) == [("ana", "eve"), ("new",)]


@pytest.mark.parametrize(
    "labels", [[1, 0, 0.5], ["A", "B", "tie"], [1, 2, 0], ["yes", "no", "draw"]]
)
def test_targets(labels):
    assert from_teams(GAMES.assign(y=labels), SIDES, "y").truth.first_share.tolist() == [1, 0, 0.5]


def test_with_no_outcome_the_first_side_won():
    assert from_teams(GAMES, SIDES).truth.first_share.tolist() == [1, 1, 1]


def test_large_teams_match_a_plain_reading():
    rng = np.random.default_rng(0)
    rows = [rng.choice(300, 24, replace=False) for _ in range(50)]
    table = pd.DataFrame(
        rows + [rng.permutation(row[:12]).tolist() + row[12:].tolist() for row in rows]
    )
    task = from_teams(table, [list(range(12)), list(range(12, 24))])
    assert lineups(task) == [tuple(sorted(side)) for side in table.to_numpy().reshape(-1, 12)]
    assert len(task.entities) == 100


def test_a_team_has_the_sum_of_its_players_features():
    heights = pd.DataFrame(
        {"name": ["ana", "ben", "cal", "dee", "eve"], "height": [1, 2, 4, 8, 16]}
    )
    link = {"name": ["a1", "a2", "b1", "b2"]}
    task = from_teams(GAMES, SIDES, secondary_table=heights, secondary_to_primary_link=link)
    assert task.features.alternative["height"].tolist() == [3, 12, 4, 3, 24, 6]


@pytest.mark.parametrize(
    ("table", "sides", "message"),
    [
        (GAMES.assign(b1=["ana", "dee", "ben"]), SIDES, "repeats 'ana'.* row 0"),
        (GAMES.assign(a1=["ben", None, "dee"]), SIDES, "names no player in row 1"),
        (GAMES, ["a1", "a2", "b1", "b2"], "two lists of different columns"),
    ],
)
def test_bad_teams(table, sides, message):
    with pytest.raises(TaskError, match=message):
        from_teams(table, sides)
