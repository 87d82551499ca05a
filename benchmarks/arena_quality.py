"""Simulations whose truth is known: python -m benchmarks.arena_quality [PART ...]"""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import named_or_all, print_table, sized
from pref_widgets import evaluation
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import DataWarning, PairwiseComparisonTask

MULTIPLES = (1, 1.5, 2, 3)


def random_pairs(rng: np.random.Generator, entities: int, games: int) -> pd.DataFrame:
    first = rng.integers(entities, size=games)
    return pd.DataFrame({"a": first, "b": (first + rng.integers(1, entities, games)) % entities})


def played(rng: np.random.Generator, pairs: pd.DataFrame, gaps: np.ndarray) -> pd.DataFrame:
    return pairs.assign(won=1 * (rng.logistic(size=len(pairs)) < gaps))


def task_of(log: pd.DataFrame, **options: str) -> PairwiseComparisonTask:
    return PairwiseComparisonTask(log, ["a", "b"], "won", "a", **options)


def fit(log: pd.DataFrame, **options: str) -> Any:
    return BradleyTerry(position_effect=False).fit_task(task_of(log, **options), progress=False)


def differences() -> None:
    """Ten models and 2,000 games. Models 0 and 1 are equal, and so are 2 and 3, and so on."""
    rows = []
    for prompts in (0, 200, 40, 10):
        p_values = []
        for seed in range(sized(300, 2)):
            rng = np.random.default_rng(seed)
            strengths = rng.normal(size=5).repeat(2)[:, None]
            log = random_pairs(rng, 10, 2000).assign(prompt=rng.integers(prompts or 1, size=2000))
            merit = strengths + 0.7 * bool(prompts) * rng.normal(size=(10, prompts or 1))
            log = played(rng, log, merit[log.a, log.prompt] - merit[log.b, log.prompt])
            model = fit(log, groups="prompt") if prompts else fit(log)
            p_values += [model.difference(one, one + 1)["p_value"] for one in range(0, 10, 2)]
        rows.append([prompts or "Never repeated", f"{np.mean(np.less(p_values, 0.05)):.1%}"])
    print_table(["Prompts", "Equal models differ at p < 0.05"], rows)


def slices() -> None:
    """Twenty models, and five slices of 600 games."""
    rows = []
    for spread in (0, 0.15, 0.3, 1.5):
        squares, covered, differs = [], [], []
        for seed in range(sized(80, 1)):
            rng = np.random.default_rng(seed)
            truth = rng.normal(size=(20, 1)) + spread * rng.normal(size=(20, 5))
            log = random_pairs(rng, 20, 3000).assign(part=np.arange(3000) % 5)
            log = played(rng, log, truth[log.a, log.part] - truth[log.b, log.part])
            model = fit(log, slices="part")
            differs.append(model.slice_differences()["differs"].any())
            for part, true in enumerate((truth - truth.mean(axis=0)).T):
                table = model.leaderboard(slice=part).sort_values("entity")
                others = (one.params_["learned_strength"] for one in (model, fit(log[part::5])))
                squares.append(np.mean(np.subtract([table["strength"], *others], true) ** 2, 1))
                covered.append(np.mean((table["lower"] < true) & (true < table["upper"])))
        errors = [f"{error:.3f}" for error in np.sqrt(np.mean(squares, axis=0))]
        rows.append([spread, *errors, f"{np.mean(covered):.1%}", f"{np.mean(differs):.0%}"])
    print_table(["Departure", "Sliced", "Pooled", "Separate", "Coverage", "Any differs"], rows)


def judges() -> None:
    """Twenty models and twenty judges, of whom two guess and two always pick the left."""
    rows = []
    for each, prompts in sized(((100, 0), (200, 0), (200, 40)), ((30, 40),)):
        flags = []
        for seed in range(sized(200, 1)):
            rng = np.random.default_rng(seed)
            merit = rng.normal(size=(20, 1)).repeat(40, axis=1)
            if prompts:
                merit += 0.7 * rng.normal(size=(20, 40))
            log = random_pairs(rng, 20, 20 * each).assign(judge=np.arange(20 * each) % 20)
            log["prompt"] = np.arange(20 * each) % 40  # Each judge has two of its own.
            honest = merit[log.a, log.prompt] - merit[log.b, log.prompt]
            log = played(rng, log, np.select([log.judge < 2, log.judge < 4], [0, np.inf], honest))
            task = task_of(log, groups="prompt") if prompts else task_of(log)
            flagged = evaluation.judges(task, "judge").sort_values("judge")["flagged"]
            flags.append([flagged[:2].mean(), flagged[2:4].mean(), flagged[4:].any()])
        shares = [f"{share:.1%}" for share in np.mean(flags, axis=0)]
        rows.append([each, prompts or "Never repeated", *shares])
    headings = ["Decisions each", "Prompts", "Guessers", "Left-pickers", "Runs with an honest one"]
    print_table(headings, rows)


def next_pairs() -> None:
    """Forty models. After 100 random games, pairs are chosen 100 at a time, up to 2,000."""
    rows = []
    for spread, count in ((1, 120), (2, 40)):
        runs = [_campaign(spread, seed) for seed in range(sized(count, 1))]
        rows.append([spread, *_saving(np.mean(runs, axis=0))])
    print_table(["Spread", "Wrong orders, chosen", "Random", "Games that random pairs need"], rows)


def _campaign(spread: float, seed: int) -> list[float]:
    """The share of wrong orders with chosen pairs, then with each multiple of random ones."""
    rng, budget = np.random.default_rng(seed), sized(2000, 200)
    strengths = spread * rng.normal(size=40)

    def play(pairs: pd.DataFrame) -> pd.DataFrame:
        return played(rng, pairs, strengths[pairs.a] - strengths[pairs.b])

    log = play(random_pairs(rng, 40, 100))
    while len(log) < budget:
        pairs = evaluation.next_pairs(fit(log), 100, newcomers=range(40))
        log = pd.concat([log, play(pairs.set_axis(["a", "b", "gain"], axis=1))])
    by_lot = (play(random_pairs(rng, 40, int(budget * multiple))) for multiple in MULTIPLES)
    return [_wrong_orders(one, strengths) for one in (log, *by_lot)]


def _saving(wrong: np.ndarray) -> list[str]:
    """The share of wrong orders falls as a power of the number of games."""
    power, level = np.polyfit(np.log(MULTIPLES), np.log(wrong[1:]), 1)
    saving = np.exp((np.log(wrong[0]) - level) / power)
    return [f"{wrong[0]:.2%}", f"{np.exp(level):.2%}", f"{saving:.2f}x"]


def _wrong_orders(log: pd.DataFrame, strengths: np.ndarray) -> float:
    found = fit(log).params_.set_index("entity")["learned_strength"].reindex(range(40)).to_numpy()
    first, second = np.triu_indices(40, 1)
    return np.mean((found[first] > found[second]) != (strengths[first] > strengths[second]))


PARTS = {part.__name__: part for part in (differences, slices, judges, next_pairs)}

if __name__ == "__main__":
    warnings.simplefilter("ignore", DataWarning)
    for name in named_or_all(PARTS):
        print(f"\n{PARTS[name].__doc__}\n")
        PARTS[name]()
