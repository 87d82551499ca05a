"""Games among entities whose strengths follow known random walks."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from pref_widgets.task import PairwiseComparisonTask, PrefTask

FIRST_DAY, DAYS_A_YEAR, STEPS = pd.Timestamp("2010-01-01"), 365.25, 200


class World(NamedTuple):
    """`drift` is a year's. `draws` is how often equals draw, and `crossing` the share of games
    between two halves of the field that otherwise keep apart.
    """

    games: int
    entities: int
    years: float = 10
    drift: float = 0.3
    spread: float = 1.0
    home: float = 0.0
    draws: float = 0.0
    team_size: int = 1
    crossing: float = 0.5

    def played(self, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The games, and the true strengths, about their mean, as dates x entities."""
        rng, n, size = np.random.default_rng(seed), self.entities, self.team_size
        days = round(self.years * DAYS_A_YEAR)
        moves = rng.normal(0, self.drift * np.sqrt(self.years / STEPS), (STEPS + 1, n))
        moves[0] = rng.normal(0, self.spread, n)
        paths = moves.cumsum(axis=0)
        paths -= paths.mean(axis=1, keepdims=True)
        day = np.sort(rng.integers(days + 1, size=self.games))
        players = self._players(rng)
        strengths = paths[np.rint(day * STEPS / days).astype(int)[:, None], players]
        chances = expit(strengths[:, :size].sum(1) - strengths[:, size:].sum(1) + self.home)
        drawn, luck = 4 * self.draws * chances * (1 - chances), rng.random(self.games)
        names = np.array([f"player {number}" for number in range(n)], dtype=object)
        columns = [side + str(place) for side in "ab" for place in range(size)]
        games = pd.DataFrame(names[players], columns=columns).assign(
            won=((luck < chances - drawn / 2) * 1.0 + (luck < chances + drawn / 2)) / 2,
            date=FIRST_DAY + pd.to_timedelta(day, "D"),
        )
        dates = FIRST_DAY + pd.to_timedelta(np.rint(np.linspace(0, days, STEPS + 1)), "D")
        return games, pd.DataFrame(paths, dates, names)

    def _players(self, rng: np.random.Generator) -> np.ndarray:
        shape, n = (self.games, 2 * self.team_size), self.entities
        players, repeated = np.zeros(shape, dtype=int), np.ones(self.games, dtype=bool)
        while repeated.any():
            drawn = rng.integers(n, size=(repeated.sum(), shape[1]))
            if self.crossing != 0.5:
                crosses = rng.random(len(drawn)) < self.crossing
                drawn[:, -1] += (drawn[:, 0] + crosses) % 2 - drawn[:, -1] % 2
            players[repeated] = drawn
            repeated = (np.diff(np.sort(players), axis=1) == 0).any(axis=1)
        return players


def dated_task(games: pd.DataFrame) -> PrefTask:
    if "a1" in games:
        sides = [[name for name in games if name[0] == side] for side in "ab"]
        return PairwiseComparisonTask.from_teams(games, sides, "won", time="date")
    return PairwiseComparisonTask(
        games, ["a0", "b0"], "won", target_column_correspondence="a0", time="date"
    )


def covered(model: object, truth: pd.DataFrame) -> pd.Series:
    """Whether the 95% band holds the truth, for each entity at every tenth step."""
    bands = model.history(times=truth.index[::10])  # type: ignore[attr-defined]
    rows, columns = (
        truth.index.get_indexer(bands["time"]),
        truth.columns.get_indexer(bands["entity"]),
    )
    true = truth.to_numpy()[rows, columns]
    return (bands["lower"] <= true) & (true <= bands["upper"])
