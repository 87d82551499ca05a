"""The same known preferences, written down in each of the ways that people use."""

import io

import numpy as np
import pandas as pd

FRUIT = np.array(["fig", "lime", "pear", "plum", "sloe", "yuzu"])  # Best first.
STRENGTHS = np.linspace(2, -2, len(FRUIT))
N = 240
rng = np.random.default_rng(0)
ROW = np.arange(N)
PERSON = ROW // 6
SHOWN = np.array([rng.permutation(len(FRUIT))[:4] for _ in ROW])
UTILITY = STRENGTHS[SHOWN] + rng.gumbel(size=SHOWN.shape)
BEST_AT, WORST_AT = UTILITY.argmax(axis=1), UTILITY.argmin(axis=1)
BEST, WORST = FRUIT[SHOWN[ROW, BEST_AT]], FRUIT[SHOWN[ROW, WORST_AT]]
ORDERS = np.argsort(-STRENGTHS - rng.gumbel(size=(N, len(FRUIT))), axis=1)
RANKS = np.argsort(ORDERS, axis=1) + 1
LENGTHS = rng.integers(1, len(FRUIT), size=N)
BALLOTS = [list(FRUIT[order[:length]]) for order, length in zip(ORDERS, LENGTHS, strict=True)]
LEAD = UTILITY[:, :2].sum(axis=1) - UTILITY[:, 2:].sum(axis=1)
WON = LEAD > 0
SCORES = {"score1": np.where(WON, 10, ROW % 10), "score2": np.where(WON, ROW % 10, 10)}
DUEL_WON = UTILITY[:, 0] > UTILITY[:, 1]
WINS = pd.crosstab(
    FRUIT[np.where(DUEL_WON, SHOWN[:, 0], SHOWN[:, 1])],
    FRUIT[np.where(DUEL_WON, SHOWN[:, 1], SHOWN[:, 0])],
).rename_axis(index=None, columns=None)
LONG = pd.DataFrame(
    {
        "respondent_id": PERSON.repeat(4),
        "task": (ROW % 6).repeat(4),
        "item": FRUIT[SHOWN].ravel(),
        "best": (np.arange(4) == BEST_AT[:, None]).ravel() * 1,
        "worst": (np.arange(4) == WORST_AT[:, None]).ravel() * 1,
    }
)
KEYS = LONG[["respondent_id", "task", "item"]]


def columns(names, values):
    return pd.DataFrame(values, columns=names.split(", "))


def players(names, shown=SHOWN):
    return columns(names, FRUIT[shown])


def signs():
    marks = np.full((N, len(FRUIT)), np.nan)
    marks[ROW[:, None], SHOWN] = (LONG["best"] - LONG["worst"]).to_numpy().reshape(N, 4)
    return pd.DataFrame(marks, columns=FRUIT)


def questions():
    """Six for each person, side by side."""
    table = players("item1, item2, item3, item4").assign(best=BEST, worst=WORST)
    blocks = [table[at::6].reset_index(drop=True).add_prefix(f"Q{at + 1}_") for at in range(6)]
    return pd.concat(blocks, axis=1)


def with_non_finishers():
    order = (np.argsort(np.argsort(-UTILITY, axis=1), axis=1) + 1).ravel()
    table = {"raceId": ROW.repeat(4), "driver": LONG["item"], "grid": np.tile([1, 2, 3, 4], N)}
    return pd.DataFrame(
        {**table, "position": np.where(order < 4, order, np.nan), "positionOrder": order}
    )


def chess():
    ends = rng.choice(["resigned", "timeout", "checkmated"], N)
    classes = ["rapid", "blitz", "bullet"]
    totals = {f"{c}_{what}": rng.integers(900, size=N) for c in classes for what in ("won", "lost")}
    return players("white_username, black_username", SHOWN[:, :2]).assign(
        white_result=np.where(DUEL_WON, "win", ends),
        black_result=np.where(DUEL_WON, ends, "win"),
        time_class=rng.choice(classes, N),
        **totals,
    )


def from_text(text, **options):
    return pd.read_csv(io.StringIO(text), header=None, **options)


