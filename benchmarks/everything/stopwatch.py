"""Times the steps of a script, which is run afresh for each repeat so that no cache helps it."""

import ctypes
import gc
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.timing import PEAK, resident_megabytes

USUAL, LARGE = 1, 10
# The first large run also weighs memory, which slows it, so each size has three that count.
REPEATS = {USUAL: 3, LARGE: 4}


@dataclass
class Row:
    most_growth: float | None
    seconds: dict[int, float] = field(default_factory=lambda: dict.fromkeys(REPEATS, math.inf))
    megabytes: float = 0

    @property
    def growth(self) -> float:
        return self.seconds[LARGE] / self.seconds[USUAL]


class Stopwatch:
    """A script makes its inputs `scale` times the usual size, and runs each step under a label."""

    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self.scale = USUAL

    def run(self, script: Callable[["Stopwatch"], None]) -> dict[str, Row]:
        for self.scale, repeats in REPEATS.items():
            for _ in range(repeats):
                gc.collect()
                script(self)
        return self.rows

    @contextmanager
    def __call__(self, label: str, most_growth: float | None = None) -> Iterator[None]:
        row = self.rows.setdefault(label, Row(most_growth))
        weigh = self.scale == LARGE and row.seconds[LARGE] == math.inf
        before = _reset_peak() if weigh else 0
        start = time.perf_counter()
        yield
        row.seconds[self.scale] = min(row.seconds[self.scale], time.perf_counter() - start)
        if weigh:
            row.megabytes = resident_megabytes(PEAK) - before

    def call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """One step, labelled with the name that users call it by."""
        owner = getattr(function, "__self__", None)
        if owner is None:
            prefix = function.__module__.split(".")[1]
        else:
            prefix = (owner if isinstance(owner, type) else type(owner)).__name__
        with self(f"`{prefix}.{function.__name__}`"):
            return function(*arguments, **options)


def _reset_peak() -> float:
    """Hand freed memory back first, or a step could reuse it unseen (Linux with glibc)."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return resident_megabytes()
