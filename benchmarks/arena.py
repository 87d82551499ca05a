"""Slices beside arena-rank, and next pairs beside a fit: python -m benchmarks.arena [ROW ...]"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.ranking_data import arena
from benchmarks.timing import TOY, best_seconds, installed, named_or_all, print_table, sized
from pref_widgets import evaluation
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask

Row = tuple[str, str, float, float]  # The work, what it is held against, its seconds and ours.
SLICES, TIMED_SLICES = 20, 2


def task_of(table: pd.DataFrame, **options: str) -> PairwiseComparisonTask:
    return PairwiseComparisonTask(table, ["model_a", "model_b"], "winner", **options)


def sliced_log(labels: str) -> pd.DataFrame:
    """Models depart from their overall strength by 0.3 in each category."""
    table, rng = arena(2_000_000, 200, "int"), np.random.default_rng(0)
    first, second = table["model_a"].to_numpy(), table["model_b"].to_numpy()
    size, category = first.max() + 1, rng.integers(SLICES, size=len(table))
    strengths = rng.normal(size=(size, 1)) + 0.3 * rng.normal(size=(size, SLICES))
    lost = rng.logistic(size=len(table)) > strengths[first, category] - strengths[second, category]
    names = np.array([f"name-{number}" for number in range(max(size, SLICES))], dtype=object)
    words = np.array(["model_a", "model_b", "tie"], dtype=object)
    columns = {
        "model_a": names[first],
        "model_b": names[second],
        "winner": words[np.where(table["winner"] == "tie", 2, lost)],
        "category": names[category],
    }
    return pd.DataFrame(columns, dtype=labels)


def slices(labels: str) -> Iterator[Row]:
    table = sliced_log(labels)

    def ours() -> None:
        model = BradleyTerry().fit_task(task_of(table, slices="category"), progress=False)
        for label in [None, *model.slices_]:
            model.leaderboard(slice=label)

    seconds = best_seconds(ours)
    if not installed("arena_rank") or TOY:  # It compiles for seconds at any size.
        return
    from arena_rank.models.bradley_terry import BradleyTerry as ArenaRank
    from arena_rank.utils.data_utils import PairDataset

    def peer(part: pd.DataFrame) -> None:
        result = ArenaRank(200).compute_ratings_and_cis(PairDataset.from_pandas(part))
        result["rating_lower"].block_until_ready()

    parts = [part for _, part in table.groupby("category")][:TIMED_SLICES]
    # It compiles again for each size of slice, so only a repeat on the same data is warm.
    timed = best_seconds(lambda: [peer(part) for part in parts], 2)
    work = f"2,000,000 games, 200 models and 20 slices ({labels}), to all leaderboards"
    against = f"arena-rank, warm, scaled from {TIMED_SLICES} slices"
    yield work, against, timed * SLICES / TIMED_SLICES, seconds


def next_pairs() -> Iterator[Row]:
    for games in (20_000, 200_000):
        task = task_of(arena(games, 1000))
        fit = best_seconds(lambda task=task: BradleyTerry().fit_task(task.replace()))
        for count in sized((100, 1000), (5,)):
            fresh = [BradleyTerry().fit_task(task) for _ in range(3)]
            ours = best_seconds(lambda n=count, fresh=fresh: evaluation.next_pairs(fresh.pop(), n))
            work = f"`next_pairs`, {count:,} for 1,000 entities with {games:,} games"
            yield work, "ten fits of the task", 10 * fit, ours


ROWS = {"str": lambda: slices("str"), "object": lambda: slices("object"), "next": next_pairs}

if __name__ == "__main__":
    found = [row for name in named_or_all(ROWS) for row in ROWS[name]()]
    print_table(
        ["Work", "Against", "Its time", "Ours", "Ratio"],
        [
            [work, peer, f"{its:.2f} s", f"{ours:.3f} s", f"{its / ours:.1f}x"]
            for work, peer, its, ours in found
        ],
    )
