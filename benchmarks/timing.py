"""How every benchmark measures and reports."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs: other load on the machine only ever adds time."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a new Python process that runs `code` (Linux)."""
    report = "\nprint(*(line for line in open('/proc/self/status') if 'VmHWM' in line))"
    output = subprocess.check_output([sys.executable, "-c", code + report], text=True)
    return int(output.split()[-2]) / 1024


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print Markdown, ready for docs/performance.md."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)