VOTERS = pd.Series([",".join(map(str, row + 1)) for row in ORDERS]).value_counts()
PREFLIB = "".join(f"{voters}: {order}\n" for order, voters in VOTERS.items())
TALLY = pd.Series([" > ".join(ballot) for ballot in BALLOTS]).value_counts()
WINNERS_FIRST = np.where(WON[:, None], SHOWN, SHOWN[:, ::-1])
PLACES = pd.DataFrame(
    np.where(np.arange(5) < LENGTHS[:, None], FRUIT[ORDERS[:, :5]], None),
    columns=[f"rank{at}" for at in range(1, 6)],
)
BY_RANK = pd.DataFrame(
    [(voter, *place) for voter, ballot in enumerate(BALLOTS) for place in enumerate(ballot, 1)],
    columns=["voter", "rank", "candidate"],
)
RECORDS = (
    pd.DataFrame({"won": WINS.stack(), "lost": WINS.T.stack()})
    .rename_axis(["team", "opponent"])
    .reset_index()
    .query("team != opponent")
)

# Each table, its layout, and what the entities are called if not by their names.
LETTERS = np.array(list("ABCD"))
NUMBERS = list(range(1, len(FRUIT) + 1))
TABLES = {
    "teams by team and player": (
        players("team1_player1, team1_player2, team2_player1, team2_player2").assign(**SCORES),
        "teams",
    ),
    "teams by player and team": (
        players("player1_team1, player2_team1, player1_team2, player2_team2").assign(**SCORES),
        "teams",
    ),
    "teams a and b": (players("a1, a2, b1, b2").assign(winner=np.where(WON, "A", "B")), "teams"),
    "four players": (players("player1, player2, player3, player4").assign(**SCORES), "teams"),
    "positions": (
        players("red_attack, red_defence, blue_attack, blue_defence").assign(red_won=WON),
        "teams",
    ),
    "doubles": (
        players("winner1_name, winner2_name, loser1_name, loser2_name", WINNERS_FIRST),
        "teams",
    ),
    "numbered doubles": (
        columns("w_player1, w_player2, l_player1, l_player2", WINNERS_FIRST + 1),
        "teams",
        NUMBERS,
    ),
    "teams as text": (
        pd.DataFrame(
            {
                "home": map(" & ".join, FRUIT[SHOWN[:, :2]]),
                "away": map(" & ".join, FRUIT[SHOWN[:, 2:]]),
                "home_win": WON,
            }
        ),
        "teams",
    ),
    "teams as lists": (
        pd.DataFrame(
            {
                "winners": FRUIT[WINNERS_FIRST[:, :2]].tolist(),
                "losers": FRUIT[WINNERS_FIRST[:, 2:]].tolist(),
            }
        ),
        "teams",
    ),
    "abbreviations": (players("WO, WD, LO, LD", WINNERS_FIRST), "teams"),
    "four who play alone": (
        players("player1, player2, player3, player4").join(
            columns("score1, score2, score3, score4", UTILITY)
        ),
        "entrants",
    ),
    "blocks of rows": (LONG[["respondent_id", "item"]].assign(chosen=LONG["best"]), "blocks"),
    "best and worst letters": (
        players("item_a, item_b, item_c, item_d").assign(
            best=LETTERS[BEST_AT], worst=LETTERS[WORST_AT]
        ),
        "best_worst_wide",
    ),
    "ballots by rank": (BY_RANK, "ranking_long"),
    "spoilt ballots by rank": (
        pd.concat(
            [BY_RANK, BY_RANK.tail(2).assign(rank=6), BY_RANK.tail(2).assign(candidate="$OVERVOTE")]
        ),
        "ranking_long",
    ),
    "teams numbered in words": (
        players(
            "team_one_player_one, team_one_player_two, team_two_player_one, team_two_player_two"
        ).assign(winner=2 - WON, score="21-9", rallies=[["0-0", "1-0", "21-9"]] * N),
        "teams",
    ),
    "teams of the game's own naming": (
        pd.DataFrame(
            {
                "dire_team": map(str, (SHOWN[:, 2:] + 1).tolist()),
                "radiant_team": map(str, (SHOWN[:, :2] + 1).tolist()),
                "radiant_win": WON,
            }
        ),
        "teams",
        NUMBERS,
    ),
    "numbered players beside other pairs": (
        columns("red1, red2, blue1, blue2", SHOWN + 1)
        .join(players("slot1_red, slot2_red, slot1_blue, slot2_blue", SHOWN[::-1]))
        .assign(red_won=WON),
        "teams",
        NUMBERS,
    ),
    "both sides in a cell": (
        pd.DataFrame(
            {
                "event": "Night 1: fig vs. lime",
                "bout": map(" vs. ".join, FRUIT[SHOWN[:, :2]]),
                "outcome": np.where(DUEL_WON, "W/L", "L/W"),
            }
        ),
        "fixtures",
    ),
    "a player's own log": (
        players("my_deck, opp_deck", np.vstack([SHOWN[:, :2], SHOWN[:20, [0, 0]]])).assign(
            result=np.where([*DUEL_WON, *DUEL_WON[:20]], "W", "L")
        ),
        "pairs",
    ),
    "records from both sides": (RECORDS.assign(no_result=RECORDS.index % 20 // 9), "counts"),
    "a design matrix": (
        KEYS.drop(columns="item")
        .assign(choice=LONG["best"])
        .join(pd.get_dummies(LONG["item"]).mul(1 - 2 * LONG["worst"], axis=0)),
        "best_worst_coded",
    ),
    "best, worst and the rest": (
        players(
            "best, option1, option2, worst", np.take_along_axis(SHOWN, (-UTILITY).argsort(), 1)
        ),
        "best_worst_wide",
    ),
    "a sheet with ties": (
        pd.DataFrame(np.minimum(RANKS, 5).T, FRUIT).add_prefix("J").reset_index(),
        "ranking_sheet",
    ),
    "marks of configurations": (
        pd.DataFrame({"qa_id": ROW.repeat(4), "config": LONG["item"], "score": UTILITY.ravel()}),
        "ranking_long",
    ),
    "colours": (
        players("red_1, red_2, gold_1, gold_2").assign(
            red_score=SCORES["score1"], gold_score=SCORES["score2"]
        ),
        "teams",
    ),
    "a judges' sheet": (
        pd.DataFrame(RANKS.T, FRUIT).add_prefix("J").reset_index(),
        "ranking_sheet",
    ),
    "a form's grid": (
        pd.DataFrame(RANKS, columns=[f"Rank these [{name}]" for name in FRUIT]),
        "ranking_wide",
    ),
    "a tally of wins": (
        WINS.stack()
        .rename_axis(["item_1", "item_2"])
        .reset_index(name="wins")
        .query("item_1 != item_2"),
        "winner_loser",
    ),
    "results in words": (chess(), "scores"),
    "matrix": (WINS, "matrix"),
    "matrix from a file": (WINS.mask(np.eye(6, dtype=bool)).iloc[::-1].reset_index(), "matrix"),
    "matrix of losses": (WINS.T.rename_axis("loser"), "matrix"),
    "best and worst flags": (
        KEYS.assign(worst_choice=LONG["worst"], best_choice=LONG["best"]),
        "best_worst",
    ),
    "best and worst signs": (KEYS.assign(response=LONG["best"] - LONG["worst"]), "best_worst"),
    "most and least": (
        players("item1, item2, item3, item4").assign(least=WORST, most=BEST),
        "best_worst_wide",
    ),
    "best and worst positions": (
        players("item1, item2, item3, item4").assign(best=BEST_AT + 1, worst=WORST_AT + 1),
        "best_worst_wide",
    ),
    "several questions": (questions(), "best_worst_wide"),
    "signs under items": (signs(), "best_worst_marks"),
    "marks": (
        pd.DataFrame(
            {"prompt_id": ROW.repeat(4), "model": LONG["item"], "score": UTILITY.ravel().round()}
        ),
        "ranking_long",
    ),
    "times": (
        pd.DataFrame({"race": ROW.repeat(4), "runner": LONG["item"], "time": 60 - UTILITY.ravel()}),
        "ranking_long",
    ),
    "non-finishers": (with_non_finishers(), "ranking_long"),
    "items by place": (
        pd.DataFrame(ORDERS + 1, columns=[f"Rank {n}" for n in NUMBERS]),
        "ranking_places",
        NUMBERS,
    ),
    "ballots by place": (PLACES, "ranking_places"),
    "an election's record": (
        PLACES.fillna("skipped").assign(rank5=PLACES["rank5"].mask(ROW % 20 == 0, PLACES["rank1"])),
        "ranking_places",
    ),
    "ballots as text": (pd.DataFrame({"ranking": map(" > ".join, BALLOTS)}), "ranking_lists"),
    "tallied ballots": (
        pd.DataFrame({"ballot": TALLY.index, "votes": TALLY.to_numpy()}),
        "ranking_lists",
    ),
    "0 for no rank": (pd.DataFrame(np.where(RANKS <= 3, RANKS, 0), columns=FRUIT), "ranking_wide"),
    "ranks in words": (
        pd.DataFrame(
            np.array(["1st", "2nd", "3rd", "4th", "5th", "6th"])[RANKS - 1], columns=FRUIT
        ),
        "ranking_wide",
    ),
    "PrefLib by commas": (from_text(PREFLIB), "preflib", NUMBERS),
    "PrefLib by lines": (from_text(PREFLIB, sep="\t"), "preflib", NUMBERS),
    "PrefLib by colons": (from_text(PREFLIB, sep=":"), "ranking_lists", NUMBERS),
}
