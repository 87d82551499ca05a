"""Coverage over many runs, pooled over entities."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from benchmarks.intervals.simulate import study
from benchmarks.intervals.situations import CONTESTANTS, SITUATIONS, Situation

LEAST, MOST = 0.93, 0.97
_BATCHES = 8


class Trial(NamedTuple):
    """One run. All but `terms` have a value for each watched entity."""

    covered: np.ndarray
    ranked: np.ndarray
    variances: np.ndarray  # As reported.
    squared_errors: np.ndarray
    terms: list[bool]


class Coverage(NamedTuple):
    runs: int
    strengths: float
    doubt: float  # The standard error of that figure.
    terms_covered: int
    terms: int
    worst_rank: float  # That of the entity whose rank range does worst.
    error_ratio: float  # The reported standard error over the true one.

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> Self:
        covered, ranked, reported, squared = np.swapaxes([trial[:4] for trial in trials], 0, 1)
        terms = [held for trial in trials for held in trial.terms]
        # A twentieth of the entities at a time, where they are too many for each to have many runs.
        bands = np.array_split(ranked.mean(axis=0), min(ranked.shape[1], 20))
        return cls(
            len(trials),
            covered.mean(),
            covered.mean(axis=1).std() / np.sqrt(len(trials)),
            sum(terms),
            len(terms),
            min(band.mean() for band in bands),
            np.sqrt(reported.mean() / squared.mean()),
        )

    def holds(self, situation: Situation, margin: float = 0.0) -> bool:
        """Whether the figures are within their bounds, the strengths' by `margin` or more."""
        wide = not situation.has_few_groups and self.strengths + margin > MOST
        return not wide and min(self.strengths - margin, self.worst_rank) >= LEAST

    def __str__(self) -> str:
        return (
            f"{self.runs} runs, strengths {self.strengths:.3f} ± {self.doubt:.3f}, terms "
            f"{self.terms_covered} of {self.terms}, ranks {self.worst_rank:.3f}, "
            f"errors {self.error_ratio:.2f} of the true"
        )


def generator(situation: str, model: str, run: int) -> np.random.Generator:
    return np.random.default_rng([run, *situation.encode(), *model.encode()])


def trial(name: str, model: str, run: int) -> Trial:
    situation, contestant = SITUATIONS[name], CONTESTANTS[model]
    if situation.twins:
        contestant = contestant.on_neutral_ground()
    with warnings.catch_warnings(action="ignore"):
        data = study(situation, contestant, generator(name, model, run))
        fitted = contestant.make().fit_task(data.task, progress=False)
        board = fitted.leaderboard().sort_values("entity")
        table = fitted.coefficients() if contestant.terms else None
    board = dict(zip(board, board.to_numpy(float).T, strict=True))
    # The fit's zero is a mean of entities, which it takes in its own order.
    order = fitted.results_.entities.to_numpy(int)
    truth = fitted.results_.centred(data.strengths[order])[order.argsort()]
    ranks = 1 + np.argsort(-data.strengths).argsort()
    measures = [
        (board["lower"] <= truth) & (truth <= board["upper"]),
        (board["rank_best"] <= ranks) & (ranks <= board["rank_worst"]),
        board["std_error"] ** 2,
        (board["strength"] - truth) ** 2,
    ]
    terms = [table.lower[k] <= true <= table.upper[k] for k, true in contestant.terms.items()]
    return Trial(*(values[data.watched] for values in measures), terms)


def coverage(name: str, model: str, runs: int) -> Coverage:
    """Batches of `runs` are added while a figure is within its standard error of a bound."""
    situation, trials = SITUATIONS[name], []
    runs = max(1, round(runs * situation.effort * CONTESTANTS[model].effort))
    for start in range(0, _BATCHES * runs, runs):
        trials += [trial(name, model, run) for run in range(start, start + runs)]
        if (found := Coverage.of(trials)).holds(situation, found.doubt) or runs == 1:
            break
    return found
