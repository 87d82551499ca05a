"""Strengths that move: `python -m benchmarks.dynamics [speed] [growth] [memory] [coverage]`.

PEERS lists the peers to run, as in `benchmarks.forecasts`, which says where the tennis files go.
"""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks import forecasts
from benchmarks.drifting import DAYS_A_YEAR, World, covered, dated_task
from benchmarks.timing import best_seconds, named_or_all, peak_megabytes, print_table, sized
from pref_widgets._problems import quiet
from pref_widgets.random_utility import BradleyTerry, DynamicBradleyTerry

DRIFT, PER_PROBIT = 0.3, 1.7
WORLDS = {
    "A league with draws and a home effect": World(3000, 20, 10, 0.2, 0.5, home=0.4, draws=0.3),
    "20 games each": World(4000, 400),
    "Fast drift": World(5000, 50, drift=1.0),
    "Slow drift": World(5000, 50, drift=0.08),
    "One season": World(380, 20, years=0.8, spread=0.6, home=0.3, draws=0.3),
    "Doubles": World(4000, 40, team_size=2),
    "Two leagues that seldom meet": World(4000, 40, crossing=0.02),
    "No drift": World(5000, 50, drift=0),
}


def simulated(games: int, entities: int) -> pd.DataFrame:
    return World(sized(games, 400), sized(entities, 20), years=15).played()[0]


def ours(games: pd.DataFrame, drift: float | None = None) -> pd.DataFrame:
    task = dated_task(games)
    return DynamicBradleyTerry(drift=drift).fit_task(task, progress=False).leaderboard()


def whr_seconds(games: pd.DataFrame) -> float:
    """For the 50 rounds of its README."""
    import whr

    def fit() -> None:
        base = whr.Base(w2=(DRIFT * forecasts.POINTS) ** 2 / DAYS_A_YEAR)
        days, results = (games.date - games.date.min()).dt.days, games.won.map({1: "B", 0: "W"})
        base.create_games(list(map(list, zip(games.a0, games.b0, results, days, strict=True))))
        base.iterate(50)
        base.get_ordered_ratings()

    return best_seconds(fit, 1)


def kickscore_seconds(games: pd.DataFrame) -> float:
    """With its own stopping rule, and its compiling left out."""
    import kickscore as ks

    def fit(part: pd.DataFrame) -> None:
        model = ks.BinaryModel()
        for name in {*part.a0, *part.b0}:
            model.add_item(name, ks.kernel.Wiener((DRIFT / PER_PROBIT) ** 2, 0, PER_PROBIT**-2))
        years = (part.date - part.date.min()).dt.days / DAYS_A_YEAR
        for a, b, won, year in zip(part.a0, part.b0, part.won, years, strict=True):
            model.observe(*(([a], [b]) if won else ([b], [a])), t=year)
        model.fit()

    fit(games[:20])
    start = time.perf_counter()
    fit(games)
    return time.perf_counter() - start


def speed_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    yield "Simulated", simulated(45_000, 1800)
    try:
        games = forecasts.tennis("atp").rename(columns={"a": "a0", "b": "b0"})
        yield "ATP", games.tail(sized(len(games), 400))
    except FileNotFoundError:
        print("ATP is left out, for lack of its files.")


def speed() -> None:
    timers, peers = {"whr": whr_seconds, "kickscore": kickscore_seconds}, forecasts.peers()
    rows = []
    for name, games in speed_tables():
        given, learnt = (best_seconds(lambda: ours(games, it), 5) for it in (DRIFT, None))  # noqa: B023
        others = [timers[peer](games) for peer in peers]
        ratios = [f"{it:.1f} s: {it / given:.1f}x, {it / learnt:.1f}x" for it in others]
        rows.append([name, f"{given:.3f} s", f"{learnt:.3f} s", *ratios])
    print_table(["Games", "Drift given", "All learnt", *peers], rows)


def growth() -> None:
    rows = []
    for players in sized([1800, 18_000], [1800]):
        small, large = simulated(45_000, 1800), simulated(450_000, players)
        for drift in DRIFT, None:
            few, many = (best_seconds(lambda: ours(it, drift), 2) for it in (small, large))  # noqa: B023
            rows.append([players, drift or "learnt", f"{many:.2f} s", f"{many / few:.1f}x"])
    print_table(["Players in 450,000 games", "Drift", "Time", "Over 45,000 games"], rows)


def fit_a_million() -> None:
    ours(simulated(1_000_000, 40_000))


def memory() -> None:
    peak = peak_megabytes("import benchmarks.dynamics as work; work.fit_a_million()")
    print(f"1,000,000 games among 40,000 players peak at {peak:.0f} MB, with their table.")


def coverage() -> None:
    rows = []
    for name, world in list(WORLDS.items())[-sized(len(WORLDS), 1) :]:
        found = []
        for games, truth in map(world.played, range(sized(20, 1))):
            task = dated_task(games)
            model = DynamicBradleyTerry().fit_task(task, progress=False)
            found.append([covered(model, truth).mean(), model.drift_])
            if not world.drift:
                fixed, moving = (
                    it.leaderboard().set_index("entity")
                    for it in (BradleyTerry().fit_task(task), model)
                )
                found[-1].append(
                    ((moving.strength - fixed.strength) / fixed.std_error).abs().mean()
                )
        share, drift, *gap = np.mean(found, axis=0)
        rows.append([name, f"{share:.1%}", world.drift, f"{drift:.2f}"])
    print_table(["World", "Covered", "Drift", "Learnt"], rows)
    print(f"With no drift, strengths are {gap[0]:.2f} standard errors from BradleyTerry's.")


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (coverage, speed, growth, memory)}
    with quiet():
        for part in named_or_all(PARTS, toy=3):
            PARTS[part]()
