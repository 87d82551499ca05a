"""What open widgets add to each cell: python -m benchmarks.following"""

import numpy as np
import pandas as pd
import polars as pl
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from benchmarks.timing import best_seconds, print_table, sized
from pref_widgets import TaskBuilder

ROWS, WIDGETS, VARIABLES = sized(1_000_000, 500), 3, 500


def games() -> pd.DataFrame:
    rng, teams = np.random.default_rng(0), np.array([f"team {n}" for n in range(50)])
    home = rng.integers(50, size=ROWS)
    away = (home + rng.integers(1, 50, size=ROWS)) % 50
    measures = {f"x{n}": rng.random(ROWS) for n in range(18)}
    return pd.DataFrame({"winner": teams[home], "loser": teams[away], **measures})


def main() -> None:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.push({f"number{n}": n for n in range(VARIABLES)})

    def milliseconds(repeats: int) -> str:
        return f"{1000 * best_seconds(lambda: shell.events.trigger('post_execute'), repeats):.1f}"

    rows = []
    for library, table in {"pandas": games(), "Polars": pl.from_pandas(games())}.items():
        shell.push({"table": table})
        widgets = [TaskBuilder(table) for _ in range(WIDGETS)]
        untouched = milliseconds(20)
        # The worst case: new arrays with the old values, which must be compared to the end.
        if library == "pandas":
            table["x17"] = table["x17"] + 0
        else:
            table.replace_column(19, table["x17"] + 0)
        rows.append([library, untouched, milliseconds(1)])
        assert not any(widget.stale for widget in widgets)
        for widget in widgets:
            widget.close()
    print_table(["Table", "A cell that leaves it alone, ms", "A cell that writes to it, ms"], rows)


if __name__ == "__main__":
    main()
