"""Lets Cancel stop a scikit-learn fit, which takes no callback."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

# Where scikit-learn starts a tree, a round of boosting or a step of its solver.
_STEPS = frozenset({"_fit", "grow", "loss_gradient"})


@contextmanager
def between_steps(check: Callable[[], None]) -> Iterator[None]:
    """Call `check`, which may raise, before each step of any such fit on this thread."""

    def on_event(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_name in _STEPS:
            check()

    profiler = sys.getprofile()
    if profiler is not None:  # The user is measuring.
        yield
        return
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(None)
