"""Cutting a matrix into blocks of bounded work, and running them one by one or through joblib."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import isqrt
from numbers import Integral
from operator import call
from typing import Any

import numpy as np

from pref_widgets._problems import ignoring_warnings
from pref_widgets.pps.arrays import Array, keep_freed_memory
from pref_widgets.pps.columns import Table, excerpt
from pref_widgets.pps.learners import LEARNERS
from pref_widgets.pps.results import Scores

MAX_PAIRS = 25_000_000

# The work in a block, counted in rows of pairs that share nothing: about a quarter of a second.
_BLOCK_ROWS = 3_200_000
_PAIR_OVERHEAD_ROWS = 1_000


def score_block(table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]) -> Scores:
    """Every feature against every target, one feature after another."""
    keep_freed_memory()
    return LEARNERS[table.options.learner].score_block(table, features, targets)


@dataclass
class _Task:
    table: Table
    features: list[Hashable]
    targets: list[Hashable]

    def __call__(self) -> Scores:
        return score_block(self.table, self.features, self.targets)

    def __reduce__(self) -> tuple[Any, ...]:
        """Threads share the table, but another process is sent only what this block reads."""
        table = excerpt(self.table, [*self.features, *self.targets])
        return _Task, (table, self.features, self.targets)


def scored_blocks(
    table: Table, features: Sequence[Hashable], targets: Sequence[Hashable], n_jobs: int | None
) -> Iterator[tuple[Array, Array, Scores]]:
    """Each block's pairs, as positions in `features` and in `targets`, with their scores."""
    blocks = _plan(table, features, targets)
    tasks = (_Task(table, [features[i] for i in x], [targets[j] for j in y]) for x, y in blocks)
    # A joblib backend cannot have been chosen unless joblib is loaded.
    if len(blocks) == 1 or (n_jobs is None and "joblib" not in sys.modules):
        results = (task() for task in tasks)
    else:
        from joblib import Parallel, delayed

        parallel = Parallel(n_jobs, return_as="generator", batch_size=1)
        results = parallel(delayed(call)(task) for task in tasks)
    try:
        for (x, y), scores in zip(blocks, results, strict=True):
            yield x.repeat(len(y)), np.tile(y, len(x)), scores
    finally:
        with ignoring_warnings(r"\d+ tasks "):  # joblib regrets any cancelled task
            results.close()


def check_work(n_features: int, n_targets: int, n_jobs: int | None) -> None:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs should be a number of workers, or -1 for all, not {n_jobs!r}.")
    if n_features * n_targets > MAX_PAIRS:
        raise ValueError(
            f"{n_features:,} features and {n_targets:,} targets make more than {MAX_PAIRS:,} "
            "pairs. Choose some with columns=, or score one target with pps.predictors."
        )


def _plan(
    table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]
) -> list[tuple[Array, Array]]:
    n_pairs = max(1, _BLOCK_ROWS // (table.sampling.size + _PAIR_OVERHEAD_ROWS))
    regions = LEARNERS[table.options.learner].plan(table, features, targets, n_pairs)
    return [tile for region in regions for tile in _tiles(*region)]


def _tiles(features: Array, targets: Array, n_pairs: int) -> list[tuple[Array, Array]]:
    """Nearly square tiles, since each feature and each target is prepared once in every tile."""
    if len(features) == 0 or len(targets) == 0:
        return []
    width = min(len(targets), max(2 * isqrt(n_pairs), n_pairs // len(features)))
    columns = np.array_split(targets, -(-len(targets) // width))
    height = max(1, n_pairs // len(columns[0]))
    return [(x, y) for x in np.array_split(features, -(-len(features) // height)) for y in columns]
