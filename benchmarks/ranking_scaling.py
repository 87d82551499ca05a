"""How each step grows from 100,000 to 1,000,000 decisions, and the peak memory of large fits.

Run `python -m benchmarks.ranking_scaling [pairs|features|choices|rankings|memory ...]`.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.choice import DATA
from benchmarks.ranking_data import arena, entity_names, long_choices, rankings
from benchmarks.timing import best_seconds, peak_megabytes, print_table
from pref_widgets import metrics
from pref_widgets.base import ClassificationReducer
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry, ConditionalLogit, MixedLogit, PlackettLuce
from pref_widgets.task import ChoiceTask, PairwiseComparisonTask, PrefTask, RankingTask

Steps = dict[str, Callable[[], object]]


def common_steps(build: Callable[[], PrefTask], model: Any, search: bool = False) -> Steps:
    task = build()
    model.fit_task(task)
    predicted, outcomes = model.predict_task(task), task.entities[:3]
    chances = model.predict_proba_task(task, outcomes)
    steps: Steps = {
        "task": build,
        f"{type(model).__name__}, fit to `leaderboard()`": lambda: model.fit_task(
            task
        ).leaderboard(),
        "`predict_task`": lambda: model.predict_task(task),
        "`predict_proba_task`": lambda: model.predict_proba_task(task, outcomes),
        "`f1_score`": lambda: metrics.f1_score(task.truth, predicted),
        "`log_loss`": lambda: metrics.log_loss(task.truth, chances),
        "`kendall_tau`": lambda: metrics.kendall_tau(task.truth, predicted),
    }
    if search:
        grid = GridSearchCV(model, {"alpha": [1, 10]}, cv=3)
        steps["grid search, 2 candidates x 3 folds"] = lambda: grid.fit_task(task)
    return steps


def pairs(size: int) -> Steps:
    table = arena(size, 100)
    sides = ["model_a", "model_b"]
    return common_steps(
        lambda: PairwiseComparisonTask(table, sides, "winner"), BradleyTerry(), True
    )


def features(size: int) -> Steps:
    table = arena(size, 100)
    table[["length", "lists"]] = np.random.default_rng(0).normal(size=(size, 2))

    def build() -> PrefTask:
        return PairwiseComparisonTask(table, ["model_a", "model_b"], "winner")

    task, reducer = build(), ClassificationReducer(LogisticRegression())
    steps = common_steps(build, BradleyTerry())
    return {**steps, "reducer, fit and predict": lambda: reducer.fit_task(task).predict_task(task)}


def choices(size: int) -> Steps:
    table = long_choices(size, 4, 3)
    return common_steps(
        lambda: ChoiceTask.from_long(table, "id", "alt", "chosen", "all"), ConditionalLogit()
    )


def ranked_lists(size: int) -> Steps:
    numbers = np.tile(rankings(20_000, 4, 100), (size // 20_000, 1))
    table = pd.DataFrame({"ranking": entity_names(100)[numbers].tolist()})
    return common_steps(lambda: RankingTask(table, "ranking"), PlackettLuce())


def fit_swissmetro() -> None:
    table = pd.read_csv(DATA / "swissmetro.dat", sep="\t").query("CHOICE != 0")
    time, cost, available = (
        {number: f"{mode}_{suffix}" for number, mode in enumerate(["TRAIN", "SM", "CAR"], 1)}
        for suffix in ("TT", "CO", "AV")
    )
    task = ChoiceTask.from_wide(table, "CHOICE", {"time": time, "cost": cost}, available)
    BradleyTerry().fit_task(task).summary()


def fit_mixed_logit() -> None:
    table = long_choices(100_000, 4, 4).eval("person = id // 10")
    names = ["x0", "x1", "x2", "x3"]
    task = ChoiceTask.from_long(table, "id", "alt", "chosen", names, groups="person")
    MixedLogit(dict.fromkeys(names, "normal"), draws=600).fit_task(
        task, progress=False
    ).coefficients()


def report_memory() -> None:
    imports = "import benchmarks.ranking_scaling as work"
    base = peak_megabytes(imports)
    fits = {
        "All of Swissmetro with features, Bradley-Terry": "fit_swissmetro",
        "Mixed logit, 100,000 decisions, 600 draws": "fit_mixed_logit",
    }
    peaks = {name: peak_megabytes(f"{imports}; work.{fit}()") for name, fit in fits.items()}
    rows = [[name, f"{peak:.0f}", f"{peak - base:.0f}"] for name, peak in peaks.items()]
    print_table(["Fit", "Peak (MB)", "Above the imports (MB)"], rows)


DATA_KINDS = {"pairs": pairs, "features": features, "choices": choices, "rankings": ranked_lists}

if __name__ == "__main__":
    asked, rows = sys.argv[1:] or [*DATA_KINDS, "memory"], []
    for kind in (kind for kind in DATA_KINDS if kind in asked):
        small, large = (
            {name: best_seconds(step, repeats) for name, step in DATA_KINDS[kind](size).items()}
            for size, repeats in ((100_000, 3), (1_000_000, 2))
        )
        rows += [
            [
                kind,
                name,
                f"{small[name]:.3g}",
                f"{large[name]:.3g}",
                f"{large[name] / small[name]:.1f}x",
            ]
            for name in small
        ]
    if rows:
        print_table(["Data", "Step", "100,000 (s)", "1,000,000 (s)", "Growth"], rows)
    if "memory" in asked:
        report_memory()
