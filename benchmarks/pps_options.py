"""What each option costs: its matrix's time as a multiple of the default's.

python -m benchmarks.pps_options [TABLE ...]
"""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from sklearn.model_selection import GroupKFold, TimeSeriesSplit

from benchmarks.pps_tables import TABLES
from benchmarks.timing import best_seconds, named_or_all, print_table
from pref_widgets import pps

DEFAULT_TABLES = ["numeric", "third-categorical", "mixed-missing", "titanic", "attrition", "bfi"]
OPTIONS: dict[str, dict[str, Any]] = {
    "tree": {"learner": "tree"},
    "AUC": {"metric": "roc_auc"},
    "missing dropped": {"missing": "drop"},
    "groups": {"groups": "group"},
    "GroupKFold": {"groups": "group", "cross_validation": GroupKFold(4)},
    "TimeSeriesSplit": {"cross_validation": TimeSeriesSplit(4)},
}


def measure(name: str) -> list[str]:
    df = TABLES[name]()
    matrix = partial(pps.matrix, columns=list(df), progress=False)
    df["group"] = np.arange(len(df)) * 200 // len(df)
    default = best_seconds(partial(matrix, df))
    runs = [partial(matrix, df, **options) for options in OPTIONS.values()]
    runs.append(partial(matrix, pl.from_pandas(df)))
    runs.append(partial(pps.find, pps.Scorer(df), matrix(df)))
    return [name, f"{default:.3f}", *(f"{best_seconds(run) / default:.1f}" for run in runs)]


if __name__ == "__main__":
    rows = [measure(name) for name in named_or_all(DEFAULT_TABLES, toy=1)]
    print_table(["Table", "Default (s)", *OPTIONS, "Polars", "Findings"], rows)
