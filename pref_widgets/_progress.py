"""The bar that long work shows outside a widget."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from pref_widgets._problems import option

SECONDS_BEFORE_SHOWING = 2.0


class ProgressBar:
    """It is only made, and tqdm only imported, once it is due: with `wanted=None`, after a wait."""

    def __init__(self, wanted: bool | None, total: int, **looks: Any) -> None:
        delay = SECONDS_BEFORE_SHOWING if wanted is None else 0 if wanted else math.inf
        self._due = time.monotonic() + delay
        self._total, self._looks = total, looks
        self._bar: Any = None
        self.done = 0

    def __enter__(self) -> Self:
        self.advance(0)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, steps: int) -> None:
        self.done += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif time.monotonic() >= self._due and self.done < self._total:
            from tqdm.auto import tqdm

            self._bar = tqdm(total=self._total, initial=self.done, **self._looks)


@contextmanager
def fraction_bar(
    progress: bool | Callable[[float], None] | None, label: str
) -> Iterator[Callable[[float], None]]:
    """A function to call with the share of the work that is done: the user's own, or a bar's."""
    if callable(progress):
        yield progress
        return
    wanted = option(progress, "progress", (None, True, False))
    with ProgressBar(wanted, 100, desc=label, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        yield lambda fraction: bar.advance(max(int(99 * fraction) - bar.done, 0))
        bar.advance(100 - bar.done)
