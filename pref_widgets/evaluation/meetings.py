"""What happened when entities met, beside what a model expected."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pref_widgets._labels import as_index, positions_in
from pref_widgets._names import did_you_mean
from pref_widgets.task import PrefTask

RESULTS = np.array(["lost", "drew", "won"], dtype=object)


class Record(NamedTuple):
    """One entity's results against all others.

    Parameters
    ----------
    won, drew, lost : float
        How often it met another with that result, by weight.
    expected : float
        The model's count of wins, with a draw as half of one.
    surprises : DataFrame
        The least likely results first: `opponent`, `result`, `times` and `probability`.
    """

    won: float
    drew: float
    lost: float
    expected: float
    surprises: pd.DataFrame


class _Meetings(NamedTuple):
    """One entity's, with a row per opponent and decision."""

    opponent: np.ndarray
    share: np.ndarray
    weight: np.ndarray
    win_chance: np.ndarray
    loss_chance: np.ndarray

    @property
    def expected(self) -> np.ndarray:
        return (1 + self.win_chance - self.loss_chance) / 2


def head_to_head(model: Any, task: PrefTask, entities: Sequence[Any]) -> pd.DataFrame:
    """What happened when entities met, beside what a model expected.

    Outside games, two meet in each decision that places one above the other. The prediction is the
    mean over the actual meetings, with their features. For two that never met it is `win_matrix`'s,
    if there is one.

    Parameters
    ----------
    model : Model
        A fitted model or grid search.
    task : PrefTask
        Decisions with their outcomes.
    entities : sequence
        Those to pair with each other.

    Returns
    -------
    DataFrame
        A row per ordered pair: `entity`, `opponent`, `meetings`, and the entity's `observed` and
        `predicted` share of the wins, with a draw as half.
    """
    task = task.answered()
    labels, probabilities = as_index(entities), model.predict_proba_rows(task)
    members, names = _members(task, entities)
    codes = positions_in(names, labels)
    totals = np.zeros((3, len(labels), len(labels)))
    for row in np.flatnonzero(codes >= 0):
        met = _meetings(task, probabilities, members, codes[row])
        for total, values in zip(totals, (1, met.share, met.expected), strict=True):
            by_opponent = np.bincount(met.opponent, met.weight * values, len(task.entities))
            total[row] = np.append(by_opponent @ members, 0)[codes]
    with np.errstate(invalid="ignore"):
        observed, predicted = totals[1:] / totals[0]
    if model.tags.uncertainty:
        known = np.flatnonzero(positions_in(model.entities_, labels) >= 0)
        wins, cells = model.win_matrix(labels[known]).to_numpy(), np.ix_(known, known)
        predicted[cells] = np.where(totals[0][cells], predicted[cells], (1 + wins - wins.T) / 2)
    rows, columns = np.nonzero(~np.eye(len(labels), dtype=bool))
    return pd.DataFrame(
        {
            "entity": labels[rows],
            "opponent": labels[columns],
            "meetings": totals[0][rows, columns],
            "observed": observed[rows, columns],
            "predicted": predicted[rows, columns],
        }
    )


def record(model: Any, task: PrefTask, entity: Any, surprises: int = 5) -> Record:
    """An entity's results against all others.

    Parameters
    ----------
    model : Model
        A fitted model or grid search.
    task : PrefTask
        Decisions with their outcomes.
    entity : hashable
        One of `task.entities`, or a player of its teams.
    surprises : int, default=5
        The most results to list among those that were given under 50%.

    Returns
    -------
    Record
        Its wins, draws, losses, expected wins and surprises.
    """
    task = task.answered()
    members, names = _members(task, [entity])
    (code,) = positions_in(names, [entity])
    if code < 0:
        raise ValueError(f"No decision offers {entity!r}.{did_you_mean(entity, names)}")
    met = _meetings(task, model.predict_proba_rows(task), members, code)
    result = np.sign(met.share - 0.5).astype(np.intp) + 1
    drawn = result == 1
    chance = np.where(result == 2, met.win_chance, met.loss_chance)
    if model.tags.draws:
        chance[drawn] = (1 - met.win_chance - met.loss_chance)[drawn]
    unlikely = (chance < 0.5) & (met.weight > 0) & (~drawn | model.tags.draws)
    results = pd.DataFrame(
        {"opponent": met.opponent, "result": result, "times": met.weight, "probability": chance}
    )
    worst = (
        results[unlikely]
        .groupby(["opponent", "result"], as_index=False)
        .agg({"times": "sum", "probability": "min"})
        .nsmallest(surprises, "probability")
        .reset_index(drop=True)
    )
    return Record(
        won=float(met.weight @ (met.share * ~drawn)),
        drew=float(met.weight @ drawn),
        lost=float(met.weight @ ((1 - met.share) * ~drawn)),
        expected=float(met.weight @ met.expected),
        surprises=worst.assign(
            opponent=task.entities[worst["opponent"]], result=RESULTS[worst["result"]]
        ),
    )


def _members(task: PrefTask, entities: Sequence[Any]) -> tuple[Any, pd.Index]:
    """The task's entities x those that are asked about, which may be its teams' players."""
    if task.teams and (positions_in(task.teams.players, list(entities)) >= 0).any():
        return task.teams.members, task.teams.players
    return sparse.eye_array(len(task.entities), format="csr"), task.entities


def _meetings(task: PrefTask, probabilities: np.ndarray, members: Any, code: int) -> _Meetings:
    truth = task.truth
    own = np.flatnonzero((members @ (np.arange(members.shape[1]) == code) > 0)[truth.codes])
    decisions = truth.segments.owner[own]
    offers, theirs = truth.segments.take(decisions)
    ours, decisions = offers.spread(own), offers.spread(decisions)
    met = ours != theirs if truth.paired else truth.levels[ours] != truth.levels[theirs]
    ours, theirs, decisions = ours[met], theirs[met], decisions[met]
    win, loss = probabilities[ours], probabilities[theirs]
    if truth.paired:
        first_share = truth.first_share[decisions]
        share = np.where(ours < theirs, first_share, 1 - first_share)
    else:
        share = (truth.levels[ours] < truth.levels[theirs]).astype(float)
        win = np.divide(win, win + loss, out=np.full(len(win), 0.5), where=win + loss > 0)
        loss = 1 - win
    return _Meetings(truth.codes[theirs], share, task.decision_weights[decisions], win, loss)
