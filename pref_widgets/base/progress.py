"""Progress of a long fit, for a callback or as a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pref_widgets._progress import ProgressBar

Progress = Callable[[int, int], object]

_LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"


@contextmanager
def reporting(progress: Progress | bool | None, title: str) -> Iterator[Callable[[float], None]]:
    """Turn rough shares of the work into percentages that only rise, and reach 100 at the end."""
    wanted = False if callable(progress) else progress
    with ProgressBar(wanted, 100, desc=title, leave=False, bar_format=_LAYOUT) as bar:

        def report(share: float, most: int = 99) -> None:
            bar.advance(max(0, min(int(100 * share), most) - bar.done))
            if callable(progress):
                progress(bar.done, 100)

        yield report
        report(1, 100)
