"""Forward selection: all rows suggest the next feature or pair, and the held-out folds judge it."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.selection.candidates import Candidates
from pref_widgets.pps.selection.regression import Regression

MOST_KEPT = 100
_PATIENCE = 4
# What a term must explain to count towards its feature, in rows' worth of noise.
_NOISE_ROWS = 2
_LEAST_GAIN = 0.001
# A near copy of what is kept evens out its bins, which adds up to this share of the score.
_NEAR_COPY, _LEAST_GAIN_OF_COPY = 0.15, 0.02
# Of what luck could gain: the least that a feature must promise, and then gain in squared error.
_LEAST_PROMISE, _CLOSER = 0.7, 0.9
_MOST_OFFERS = 40
# Of a term's variance: so little is only rounding, and with less than `_COPY` left it is a copy.
_LEAST_SQUARE, _COPY = 0.002, 0.03


class Entry(NamedTuple):
    feature: int
    regression: Regression
    score: float  # of all the features so far
    is_used: Array  # of each term


class Forward:
    def __init__(self, candidates: Candidates, excluded: Collection[int]) -> None:
        self._candidates, self._target = candidates, candidates.target
        self._first, self._second = candidates.needs.T
        self._is_pairs = self._first != self._second
        self.entries: list[Entry] = []
        self._start = Entry(-1, Regression.of_constant(self._target), 0.0, self._first < 0)
        self._is_kept = np.zeros(candidates.terms.n_features, bool)
        # Kept, or a copy of what is kept, so that its pairs need not bring it in.
        self._is_known = self._is_kept.copy()
        self._is_allowed = ~np.isin(np.arange(len(self._is_kept)), list(excluded))
        # What the kept terms leave of each term's products with the responses, and with itself.
        self._products = candidates.products(self._target.responses)
        self._squares = np.ones(len(self._products))
        self._left = np.ones(len(self._is_kept))  # the mean of those, for each feature

    @property
    def is_full(self) -> bool:
        return len(self.entries) >= MOST_KEPT

    @property
    def _last(self) -> Entry:
        return self.entries[-1] if self.entries else self._start

    def force(self, features: Sequence[int]) -> None:
        for feature in features:
            self._accept(self._tried([feature]))

    def grow(self, report: Callable[[float], None]) -> None:
        """Add features for as long as the held-out score rises by more than luck would raise it."""
        luck = self._target.luck(int(self._is_allowed.sum()))
        bars: dict[tuple[int, ...], float] = {}
        while not self.is_full:
            report(1 - 0.9 ** len(self.entries))
            offers = (it for it in self._offers() if it[1] > bars.get(it[0], _LEAST_PROMISE * luck))
            for features, promise in islice(offers, _PATIENCE):
                if self._is_real(tried := self._tried(features), luck):
                    self._accept(tried)
                    break
                bars[features] = 2 * promise  # It gets another turn once it looks twice as good.
            else:
                return

    def rest(self) -> list[int]:
        """The features that are not kept: the most promising first, and the excluded last."""
        order = np.lexsort((-self._candidates.scores, -self._promises()[0], ~self._is_allowed))
        return order[~self._is_kept.take(order)].tolist()

    def _is_real(self, tried: list[Entry], luck: float) -> bool:
        before, after = self._last, tried[-1]
        effect = max(self._candidates.terms.design_effects[entry.feature] for entry in tried)
        least = luck * effect * len(tried)
        gain, error = after.score - before.score, before.regression.squared_error
        is_near_copy = max(self._left[entry.feature] for entry in tried) < _NEAR_COPY
        if gain <= max(_LEAST_GAIN * len(tried), is_near_copy * _LEAST_GAIN_OF_COPY * before.score):
            return False
        # A curve can turn predictions round, or stretch a few rows' luck, so they must improve too.
        closer = 1 - after.regression.squared_error / max(error, 1e-12)
        # Beside other features they are also the steadier witness, and have half of the say.
        removed = (closer + gain / (1 - before.score)) / 2 if self.entries else gain
        return closer > _CLOSER * least and removed > least

    def _promises(self) -> tuple[Array, Array]:
        """About what share of the squared error each feature would remove, and each term.

        The terms that one new feature would bring in count for that feature, and are 0 themselves.
        """
        regression = self._last.regression
        squares = (self._squares.clip(min=0) + _LEAST_SQUARE) * self._target.n_rows
        surplus = self._products**2 / squares[:, None] - _NOISE_ROWS * regression.variances[-1]
        shares = surplus.clip(min=0).sum(axis=1) / max(regression.squares[-1].sum(), 1e-9)
        has_first, has_second = self._is_known.take(self._first), self._is_known.take(self._second)
        needs_two = self._is_pairs & ~has_first & ~has_second
        needed = np.where(has_first, self._second, self._first)
        return np.bincount(needed, shares * ~needs_two, len(self._is_kept)), shares * needs_two

    def _offers(self) -> list[tuple[tuple[int, ...], float]]:
        """Features, and pairs of new ones, with what they promise for each. The best come first."""
        of_features, of_terms = self._promises()
        is_open = self._is_allowed & ~self._is_kept
        merit = of_features if self.entries else self._candidates.scores
        best = np.flatnonzero(is_open)[np.argsort(-merit[is_open], kind="stable")]
        # At first the features' own scores order them, and promises only set them against pairs.
        promises = np.sort(of_features[is_open])[::-1]
        offers = {(at,): it for at, it in zip(best[:_MOST_OFFERS].tolist(), promises, strict=False)}
        for term in np.flatnonzero(of_terms * is_open[self._first] * is_open[self._second]):
            pair = tuple(sorted(self._candidates.needs[term].tolist(), key=lambda at: -merit[at]))
            # The two may be copies, so only the larger of their own promises counts.
            offers[pair] = offers.get(pair, of_features.take(pair).max() / 2) + of_terms[term] / 2
        return sorted(offers.items(), key=lambda offer: -offer[1])

    def _tried(self, features: Sequence[int]) -> list[Entry]:
        is_known, entries = self._is_known.copy(), [self._last]
        for feature in features:
            is_known[feature] = True
            wanted = self._of_known_pairs(is_known) | (self._first == feature) & ~self._is_pairs
            first = next(iter(self.entries or entries[1:]), None)
            entries.append(self._extended(entries[-1], feature, wanted, first))
        return entries[1:]

    def _of_known_pairs(self, is_known: Array) -> Array:
        return self._is_pairs & is_known.take(self._first) & is_known.take(self._second)

    def _extended(self, last: Entry, feature: int, wanted: Array, first: Entry | None) -> Entry:
        """The first feature has its own score, and later ones remove a share of the rest."""
        regression = last.regression.extended(self._candidates.values(wanted & ~last.is_used))
        if first is None:
            score = float(self._candidates.scores[feature])
        elif first.score:
            score = 1 - (1 - first.score) * regression.loss / max(first.regression.loss, 1e-12)
        else:
            score = 1 - regression.loss / max(self._target.baseline, 1e-12)
        return Entry(feature, regression, max(score, last.score), last.is_used | wanted)

    def _accept(self, entries: list[Entry]) -> None:
        self._take_out(entries[-1].regression, self._last.regression)
        self.entries += entries
        self._is_kept[[entry.feature for entry in entries]] = True
        terms = self._candidates.terms
        left = np.bincount(terms.owner, self._squares[: len(terms.owner)], terms.n_features)
        self._left = np.where(terms.counts, left / np.maximum(terms.counts, 1), 1)
        self._is_known = self._is_kept | (self._left < _COPY)
        last, wanted = self._last, self._of_known_pairs(self._is_known)
        if len(self.entries) > 1 and (wanted & ~last.is_used).any():
            self.entries[-1] = self._extended(last, last.feature, wanted, self.entries[0])
            self._take_out(self._last.regression, last.regression)

    def _take_out(self, regression: Regression, before: Regression) -> None:
        """Remove from every term what the newly added ones explain of it."""
        whitened, coefficients = regression.newest(len(regression.terms) - len(before.terms))
        overlaps = self._candidates.products(whitened)
        self._products = self._products - overlaps @ coefficients
        self._squares = self._squares - (overlaps**2).sum(axis=1) / self._target.n_rows
