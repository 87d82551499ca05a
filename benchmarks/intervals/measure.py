"""Coverage over many runs, pooled over entities."""

import warnings
from typing import NamedTuple

import numpy as np

from benchmarks.intervals.simulate import study
from benchmarks.intervals.situations import CONTESTANTS, SITUATIONS

LEAST, MOST = 0.93, 0.97


class Coverage(NamedTuple):
    strengths: float
    doubt: float  # The standard error of that figure.
    terms_covered: int
    terms: int
    worst_rank: float  # That of the entity whose rank range does worst.
    error_ratio: float  # The reported standard error over the true one.

    def __str__(self) -> str:
        return (
            f"strengths {self.strengths:.3f} ± {self.doubt:.3f}, terms {self.terms_covered} of "
            f"{self.terms}, ranks {self.worst_rank:.3f}, errors {self.error_ratio:.2f} of the true"
        )


def generator(situation: str, model: str, run: int) -> np.random.Generator:
    return np.random.default_rng([run, *situation.encode(), *model.encode()])


def runs_for(name: str, model: str, usual: int) -> int:
    return max(1, round(usual * SITUATIONS[name].effort * CONTESTANTS[model].effort))


def coverage(name: str, model: str, runs: int) -> Coverage:
    situation, contestant = SITUATIONS[name], CONTESTANTS[model]
    by_entity, terms = [], []
    for run in range(runs):
        with warnings.catch_warnings(action="ignore"):
            data = study(situation, contestant, generator(name, model, run))
            fitted = contestant.make().fit_task(data.task, progress=False)
            board, table = fitted.leaderboard(), fitted.coefficients()
        board = {key: board[key].to_numpy()[board.entity.argsort()] for key in board}
        truth = fitted.results_.centred(data.strengths)
        ranks = 1 + np.argsort(-data.strengths).argsort()
        measures = [
            (board["lower"] <= truth) & (truth <= board["upper"]),
            (board["rank_best"] <= ranks) & (ranks <= board["rank_worst"]),
            board["std_error"] ** 2,
            (board["strength"] - truth) ** 2,
        ]
        by_entity.append(np.array(measures)[:, data.watched])
        terms += [table.lower[k] <= true <= table.upper[k] for k, true in contestant.terms.items()]
    covered, ranked, reported, squared = np.swapaxes(by_entity, 0, 1)
    # A twentieth of the entities at a time, where they are too many for each to have many runs.
    bands = np.array_split(ranked.mean(axis=0), min(ranked.shape[1], 20))
    return Coverage(
        covered.mean(),
        covered.mean(axis=1).std() / np.sqrt(runs),
        sum(terms),
        len(terms),
        min(band.mean() for band in bands),
        np.sqrt(reported.mean() / squared.mean()),
    )
