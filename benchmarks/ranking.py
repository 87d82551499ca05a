"""Bradley-Terry against its peers, from a DataFrame of names, building the task included.

Run `python -m benchmarks.ranking [ROW ...]`. The peers are in the `bench` extra. Each peer gets
its outcomes already in its own form, outside the timing.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from benchmarks.ranking_data import arena
from benchmarks.timing import best_seconds, installed, print_table, sized
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask

Row = tuple[str, str, float, float]  # The work, the peer, its seconds and ours.


def fit(table: pd.DataFrame) -> BradleyTerry:
    return BradleyTerry().fit_task(PairwiseComparisonTask(table, ["model_a", "model_b"], "winner"))


def evalica_arguments(table: pd.DataFrame) -> tuple[Any, ...]:
    from evalica import Winner

    winners = {"model_a": Winner.X, "model_b": Winner.Y, "tie": Winner.Draw}
    return table.model_a, table.model_b, [winners[word] for word in table.winner.tolist()]


def evalica_seconds(table: pd.DataFrame) -> float:
    import evalica

    return best_seconds(partial(evalica.bradley_terry, *evalica_arguments(table)), 2)


def leaderboard(labels: str) -> Iterator[Row]:
    table = arena(2_000_000, 200, labels)
    work = f"2,000,000 games of 200 entities ({labels}), to `leaderboard()`"
    ours = best_seconds(lambda: fit(table).leaderboard(), 7)
    yield work, "evalica, fit only", evalica_seconds(table), ours


def numbers_only() -> Iterator[Row]:
    table = arena(2_000_000, 200, "int")
    shares = table.assign(winner=table.winner.map({"model_a": 1, "model_b": 0, "tie": 0.5}))

    def ours() -> None:
        task = PairwiseComparisonTask(shares, ["model_a", "model_b"], "winner", "model_a")
        BradleyTerry().fit_task(task).leaderboard()

    work = "2,000,000 games of 200 entities (int, outcomes as numbers), to `leaderboard()`"
    yield work, "evalica, fit only", evalica_seconds(table), best_seconds(ours, 7)


def against_arena_rank(labels: str) -> Iterator[Row]:
    if not installed("arena_rank"):
        return
    from arena_rank.models.bradley_terry import BradleyTerry as ArenaRank
    from arena_rank.utils.data_utils import PairDataset

    table = arena(2_000_000, 200, labels)

    entities = table.model_a.nunique()

    def peer() -> None:
        result = ArenaRank(entities).compute_ratings_and_cis(PairDataset.from_pandas(table))
        result["rating_lower"].block_until_ready()

    work = f"2,000,000 games of 200 entities ({labels}), to `leaderboard()`"
    ours = best_seconds(lambda: fit(table).leaderboard(), 7)
    yield work, "arena-rank, warm, with intervals", best_seconds(peer, 2), ours


def many_entities(labels: str) -> Iterator[Row]:
    table = arena(1_000_000, 10_000, labels)
    work = f"1,000,000 games of 10,000 entities ({labels}), fit"
    yield work, "evalica", evalica_seconds(table), best_seconds(partial(fit, table))


def against_choix() -> Iterator[Row]:
    import choix

    table, numbers = (arena(112_000, 100, kind).query("winner != 'tie'") for kind in ("str", "int"))
    table, numbers = table[:100_000], numbers[:100_000]
    games = [(a, b) if word == "model_a" else (b, a) for a, b, word in numbers.to_numpy()]
    peer = best_seconds(partial(choix.opt_pairwise, table.model_a.nunique(), games), 1)
    work = f"{len(table):,} games of 100 entities, fit"
    yield work, "`choix.opt_pairwise`", peer, best_seconds(partial(fit, table), 7)


def bootstrap() -> Iterator[Row]:
    import evalica

    table, rounds = arena(100_000, 100), 50
    peer = partial(evalica.bootstrap, evalica.bradley_terry, *evalica_arguments(table))

    def peer_seconds(count: int) -> float:
        return best_seconds(partial(peer, n_resamples=count, bootstrap_method="percentile"), 2)

    per_round = (peer_seconds(rounds + 2) - peer_seconds(2)) / rounds
    ours = best_seconds(lambda: fit(table).leaderboard(bootstrap=sized(1000, 20)))
    work = "1,000 bootstrap rounds on 100,000 games of 100 entities"
    yield work, f"evalica, scaled from {rounds} rounds", 1000 * per_round, ours


def report(rows: dict[str, Callable[[], Iterator[Row]]]) -> None:
    """Time the rows named on the command line, or all of them."""
    results = [row for name in sys.argv[1:] or rows for row in rows[name]()]
    print_table(
        ["Work", "Peer", "Peer (s)", "Ours (s)", "Ratio"],
        [
            [*row[:2], f"{row[2]:.3g}", f"{row[3]:.3g}", f"{row[2] / row[3]:,.1f}x"]
            for row in results
        ],
    )


ROWS: dict[str, Callable[[], Iterator[Row]]] = {
    **{kind: partial(leaderboard, kind) for kind in ("str", "object", "category", "int")},
    "numbers": numbers_only,
    **{f"arena-rank-{kind}": partial(against_arena_rank, kind) for kind in ("str", "object")},
    **{f"many-{kind}": partial(many_entities, kind) for kind in ("str", "object")},
    "choix": against_choix,
    "bootstrap": bootstrap,
}

if __name__ == "__main__":
    report(ROWS)
