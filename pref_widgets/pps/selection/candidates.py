"""All the terms that a selection may add, and the feature or pair that each one needs."""

from collections.abc import Sequence

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.learners import Single, SingleForecast
from pref_widgets.pps.selection.grids import Grids
from pref_widgets.pps.selection.target import TargetRows
from pref_widgets.pps.selection.terms import FeatureTerms

_MOST_LEARNT = 4
_STANDARD_ERRORS = 2
# The least share of a dropped feature's signal that a kept one must hold, to be what it repeats.
_ECHO = 0.25


class Candidates:
    """Beside the features' own terms there are *learnt* ones, each a held-out forecast.

    A feature's catches what its few terms cannot: a step, a fast wave, or a thousand postcodes.
    A pair's is its interaction.
    """

    def __init__(
        self,
        terms: FeatureTerms,
        target: TargetRows,
        singles: Sequence[Single],
        pairs: Sequence[tuple[int, int]],
        residuals: Array,
    ) -> None:
        self.terms, self.target, self._pairs = terms, target, pairs
        self.scores = np.array([it.forecast.score if it.forecast else 0 for it in singles])
        self._fold = target.fold_of_part.take(target.part)
        learnt = [
            ((at, at), term)
            for at, single in enumerate(singles)
            if single.forecast and len(single.forecast.probabilities) > terms.counts[at] + 1
            for term in self._useful(
                self._expected(single.forecast), terms.of(at), target.responses
            )
        ]
        for pair, effects in zip(
            pairs, self._interactions(residuals) if pairs else (), strict=True
        ):
            learnt += [(pair, term) for term in self._useful(effects, residuals[:0], residuals)]
        self._learnt = np.array([term for _, term in learnt], np.float32).reshape(-1, target.n_rows)
        # Terms by two: the features that each needs, which are the same unless it is a pair's.
        needs = np.array([pair for pair, _ in learnt], np.intp).reshape(-1, 2)
        self.needs = np.concatenate([terms.owner[:, None].repeat(2, axis=1), needs])

    def values(self, chosen: Array) -> Array:
        """Those of the terms where `chosen` is true."""
        own, learnt = np.split(chosen, [len(self.terms.values)])
        return np.concatenate([self.terms.values[own], self._learnt[learnt]])

    def products(self, rows: Array) -> Array:
        """Of every term with each of these."""
        return np.concatenate([self.terms.values @ rows.T, self._learnt @ rows.T], dtype=float)

    def echoes(self, kept: Sequence[int]) -> Array:
        """For each feature, the kept one that best holds what it says about the target, or -1."""
        n_features, (owner, partner) = self.terms.n_features, self.needs.T
        is_own, shares = owner == partner, np.zeros((len(kept) + 1, n_features))
        shares[-1] = _ECHO
        # A feature that says nothing is judged by its first term.
        is_first = np.isin(np.arange(len(owner)), self.terms.bounds[:-1][self.terms.counts > 0])
        signal = self.products(self.target.responses) * is_own[:, None]
        signal = np.where(self.scores.take(owner)[:, None] > 0, signal, is_first[:, None])
        norms = np.bincount(owner, (signal**2).sum(axis=1), n_features)
        members = np.argsort(owner, kind="stable")
        present, starts = np.unique(owner.take(members), return_index=True)
        for share, feature in zip(shares, kept, strict=False):
            overlaps = self.products(self.values(is_own & (owner == feature))) / self.target.n_rows
            held = np.add.reduceat((overlaps[:, None] * signal[..., None])[members], starts)
            share[present] = (held**2).sum(axis=(1, 2)) / np.maximum(norms.take(present), 1e-30)
        return np.append(np.array(kept, np.intp), -1).take(shares.argmax(axis=0))

    def _expected(self, forecast: SingleForecast) -> Array:
        """The leading responses, less each fold's mean, which would give its test rows away."""
        leaf = forecast.leaf.take(self.target.order).astype(np.intp)
        of_leaves = self.target.from_events[:_MOST_LEARNT] @ forecast.probabilities
        shares = np.bincount(leaf, minlength=len(of_leaves)) / len(leaf)
        of_leaves = (of_leaves - np.tensordot(shares, of_leaves, 1)).astype(np.float32)
        by_response = of_leaves.swapaxes(0, 1).reshape(of_leaves.shape[1], -1)
        return by_response.take(leaf * self.target.n_folds + self._fold, axis=1)

    def _interactions(self, residuals: Array) -> list[Array]:
        grids, by_fold = Grids(self.terms, self.target, self._pairs), self.target.by_fold
        sums = np.concatenate([by_fold(grids.sums(residual)) for residual in residuals], axis=2)
        squares, sizes = by_fold(grids.sums((residuals**2).sum(axis=0))), by_fold(grids.sums())
        effects = grids.interaction(sums, squares, sizes)
        n_cells = effects[0, 0, 0].size
        by_pair = np.moveaxis(effects, 0, 2).reshape(len(self._pairs), len(residuals), -1)
        keys = grids.cell + self._fold * n_cells
        return [of_cells.take(key, axis=1) for of_cells, key in zip(by_pair, keys, strict=True)]

    def _useful(self, forecasts: Array, known: Array, responses: Array) -> list[Array]:
        """The parts of the forecasts that are new beside orthonormal `known` terms, and come true.

        Where a held-out forecast is only noise, it goes against its rows, and least squares would
        turn it round.
        """
        n_rows, useful = self.target.n_rows, []
        for forecast, response in zip(forecasts, responses, strict=False):
            term = forecast - forecast.mean() - (known @ forecast / n_rows) @ known
            left = response - (known @ response / n_rows) @ known
            products = term * left
            if products.sum() > _STANDARD_ERRORS * np.sqrt(products @ products):
                useful.append(term / np.sqrt(term @ term / n_rows))
                known = np.concatenate([known, useful[-1:]])
        return useful
