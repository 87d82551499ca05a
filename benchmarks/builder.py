"""The task builder and the ranking viewer on large tables.

Times opening the builder, and answering a control, against building the same task with the code
that the builder shows. No event loop runs here, so each time includes all of the widget's work.
"""

import json
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import best_seconds, named_or_all, print_table, sized
from pref_widgets import RankingViewer, TaskBuilder
from pref_widgets.widgets.viewer import PAGES

ROWS = sized(1_000_000, 20_000)
REPEATS = 5
TEAMS = np.array([f"Team {number}" for number in range(200)], dtype=object)
MODES = np.array(["air", "bus", "car", "train"], dtype=object)


def games(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    home = rng.integers(len(TEAMS), size=rows)
    away = (home + rng.integers(1, len(TEAMS), size=rows)) % len(TEAMS)
    return pd.DataFrame(
        {
            "home": TEAMS[home],
            "away": TEAMS[away],
            "home_goals": rng.poisson(1.2 + home / 300),
            "away_goals": rng.poisson(0.9 + away / 300),
            "rain": rng.random(rows),
        }
    )


def flags(rows: int, dtype: Any = None) -> pd.DataFrame:
    table = games(rows)
    table["home_won"] = 1 * (table.pop("home_goals") > table.pop("away_goals"))
    return table.astype({"home": dtype, "away": dtype}) if dtype else table


def arena(rows: int) -> pd.DataFrame:
    table = games(rows).rename(columns={"home": "model_a", "away": "model_b"})
    lead = np.sign(table.pop("home_goals") - table.pop("away_goals"))
    return table.assign(winner=np.array(["tie", "model_a", "model_b"], dtype=object)[lead])


def winners(rows: int) -> pd.DataFrame:
    return games(rows)[["home", "away", "rain"]].set_axis(["winner", "loser", "rain"], axis=1)


def _trips(decisions: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    cost, time = rng.normal(size=(2, decisions, len(MODES)))
    return cost, time, (rng.gumbel(size=cost.shape) - cost - time / 2).argmax(axis=1)


def long(rows: int) -> pd.DataFrame:
    cost, time, picks = _trips(rows // len(MODES))
    trip, mode = np.divmod(np.arange(rows), len(MODES))
    columns = {"trip": trip, "mode": MODES[mode], "chosen": mode == picks[trip]}
    return pd.DataFrame({**columns, "cost": cost.ravel(), "time": time.ravel(), "rain": trip % 7})


def wide(rows: int) -> pd.DataFrame:
    cost, time, picks = _trips(rows)
    columns = {
        f"{name}_{mode}": values[:, at]
        for name, values in (("cost", cost), ("time", time))
        for at, mode in enumerate(MODES)
    }
    return pd.DataFrame({**columns, "choice": MODES[picks], "rain": np.arange(rows) % 7})


TABLES: dict[str, Callable[[int], pd.DataFrame]] = {
    "Scores": games,
    "Flags": flags,
    "Flags, categorical names": partial(flags, dtype="category"),
    "Arena log": arena,
    "Winner and loser": winners,
    "Long choices": long,
    "Wide choices": wide,
}


def in_code(builder: TaskBuilder, table: pd.DataFrame) -> float:
    """The builder's own code, up to the task."""
    code = compile(builder.code.partition("\nmodel = ")[0], "<code>", "exec")
    return best_seconds(lambda: exec(code, {"df": table}), REPEATS)


def kilobytes(table: pd.DataFrame) -> float:
    """What the builder sends once fitted, and the viewer for each of its views."""
    builder = TaskBuilder(table, name="df")
    viewer: RankingViewer = builder.fit()
    viewer.selected = viewer.model.entities_[0]
    sent = len(json.dumps(builder.get_state(), allow_nan=False))
    for viewer.view in PAGES:
        sent += len(json.dumps(viewer.get_state(["_page", "_record", "_notes"]), allow_nan=False))
    builder.close()
    return sent / 1000


def measure(title: str) -> list[str]:
    table = TABLES[title](ROWS)
    opening = best_seconds(lambda: TaskBuilder(table, name="df").close(), REPEATS)
    builder = TaskBuilder(table, name="df")
    plain = in_code(builder, table)
    proposed = builder.task.features.names
    # Two settings that both have the extra feature, so that no answer is the one before it.
    settings = cycle([[*proposed, "rain"], ["rain", *proposed, "rain"]])
    answer = best_seconds(lambda: builder.set_state({"features": next(settings)}), REPEATS)
    featured = in_code(builder, table)
    return [
        title,
        f"{1000 * plain:.0f} ms",
        f"{1000 * opening:.0f} ms ({opening / plain:.1f}x)",
        f"{1000 * answer:.0f} ms ({answer / featured:.1f}x)",
        f"{kilobytes(TABLES[title](ROWS // 100)):.0f} kB",
        f"{kilobytes(table):.0f} kB",
    ]


if __name__ == "__main__":
    header = ["Table", "In code", "Opens", "Adds a feature", "Sent, 10,000 rows", "1,000,000 rows"]
    print_table(header, [measure(title) for title in named_or_all(TABLES, toy=1)])
