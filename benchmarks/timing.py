"""How every benchmark measures and reports."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

PEAK = "VmHWM"
_STATUS = "/proc/self/status"


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs: other load on the machine only ever adds time."""
    seconds = []
    for _ in range(repeats):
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
