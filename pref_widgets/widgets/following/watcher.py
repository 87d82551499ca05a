"""Has every open widget look at the notebook: after each cell or callback, and in between."""

import contextlib
import threading
import time
import weakref
from typing import Any, Protocol

from IPython import get_ipython

SECONDS_BETWEEN_GLANCES = 1.0


class Follower(Protocol):
    def _look(self, at_rest: bool) -> None:
        """`at_rest` says that none of the user's code is running."""


_followers: weakref.WeakSet[Any] = weakref.WeakSet()
_lock = threading.Lock()
_glancing = False


def add(follower: Follower) -> None:
    global _glancing
    if (shell := get_ipython()) is None:
        return
    with _lock:
        _followers.add(follower)
        # Unlike post_run_cell, this also follows each message from a widget, and so each callback.
        if _after_execution not in shell.events.callbacks["post_execute"]:
            shell.events.register("post_execute", _after_execution)
        if not _glancing and hasattr(shell, "kernel"):
            _glancing = True
            with contextlib.suppress(RuntimeError):  # Pyodide has no threads.
                threading.Thread(target=_glance, name="pref_widgets watcher", daemon=True).start()


def remove(follower: Follower) -> None:
    _followers.discard(follower)


def _after_execution() -> None:
    _have_all_look(at_rest=True)


def _glance() -> None:
    """A long cell, a thread or a task can rebind a name, and no event tells of it."""
    global _glancing
    while True:
        time.sleep(SECONDS_BETWEEN_GLANCES)
        with _lock:
            if not _followers:
                _glancing = False
                return
        _have_all_look(at_rest=False)


def _have_all_look(at_rest: bool) -> None:
    with _lock:
        followers = list(_followers)
    for follower in followers:
        # An object may be caught halfway through a change. That must never fail the user's cell.
        with contextlib.suppress(Exception):
            follower._look(at_rest)
