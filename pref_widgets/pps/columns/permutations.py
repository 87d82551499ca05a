"""`RandomState(seed).permutation(n)`, which is how pandas, and so ppscore, samples and shuffles."""

import threading
from functools import lru_cache

import numpy as np

from pref_widgets.pps.arrays import Array

_LONGEST_KEPT = 10_000_000
_generators = threading.local()


def permutation(n: int, seed: int | None) -> Array:
    if not hasattr(_generators, "state"):
        _generators.state = np.random.RandomState()  # twenty times dearer than seeding one
    _generators.state.seed(seed)
    return _generators.state.permutation(n)


# This is the one cost that grows with a frame, and the next call is likely on the same one.
kept = lru_cache(maxsize=2)(permutation)


def sampling_order(n: int, seed: int | None) -> Array:
    return permutation(n, seed) if n > _LONGEST_KEPT else kept(n, seed)
