"""The nested bins of several features, laid out so that one array operation serves them all."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array, run_starts
from pref_widgets.pps.learners.binned.bins import TAIL_HALVINGS, Bins


class Hierarchy:
    """A *node* is a run of leaves. Nodes are numbered level by level, and the first are the roots,
    one for each feature. A *split* is all the nodes of one feature at one level.

    The first level parts the missing from the present, the next ones halve, and the last parts
    distinct values or labels. A bin that a level leaves whole gets no new node.
    """

    def __init__(self, features: Sequence[Bins], depth: int) -> None:
        self.features = features
        self.n_roots = len(features)
        self.leaf_bounds = bounds_of([len(bins.paths) for bins in features])
        n_leaves, n_bits = int(self.leaf_bounds[-1]), depth + TAIL_HALVINGS + 1
        self.is_mixed = np.concatenate([bins.is_mixed for bins in features])
        owner = np.arange(self.n_roots).repeat(np.diff(self.leaf_bounds))
        paths = np.concatenate([bins.paths for bins in features]) + (owner << n_bits)

        # Levels by leaves: whether a run of leaves starts there.
        starts = np.ones((n_bits + 2, n_leaves), bool)
        starts[:-1, 1:] = (paths[1:] ^ paths[:-1]) >> np.arange(n_bits, -1, -1)[:, None] > 0
        first = np.flatnonzero(starts)
        run = (starts.cumsum() - 1).reshape(starts.shape)
        length = np.diff(first, append=starts.size)
        is_node = length < length.take(run.take(first - n_leaves))
        is_node[: self.n_roots] = True
        covering = np.maximum.accumulate(((is_node.cumsum() - 1) * is_node).take(run), axis=0)

        first = first[is_node]
        self.n_nodes = len(first)
        self.node_of_leaf = covering[-1]
        level, first_leaf = np.divmod(first[self.n_roots :], n_leaves)
        # These describe the nodes below the roots.
        self.parent = covering[level - 1, first_leaf]
        is_new = run_starts(level * self.n_roots + owner.take(first_leaf))
        self.split_starts = np.flatnonzero(is_new)
        self.split = is_new.cumsum() - 1
        self.split_level, self.split_owner = level[is_new], owner.take(first_leaf[is_new])
        self._first_value = int(level.searchsorted(n_bits + 1))  # the last level has no halves
        bounds = [*np.flatnonzero(run_starts(level)).tolist(), len(level)]
        self.levels = [slice(start, stop) for start, stop in pairwise(bounds)]

    def totals(self, of_leaves: Array) -> Array:
        """Each node's sum over its leaves."""
        totals = np.empty((self.n_nodes, *of_leaves.shape[1:]), of_leaves.dtype)
        totals[self.node_of_leaf] = of_leaves
        below = totals[self.n_roots :]
        for level in reversed(self.levels):
            parents, children = self.parent[level], below[level]
            if level.start < self._first_value:
                totals[parents[::2]] = children[::2] + children[1::2]
                continue
            starts = run_starts(parents).nonzero()[0].tolist()
            for start, stop in pairwise([*starts, len(parents)]):
                np.add.reduce(children[start:stop], out=totals[parents[start]])
        return totals

    def by_split(self, below_roots: Array) -> Array:
        return np.add.reduceat(below_roots, self.split_starts, axis=0)

    def by_feature(self, of_leaves: Array) -> Array:
        return np.add.reduceat(of_leaves, self.leaf_bounds[:-1], axis=0)
