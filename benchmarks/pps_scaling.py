"""Single scores against ppscore's, as the frame grows, and the memory of large matrices.

python -m benchmarks.pps_scaling [single] [memory]
"""

import sys
import warnings
from functools import partial

import numpy as np
import ppscore

from benchmarks.pps import first_call_seconds
from benchmarks.pps_tables import synthetic
from benchmarks.timing import peak_megabytes, print_table, sized
from pref_widgets import pps

PAIRS = {
    "number to number": ("number 0", "number 1"),
    "number to class": ("number 0", "text 0"),
    "50 labels to number": ("text 1", "number 0"),
    "id": ("id", "number 0"),
    "constant": ("number 0", "constant"),
    "0.3% complete": ("number 0", "sparse"),
    "no rows": ("number 0", "empty"),
    "itself": ("number 0", "number 0"),
}


def single() -> None:
    warnings.simplefilter("ignore")
    sizes = sized([100, 5_000, 1_000_000], [100])
    rows = [[name] for name in PAIRS]
    for n_rows in sizes:
        df = synthetic(n_rows, 2, (3, 50)).assign(constant=1, empty=np.nan)
        df["sparse"] = df["number 1"].where(df.index % 300 == 0)
        df["id"] = df.index.astype(str)
        for row, pair in zip(rows, PAIRS.values(), strict=True):
            ours, theirs = (
                first_call_seconds(partial(it.score, df, *pair), 5) for it in (pps, ppscore)
            )
            row.append(f"{ours * 1e3:.2f} ms, {theirs / ours:.1f}x")
    print_table(["Pair", *(f"{n_rows:,} rows" for n_rows in sizes)], rows)


def memory() -> None:
    setup = "from benchmarks.pps_tables import synthetic; from pref_widgets import pps; "
    work = {
        "5,000 x 500 matrix": "pps.matrix(synthetic(5_000, 500), progress=False)",
        "10,000 categories on both sides, 50,000 rows, no sampling": (
            "pps.matrix(synthetic(50_000, 0, (10_000, 10_000)), sample=None, progress=False)"
        ),
    }
    rows = [[name, f"{peak_megabytes(setup + code):.0f}"] for name, code in work.items()]
    print_table(["Work", "Peak memory of the process (MB)"], rows)


if __name__ == "__main__":
    parts = {"single": single, "memory": memory}
    for part in sys.argv[1:] or parts:
        parts[part]()
