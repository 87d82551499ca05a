"""Progress of a long fit, for a callback or as a bar."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

Progress = Callable[[int, int], object]


@contextmanager
def reporting(progress: Progress | bool, title: str) -> Iterator[Callable[[float], None]]:
    """Turn rough shares of the work into percentages that only rise, and reach 100 at the end."""
    done = 0
    bar: Any = None

    def report(share: float, most: int = 99) -> None:
        nonlocal done
        done = max(done, min(int(100 * share), most))
        if callable(progress):
            progress(done, 100)
        elif progress:
            bar.update(done - bar.n)

    with ExitStack() as stack:
        if progress is True:
            from tqdm import tqdm

            layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
            bar = stack.enter_context(
                tqdm(total=100, desc=title, delay=1, leave=False, bar_format=layout)
            )
        yield report
        report(1, 100)
