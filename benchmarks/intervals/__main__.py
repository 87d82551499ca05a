"""How often nominal 95% intervals, and rank ranges, hold the truth under default settings.

Run `python -m benchmarks.intervals [SITUATION ...]`; all of them take about 15 minutes. It prints
a line for each situation and model, then the table of docs/performance.md, and fails if a figure is
out of bounds. The peers are in the `bench` extra.
"""

import sys

import numpy as np

from benchmarks.intervals.measure import Coverage, coverage
from benchmarks.intervals.peers import PEERS, peer_coverage
from benchmarks.intervals.situations import SITUATIONS
from benchmarks.timing import TOY, installed, named_or_all, print_table, sized

RUNS, PEER_RUNS = sized((50, 20), (1, 1))
HEADER = ["Data", "Models", "Runs", "Strengths", "By model", "Terms", "Ranks"]


def percent(share: float, digits: int = 0) -> str:
    return "" if np.isnan(share) else f"{100 * share:.{digits}f}"


def row(name: str, found: list[Coverage], peers: list[float]) -> list[str]:
    strengths, runs = [it.strengths for it in found], [it.runs for it in found]
    terms = sum(it.terms_covered for it in found) / (sum(it.terms for it in found) or np.nan)
    ends = " to ".join(dict.fromkeys(map(percent, (min(strengths), max(strengths)))))
    pooled = percent(np.average(strengths, weights=runs), 1)
    cells = map(percent, (terms, min(it.worst_rank for it in found), *peers))
    return [SITUATIONS[name].name, str(len(found)), f"{sum(runs):,}", pooled, ends, *cells]


def main() -> None:
    peers, rows, failures = [peer for peer in PEERS if installed(peer)], [], []
    for name in named_or_all(SITUATIONS, toy=1):
        situation, found = SITUATIONS[name], []
        for model in situation.models:
            found.append(it := coverage(name, model, RUNS))
            print(f"{name}, {model}: {it}", flush=True)
            if not it.holds(situation):
                failures.append(f"{name}, {model}")
        rows.append(row(name, found, [peer_coverage(name, peer, PEER_RUNS) for peer in peers]))
    print_table([*HEADER, *peers], rows)
    if failures and not TOY:
        sys.exit(f"Out of bounds: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
