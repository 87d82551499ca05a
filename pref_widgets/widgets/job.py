"""Long work that leaves the kernel free."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

# The Jupyter server drops messages that come much faster than this.
SECONDS_BETWEEN_UPDATES = 0.1
# Work that ends this soon arrives whole, with no progress bar flashing by.
QUICK_SECONDS = 0.35


class Cancelled(BaseException):
    """Unwinds cancelled work. Not an Exception, so that no library takes it for a failure."""


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Job:
    """Runs `work(job)` on a thread, and hands what it reports to the kernel's event loop.

    The thread never touches a trait: the callbacks run on the loop, or in a caller of `wait`,
    under `lock`. Where there is no loop, as in a script, or no thread, as in Pyodide, `start` does
    all the work at once, or leaves it for later if it has a delay.
    """

    def __init__(
        self,
        work: Callable[["Job"], Any],
        *,
        on_reports: Callable[[list[Any]], None],
        on_result: Callable[[Any], None],
        on_error: Callable[[Exception], None],
        lock: AbstractContextManager[Any],
    ) -> None:
        self._work, self._lock = work, lock
        self._on_reports, self._on_result, self._on_error = on_reports, on_result, on_error
        self._reports: deque[Any] = deque()
        self._result: Any = None
        self._error: Exception | None = None
        self._worked = threading.Event()
        self._hurry = threading.Event()
        self._pause = SECONDS_BETWEEN_UPDATES
        self._deferred = False
        self.cancelled = False
        self.over = False

    def start(self, delay: float = 0) -> None:
        loop = running_loop()
        if loop is not None and self._start_thread(delay):
            loop.call_later(self._pause, self._deliver_until_over, loop)
            return
        self._deferred = True
        if not delay:
            self.wait()
        elif loop is not None:
            loop.call_later(delay, self.wait)

    def _start_thread(self, delay: float) -> bool:
        thread = threading.Thread(target=self._run, args=[delay], name="pref_widgets", daemon=True)
        try:
            thread.start()
        except RuntimeError:
            return False
        return True

    def report(self, item: Any) -> None:
        """Called by the work with a partial result. This is also where cancelled work stops."""
        if self.cancelled:
            raise Cancelled
        self._reports.append(item)

    def cancel(self) -> None:
        """No callback runs after this."""
        self.cancelled = self.over = True
        self._hurry.set()

    def wait(self, seconds: float | None = None) -> None:
        """Block until the job is over, or for `seconds` at most."""
        self._hurry.set()
        if self._deferred:
            self._deferred = False
            self._run(0)
        while not self.over:
            self._worked.wait(self._pause if seconds is None else seconds)
            self._deliver()
            if seconds is not None:
                return

    def ends_quickly(self) -> bool:
        """Wait a moment, and say whether that was enough."""
        self.wait(QUICK_SECONDS)
        return self.over

    def _run(self, delay: float) -> None:
        self._hurry.wait(delay)
        try:
            if not self.cancelled:
                self._result = self._work(self)
        except Cancelled:
            pass
        except Exception as error:
            self._error = error
        except KeyboardInterrupt:
            self.cancel()
            raise
        finally:
            self._worked.set()

    def _deliver_until_over(self, loop: asyncio.AbstractEventLoop) -> None:
        self._deliver()
        if not self.over:
            loop.call_later(self._pause, self._deliver_until_over, loop)

    def _deliver(self) -> None:
        with self._lock:
            if self.over:
                return
            started = time.perf_counter()
            try:
                if self._worked.is_set():
                    self.over = True
                    if self._error is not None:
                        raise self._error
                    self._on_result(self._result)
                elif self._reports:
                    self._on_reports([self._reports.popleft() for _ in range(len(self._reports))])
                    # Large updates come less often, so that drawing never starves the work.
                    self._pause = max(SECONDS_BETWEEN_UPDATES, 8 * (time.perf_counter() - started))
            except Exception as error:
                self.cancel()
                self._on_error(error)
