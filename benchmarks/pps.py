"""`pps.matrix` against ppscore's, with default settings and with the tree.

python -m benchmarks.pps                   every table
python -m benchmarks.pps titanic numeric   some of them
python -m benchmarks.pps --pairs 200       estimate ppscore's time from 200 random pairs
"""

import argparse
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
import ppscore

from benchmarks.pps_tables import TABLES
from benchmarks.timing import best_seconds, print_table, sized
from pref_widgets import pps
from pref_widgets.pps.columns import permutations

# ppscore would need hours for a table with more pairs than this, so its time is always estimated.
MOST_PEER_PAIRS = 5_000


def first_call_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best time, without the help of the permutation that an earlier call leaves behind."""
    return best_seconds(lambda: (permutations.kept.cache_clear(), work()), repeats)


def peer_seconds(df: pd.DataFrame, n_pairs: int | None) -> tuple[float, bool]:
    """ppscore's time for the matrix, and whether that is an estimate from some of the pairs."""
    pairs = [(x, y) for x in df for y in df if x != y]
    if len(pairs) > MOST_PEER_PAIRS:
        n_pairs = n_pairs or 500
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if n_pairs is None or n_pairs >= len(pairs):
            return best_seconds(lambda: ppscore.matrix(df), repeats=1), False
        chosen = np.random.default_rng(0).choice(len(pairs), n_pairs, replace=False)
        seconds = best_seconds(lambda: [ppscore.score(df, *pairs[i]) for i in chosen], repeats=1)
    return seconds * len(pairs) / n_pairs, True


def measure(name: str, n_pairs: int | None) -> list[str]:
    df = TABLES[name]()
    ours = first_call_seconds(lambda: pps.matrix(df, progress=False))
    tree = first_call_seconds(lambda: pps.matrix(df, learner="tree", progress=False))
    theirs, is_estimate = peer_seconds(df, n_pairs)
    about = "~" if is_estimate else ""
    shape = f"{len(df):,} x {df.shape[1]:,}"
    ratios = [f"{about}{theirs / seconds:,.0f}x" for seconds in (ours, tree)]
    return [name, shape, f"{about}{theirs:,.2f}", f"{ours:.4f}", *ratios]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--pairs", type=int)
    arguments = parser.parse_args()
    usual = sized(list(TABLES), ["numeric"])
    rows = [measure(name, arguments.pairs) for name in arguments.tables or usual]
    print_table(["Table", "Shape", "ppscore (s)", "Default (s)", "Default", "Tree"], rows)


if __name__ == "__main__":
    main()
