"""`RandomState(seed).permutation(n)`, which is how pandas, and so ppscore, samples and shuffles."""

import threading
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from pref_widgets.pps.arrays import Array

# Past this length the swaps miss the processor's cache, and following a few entries is faster.
_LONG = 700_000
_HEAD = 1 << 15
_DRAWS_AT_ONCE = 1 << 13
_LONGEST_KEPT = 10_000_000
_TURNS = np.arange(_DRAWS_AT_ONCE)
_generators = threading.local()


def permutation(n: int, seed: int | None) -> Array:
    return _seeded(seed).permutation(n)


def leading(count: int, n: int, seed: int | None) -> Array:
    """At least the first `count` entries."""
    if count <= _HEAD < _LONG < n < 2**31:
        return kept(_head, n, seed)
    return permutation(n, seed) if n > _LONGEST_KEPT else kept(permutation, n, seed)


@lru_cache(maxsize=2)
def kept(make: Callable[[int, int | None], Array], n: int, seed: int | None) -> Array:
    """This is the one cost that grows with a frame, and the next call is likely on the same one."""
    return make(n, seed)


def _seeded(seed: int | None) -> np.random.RandomState:
    if not hasattr(_generators, "state"):
        _generators.state = np.random.RandomState()  # twenty times dearer than seeding one
    _generators.state.seed(seed)
    return _generators.state


def _head(n: int, seed: int | None) -> Array:
    """The first `_HEAD` entries, with no swap made beyond them.

    NumPy swaps each place, from the last one down, with a random place at or below it. So what a
    place holds in the end came from the last place to choose it, and got there in the same way.
    """
    generator, last = _seeded(seed), n - 1
    chosen_by = np.zeros(n, np.int32)
    while last >= _HEAD:
        partners = _partners(generator, last)
        chosen_by[partners] = np.arange(last, last - len(partners), -1, dtype=np.int32)
        last -= len(partners)
    entries, moving = generator.permutation(_HEAD), np.arange(_HEAD)
    while len(moving):
        origins = chosen_by.take(entries.take(moving))
        moving = moving[origins > 0]
        entries[moving] = origins[origins > 0]
    return entries


def _partners(generator: np.random.RandomState, last: int) -> Array:
    """What `last` and some places below it swap with.

    Each draws below the next power of two until it gets no more than its own number.
    """
    span = 1 << last.bit_length()
    count = min(last - span // 2 + 1, _DRAWS_AT_ONCE)
    draws = generator.randint(span, size=count, dtype=np.uint32)
    draws = draws.compress(draws <= last).astype(np.intp)
    # Each refusal keeps the turn at a higher place, which may then take a later draw after all.
    is_taken = draws + _TURNS[: len(draws)] <= last
    n_refused = 0
    for turn in (~is_taken).nonzero()[0].tolist():
        if draws.item(turn) + turn - n_refused <= last:
            is_taken[turn] = True
        else:
            n_refused += 1
    return draws[is_taken]
