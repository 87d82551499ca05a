"""Forecasts from nested bins, each level trusted as far as its bins differ by more than noise.

All of it follows from one table of counts for each pair, by leaf, target bin and fold. Arrays here
are nodes or leaves, by events where they have them, by *fits*: each target on each of its folds.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.learners.binned.hierarchy import Hierarchy
from pref_widgets.pps.learners.binned.outcomes import Outcome

# Differences between bins count beyond this many standard deviations of what noise explains.
_MARGIN = 0.5
_ROUNDING = 1e-9


class Panel:
    """Outcomes of one sort, on one fold scheme. `rows` says where their rows are in a feature."""

    def __init__(self, outcomes: Sequence[Outcome], rows: Sequence[Array]) -> None:
        self.outcomes, self.rows_of = outcomes, rows
        self.scheme = scheme = outcomes[0].folds.scheme
        self.dtype = outcomes[0].dtype
        self.n_bins = n_bins = max(len(outcome.sizes) for outcome in outcomes)
        # Which bins make up each event, and then all of them.
        events = np.tri(n_bins - 1, n_bins) if outcomes[0].is_cumulative else np.eye(n_bins)
        self.events: Array = np.vstack([events, np.ones(n_bins)]).astype(self.dtype)
        weights = np.zeros((len(self.events), len(outcomes)))
        weights[-1] = 1
        for at, outcome in enumerate(outcomes):
            weights[: len(outcome.weights), at] = outcome.weights
        self.scales: Array = self.by_fit(np.sqrt(weights)).astype(self.dtype)
        self.noisiness = self.by_fit(np.array([outcome.noisiness for outcome in outcomes]))

        entries = [outcome.folds.spread(at) for outcome, at in zip(outcomes, rows, strict=True)]
        keys = [
            (outcome.folds.spread(outcome.bin) * len(outcomes) + at) * scheme.n_parts
            + outcome.folds.parts
            for at, outcome in enumerate(outcomes)
        ]
        share_rows = all(each is entries[0] for each in entries)
        self._entries = entries[0] if share_rows else np.concatenate(entries)
        self._keys = np.concatenate(keys).reshape(-1, len(self._entries))

    def by_fit(self, of_outcomes: Array) -> Array:
        return of_outcomes.repeat(self.scheme.n_folds, axis=-1)

    def counts(self, hierarchy: Hierarchy) -> Array:
        """Leaves by bins by the parts of each outcome."""
        stride = self.n_bins * len(self.outcomes) * self.scheme.n_parts
        counts = np.empty(hierarchy.leaf_bounds[-1] * stride, self.dtype)
        for bins, start in zip(hierarchy.features, hierarchy.leaf_bounds * stride, strict=False):
            keys = np.multiply(bins.leaf.take(self._entries), stride, dtype=np.intp) + self._keys
            size = len(bins.paths) * stride
            counts[start : start + size] = np.bincount(keys.ravel(), minlength=size)
        return counts.reshape(hierarchy.leaf_bounds[-1], self.n_bins, -1)


class Forecast:
    """Every feature of a hierarchy against every outcome of a panel.

    Events are scaled by the root of their weight, so that a loss is a plain sum of squares. With
    `prune`, a pair uses only as many levels as help on the held-out folds.
    """

    def __init__(self, hierarchy: Hierarchy, panel: Panel, prune: bool = False) -> None:
        self.hierarchy, self.panel = hierarchy, panel
        self._prune = prune
        n_folds, n_parts = panel.scheme.n_folds, panel.scheme.n_parts
        # Matrix products see only whole numbers, so they are exact whatever the batch's shape.
        # They go leaf by leaf: on a larger one BLAS would start threads, at a loss.
        events = panel.events @ panel.counts(hierarchy)
        shape = *events.shape[:2], -1
        by_part = events.reshape(len(events), -1, n_parts)
        training = (by_part @ panel.scheme.training[:n_folds].T.astype(panel.dtype)).reshape(shape)
        training *= panel.scales
        # Each holds the rows with each event, and then all the rows.
        self.tested = by_part[:, :, :n_folds].reshape(shape)
        trained = hierarchy.totals(training)
        self._sums, self.sizes = trained[:, :-1], trained[:, -1].astype(float)
        self._inverse_sizes = 1 / np.maximum(self.sizes, 1)
        self._explained = _dot(self._sums, self._sums) * self._inverse_sizes
        squares = np.einsum("nkf,kf->nf", self._sums, panel.scales[:-1])
        self._residual = np.maximum(squares - self._explained, 0)

    @cached_property
    def _shares(self) -> Array:
        """Of its parent's training rows, for each node below the roots."""
        parents = self._inverse_sizes.take(self.hierarchy.parent, axis=0)
        return self.sizes[self.hierarchy.n_roots :] * parents

    @cached_property
    def between_bins(self) -> Array:
        """Splits by fits: the sum of squares that each explains in the training rows."""
        inherited = self._shares * self._explained.take(self.hierarchy.parent, axis=0)
        return self.hierarchy.by_split(self._explained[self.hierarchy.n_roots :] - inherited)

    @cached_property
    def _trust(self) -> Array:
        """How far each node below the roots moves from its parent's forecast to its own shares.

        This is the empirical Bayes factor of a one-way analysis of variance within each split.
        """
        roots, parent, add = self.hierarchy.n_roots, self.hierarchy.parent, self.hierarchy.by_split
        sizes = self.sizes[roots:]
        rows = sizes * (sizes < self.sizes.take(parent, axis=0))  # an only child adds nothing
        is_part = rows > 0
        freedom = (1 - self._shares) * is_part
        variance = (self._residual / np.maximum(self.sizes - 1, 1)).take(parent, axis=0)
        by_chance = freedom * variance
        doubt = self.panel.noisiness * np.sqrt(2 * add(by_chance * variance))
        by_chance = add(by_chance)
        signal = self.between_bins - by_chance - _MARGIN * doubt
        # One row's worth of the parents' variance keeps a few lucky rows from seeming noiseless.
        one_row = by_chance / np.maximum(add(freedom), _ROUNDING)
        noise = (add(self._residual[roots:] * is_part) + one_row) / (add(rows - is_part) + 1)
        prior_rows = np.full(signal.shape, np.inf)
        contrast_rows = add(freedom * rows)
        is_clear = signal > 16 * np.finfo(self.panel.dtype).eps * (contrast_rows + 1)  # of rounding
        np.divide(noise * contrast_rows, signal, out=prior_rows, where=is_clear)
        prior_rows = np.maximum(prior_rows, _ROUNDING).take(self.hierarchy.split, axis=0)
        return rows / (rows + prior_rows)

    def _node_forecasts(self, trust: Array) -> Array:
        hierarchy, roots = self.hierarchy, self.hierarchy.n_roots
        own = self._inverse_sizes.copy()
        own[roots:] *= trust
        forecasts = self._sums * own.astype(self.panel.dtype)[:, None]
        below = forecasts[roots:]
        kept: Array = (1 - trust).astype(self.panel.dtype)[:, None]
        for level in hierarchy.levels:
            inherited = forecasts.take(hierarchy.parent[level], axis=0)
            inherited *= kept[level]
            below[level] += inherited
        return forecasts

    def _helpful(self, trust: Array) -> Array:
        """Whether each node's level is within the depth at which its pair's held-out loss is least.

        Rows of one group or period are alike in ways that look like signal but do not carry over.
        """
        hierarchy, roots = self.hierarchy, self.hierarchy.n_roots
        tested = hierarchy.totals(self.tested)[roots:]
        forecasts = self._node_forecasts(trust)
        before, after = forecasts.take(hierarchy.parent, axis=0), forecasts[roots:]
        change = self._gains(before, tested) - self._gains(after, tested)
        change, n_outcomes = (
            hierarchy.by_split(change) / self._all_tested[-1],
            len(self.panel.outcomes),
        )
        where = hierarchy.split_level, hierarchy.split_owner
        by_level = np.zeros((hierarchy.split_level.max() + 1, roots, n_outcomes))
        by_level[where] = change.reshape(len(change), n_outcomes, -1).sum(axis=2)
        depth = by_level.cumsum(axis=0).round(12).argmin(axis=0)
        helps = hierarchy.split_level[:, None] <= depth[hierarchy.split_owner]
        return self.panel.by_fit(helps).take(hierarchy.split, axis=0)

    @cached_property
    def _leaf_forecasts(self) -> Array:
        if not self.hierarchy.levels:  # every feature is constant
            return self._sums * self._inverse_sizes[:, None]
        trust = self._trust * self._helpful(self._trust) if self._prune else self._trust
        return self._node_forecasts(trust).take(self.hierarchy.node_of_leaf, axis=0)

    def _gains(self, forecasts: Array, tested: Array) -> Array:
        """For each row of `tested`, the squared error that a forecast saves against one of 0."""
        overlap = _dot(forecasts, tested[:, :-1] * self.panel.scales[:-1])
        return 2 * overlap - tested[:, -1] * _dot(forecasts, forecasts).astype(float)

    def _by_pair(self, of_leaves: Array) -> Array:
        """Features by outcomes by folds: the sum over each feature's leaves."""
        totals = self.hierarchy.by_feature(of_leaves)
        return totals.reshape(len(totals), len(self.panel.outcomes), -1)

    @cached_property
    def _all_tested(self) -> Array:
        """The sum over any one feature's leaves."""
        return self.tested[: self.hierarchy.leaf_bounds[1]].sum(axis=0, dtype=float)

    def losses(self) -> Array:
        """Features by outcomes by folds: the mean loss on the test rows."""
        events, n_rows = self._all_tested[:-1], self._all_tested[-1]
        squares = (events * self.panel.scales[:-1].astype(float) ** 2).sum(axis=0)
        gains = self.hierarchy.by_feature(self._gains(self._leaf_forecasts, self.tested))
        return ((squares - gains) / n_rows).reshape(len(gains), len(self.panel.outcomes), -1)

    def probabilities(self) -> Array:
        """Leaves by events by fits."""
        scales = self.panel.scales[:-1].astype(float)
        return self._leaf_forecasts / np.where(scales > 0, scales, 1)

    def mixed_variances(self) -> Array:
        """Features by outcomes: the loss of a row that is left within leaves of several values."""
        nodes, is_mixed = self.hierarchy.node_of_leaf, self.hierarchy.is_mixed[:, None]
        residual = self._by_pair(self._residual.take(nodes, axis=0) * is_mixed).sum(axis=2)
        freedom = np.maximum(self.sizes.take(nodes, axis=0) - 1, 0)
        freedom = self._by_pair(freedom * is_mixed).sum(axis=2)
        return residual / np.maximum(freedom, 1)


def _dot(first: Array, second: Array) -> Array:
    return np.einsum("nkf,nkf->nf", first, second)
