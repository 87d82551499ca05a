"""Keep the solver's many small matrix products on one thread.

NumPy and SciPy each bring a BLAS thread pool. On small matrices the two pools wait on each other,
which costs ten times the arithmetic, and the number of threads changes the rounding.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_limiting = threading.Lock()


@contextmanager
def single_threaded() -> Iterator[None]:
    """Only the thread that set a limit can lift it, so a fit that finds one leaves it alone."""
    with ExitStack() as undo:
        if _limiting.acquire(blocking=False):
            undo.callback(_limiting.release)
            undo.enter_context(_controller().limit(limits=1, user_api="blas"))
        yield
