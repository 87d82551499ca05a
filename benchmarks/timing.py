"""How every benchmark is sized, measured and reported."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

PEAK = "VmHWM"
_STATUS = "/proc/self/status"
# `python -m benchmarks` sets this, to show that each benchmark runs. Its figures mean nothing.
TOY = "TOY_BENCHMARKS" in os.environ

T = TypeVar("T")


def sized(full: T, toy: T) -> T:
    return toy if TOY else full


def named_or_all(choices: Iterable[str], toy: int | None = None) -> list[str]:
    """Those named on the command line, or else all; in a toy run, the first `toy` of them."""
    return sys.argv[1:] or list(choices)[: sized(None, toy)]


def installed(peer: str) -> bool:
    """A peer that is absent loses its rows, with a line that says so."""
    if is_absent := find_spec(peer) is None:
        print(f"{peer} is not installed, so its rows are left out.")
    return not is_absent


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs: other load on the machine only ever adds time."""
    seconds = []
    for _ in range(sized(repeats, 1)):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def resident_megabytes(field: str = "VmRSS", status: str | None = None) -> float:
    """A figure from a process's status, by default this one's (Linux)."""
    return int((status or Path(_STATUS).read_text()).rpartition(f"{field}:")[2].split()[0]) / 1024


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a new Python process that runs `code`."""
    command = [sys.executable, "-c", f"{code}\nprint(open({_STATUS!r}).read())"]
    return resident_megabytes(PEAK, subprocess.check_output(command, text=True))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print Markdown, ready for docs/performance.md."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)
