"""How often nominal 95% intervals, and rank ranges, hold the truth under default settings.

Run `python -m benchmarks.intervals [SITUATION ...]`; all of them take about half an hour. It prints
a line for each situation and model, then the table of docs/models.md, and fails if a figure is out
of bounds. The peers are in the `bench` extra.
"""

import sys

import numpy as np

from benchmarks.intervals.measure import LEAST, MOST, Coverage, coverage, runs_for
from benchmarks.intervals.peers import PEERS, peer_coverage
from benchmarks.intervals.situations import SITUATIONS
from benchmarks.timing import TOY, installed, named_or_all, print_table, sized

RUNS, PEER_RUNS = sized((300, 100), (1, 1))


def percent(share: float) -> str:
    return "" if np.isnan(share) else f"{100 * share:.0f}"


def row(name: str, found: list[Coverage], peers: list[float]) -> list[str]:
    strengths = [it.strengths for it in found]
    terms = sum(it.terms_covered for it in found) / (sum(it.terms for it in found) or np.nan)
    ends = dict.fromkeys(map(percent, (min(strengths), max(strengths))))
    cells = map(percent, (terms, min(it.worst_rank for it in found), *peers))
    return [SITUATIONS[name].name, str(len(found)), " to ".join(ends), *cells]


def main() -> None:
    peers, rows, failures = [peer for peer in PEERS if installed(peer)], [], []
    for name in named_or_all(SITUATIONS, toy=1):
        situation, found = SITUATIONS[name], []
        for model in situation.models:
            found.append(it := coverage(name, model, runs_for(name, model, RUNS)))
            print(f"{name}, {model}: {it}", flush=True)
            most = 1 if situation.has_few_groups else MOST
            if not LEAST <= it.strengths <= most or it.worst_rank < LEAST:
                failures.append(f"{name}, {model}")
        rows.append(row(name, found, [peer_coverage(name, peer, PEER_RUNS) for peer in peers]))
    print_table(["Data", "Models", "Strengths", "Terms", "Rank ranges", *peers], rows)
    if failures and not TOY:
        sys.exit(f"Out of bounds: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
