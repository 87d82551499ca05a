"""Scoring one block of features against targets with the tree, sharing what pairs share."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Coded, Column, Rows, Table
from pref_widgets.pps.learners.ledger import Ledger, NoModel, coded_feature, is_id, mean_of_folds
from pref_widgets.pps.learners.tree.targets import Target, TargetMaker
from pref_widgets.pps.learners.tree.validation import Validator
from pref_widgets.pps.results import Scores

# Values in one array operation: enough to hide the cost of calling NumPy, few enough for the cache.
_BATCH_VALUES = 60_000
# Peeling takes as many rounds for one pair as for many, so it is best done for many at once.
_PEELING_BATCH_VALUES = 600_000
_MANY_CATEGORIES = 24
# A feature with this many target values to predict is worth laying out once for all its targets.
_PANEL_FROM = 12_000


def score_block(table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]) -> Scores:
    """Every feature against every target, one feature after another."""
    return _TreeBlock(table, features, targets).run()


@dataclass
class _Batch:
    """Pairs that wait to be scored together."""

    places: list[int] = field(default_factory=list)
    features: list[Coded] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    n_values: int = 0


class _TreeBlock:
    def __init__(
        self, table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]
    ) -> None:
        self._table = table
        self._ledger = Ledger(table, features, targets)
        self._features, self._targets = self._ledger.features, self._ledger.targets
        self._maker = TargetMaker(table)
        self._validator = Validator(table.options)
        self._batches: dict[Hashable, _Batch] = defaultdict(_Batch)
        self._scores = self._ledger.scores

    def run(self) -> Scores:
        for complete, wanted in self._pairs_by_rows().items():
            self._score_on(self._table.rows_of(complete), wanted)
        for batch in self._batches.values():
            self._flush(batch)
        return self._scores

    def _pairs_by_rows(self) -> dict[tuple[int, int], dict[int, list[int]]]:
        """For each set of complete rows: the features that use it, and their targets."""
        pairs: dict[tuple[int, int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for i, feature in enumerate(self._features):
            for j, target in enumerate(self._targets):
                complete = self._table.complete(feature, target)
                if feature is target:
                    place = i * len(self._targets) + j
                    self._ledger.settle(place, "predict_itself")
                    self._scores.n_rows[place] = min(
                        complete[0].bit_count(), self._table.sampling.size
                    )
                else:
                    pairs[complete][i].append(j)
        return pairs

    def _score_on(self, rows: Rows, wanted: dict[int, list[int]]) -> None:
        """Score the pairs that share `rows`: the features in `wanted` against their targets."""
        n_rows = len(rows)
        targets: dict[int, Target | NoModel] = {}
        ready: list[tuple[int, Coded, dict[int, Target]]] = []
        for i, columns in wanted.items():
            first_place = i * len(self._targets)
            feature: Coded | NoModel = "empty_dataframe_after_dropping_na"
            if n_rows:
                feature = self._ledger.attempt(_prepare_feature, self._features[i], rows)
            fitted = {}
            for j in columns:
                self._scores.n_rows[first_place + j] = n_rows
                if not isinstance(feature, Coded):
                    self._ledger.settle(first_place + j, feature)
                    continue
                if j not in targets:
                    targets[j] = self._ledger.attempt(self._maker.target, self._targets[j], rows)
                if isinstance(target := targets[j], Target):
                    fitted[j] = target
                else:
                    self._ledger.settle(first_place + j, target)
            if isinstance(feature, Coded):
                ready.append((first_place, feature, fitted))

        panel = _TreePanel(targets, self._validator) if len(targets) > 2 else None
        for first_place, feature, fitted in ready:
            if panel and (shared := panel.worth_sharing(feature, fitted)):
                errors = panel.errors(feature, shared)
                self._record(np.add(first_place, shared), [fitted.pop(j) for j in shared], errors)
            for j, target in fitted.items():
                self._enqueue(first_place + j, feature, target)

    def _enqueue(self, place: int, feature: Coded, target: Target) -> None:
        peels = _has_many_categories(feature)
        batch = self._batches[self._validator.batch_key(feature, target), peels]
        batch.places.append(place)
        batch.features.append(feature)
        batch.targets.append(target)
        batch.n_values += len(target.truth) + len(feature.levels) * target.folds.scheme.n_parts // 2
        if batch.n_values > (_PEELING_BATCH_VALUES if peels else _BATCH_VALUES):
            self._flush(batch)

    def _flush(self, batch: _Batch) -> None:
        if batch.places:
            fold_scores = self._validator.pairs(batch.features, batch.targets)
            self._record(np.array(batch.places), batch.targets, fold_scores)
        batch.places, batch.features, batch.targets, batch.n_values = [], [], [], 0

    def _record(self, places: Array, targets: Sequence[Target], fold_scores: Array) -> None:
        baselines = np.array([target.baseline.score for target in targets])
        self._ledger.record(places, not targets[0].n_classes, mean_of_folds(fold_scores), baselines)


class _TreePanel:
    """The numeric targets on one set of rows. One layout of a feature serves all of them."""

    def __init__(self, targets: dict[int, Target | NoModel], validator: Validator) -> None:
        numeric = {j: t for j, t in targets.items() if isinstance(t, Target) and not t.n_classes}
        folds = next((target.folds for target in numeric.values()), None)
        shared = {j: target for j, target in numeric.items() if target.folds is folds}
        self._position = {j: position for position, j in enumerate(shared)}
        self._targets = list(shared.values())
        self._n_rows = len(folds.parts) if folds else 0
        self._validator = validator
        self._slices: list[Array] = []

    def worth_sharing(self, feature: Coded, wanted: dict[int, Target]) -> list[int]:
        """The wanted targets that are in the panel, unless they are too few to pay for it."""
        if _has_many_categories(feature):
            return []
        shared = [j for j in wanted if j in self._position]
        pays = len(shared) * self._n_rows >= _PANEL_FROM and 4 * len(shared) > len(self._targets)
        return shared if pays else []

    def errors(self, feature: Coded, shared: list[int]) -> Array:
        """The `shared` targets by folds."""
        if not self._slices:
            n_slices = -(-len(self._targets) // max(8, 2 * _BATCH_VALUES // self._n_rows))
            width = -(-len(self._targets) // n_slices)
            self._slices = [
                self._validator.panel(self._targets[start : start + width])
                for start in range(0, len(self._targets), width)
            ]
        errors = self._validator.panels(feature, self._targets[0].folds, self._slices)
        return errors[[self._position[j] for j in shared]]


def _prepare_feature(column: Column, rows: Rows) -> Coded | str:
    coded = coded_feature(column, rows)
    return "feature_is_id" if is_id(coded) else coded


def _has_many_categories(feature: Coded) -> bool:
    return not feature.ordered and len(feature.levels) > _MANY_CATEGORIES
