"""Cross-validating a batch of features against prepared targets with the chosen learner."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from pref_widgets.pps import metrics
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.binned import Binned, bin_feature
from pref_widgets.pps.cells import Cells
from pref_widgets.pps.encoding import Coded
from pref_widgets.pps.folds import Folds
from pref_widgets.pps.options import Options
from pref_widgets.pps.targets import Target
from pref_widgets.pps.tree import Tree

_FEW_CLASSES = 16


class Validator:
    def __init__(self, options: Options) -> None:
        self._is_binned = options.learner == "binned"
        self._metric = metrics.roc_auc if options.metric == "roc_auc" else metrics.weighted_f1

    def prepare(self, feature: Coded) -> Coded:
        """The feature as the learner sees it."""
        return bin_feature(feature) if self._is_binned else feature

    def batch_key(self, feature: Coded, target: Target) -> Hashable:
        """Pairs can be scored together if this is the same for all of them."""
        return feature.ordered, target.folds.scheme, self._width(target)

    def pairs(self, features: Sequence[Coded], targets: Sequence[Target]) -> Array:
        """Pairs by folds: the score of each feature on the target at the same position."""
        cells = Cells(features, [target.folds for target in targets])
        learner = self._learner(cells)
        width = self._width(targets[0])
        if width:
            counts = cells.class_counts(np.concatenate([t.truth for t in targets]), width)
            return self._metric(cells, counts, learner.classes(counts))
        forms = [np.concatenate(form)[:, None] for form in _forms(targets)]
        return _errors(cells, learner, forms)[:, :, 0]

    def panel(self, targets: Sequence[Target]) -> list[Array]:
        """Numeric targets that share their folds, side by side."""
        return [np.stack(form, axis=1) for form in _forms(targets)]

    def panels(self, feature: Coded, folds: Folds, panels: Sequence[list[Array]]) -> Array:
        """Targets by folds: one feature's error on every target of the panels."""
        cells = Cells([feature], [folds])
        learner = self._learner(cells)
        return np.concatenate([_errors(cells, learner, panel)[0].T for panel in panels])

    def predictions(self, feature: Coded, target: Target) -> Array:
        """What the learner predicts for each entry, in the terms of `target.truth`."""
        cells = Cells([feature], [target.folds])
        learner = self._learner(cells)
        if target.n_classes:
            counts = cells.class_counts(target.truth, self._width(target))
            return cells.rows.spread(metrics.likeliest(learner.classes(counts)))
        return cells.rows.spread(learner.values(*self.panel([target]))[:, 0])

    def _learner(self, cells: Cells) -> Tree | Binned:
        return Binned(cells) if self._is_binned else Tree(cells)

    def _width(self, target: Target) -> int:
        """The number of classes, rounded up so that targets with a similar number share a batch."""
        if target.n_classes == 0:
            return 0
        width = 1 << (target.n_classes - 1).bit_length()
        return width if self._is_binned else max(width, _FEW_CLASSES)


def _forms(targets: Sequence[Target]) -> Iterator[tuple[Array, ...]]:
    """The truth of all the targets, then each further form of them that the learner needs."""
    return zip(*((target.truth, *target.forms) for target in targets), strict=True)


def _errors(cells: Cells, learner: Tree | Binned, forms: list[Array]) -> Array:
    return metrics.mean_absolute_error(cells, forms[0], learner.values(*forms))


def mean_of_folds(fold_scores: Array) -> Array:
    """The mean over the last axis, leaving out folds that have no score."""
    fold_scores = np.ascontiguousarray(fold_scores)
    is_scored = ~np.isnan(fold_scores)
    with np.errstate(invalid="ignore"):
        return np.where(is_scored, fold_scores, 0).sum(axis=-1) / is_scored.sum(axis=-1)


def normalise(model: Array, baseline: Array | float, is_regression: Array | bool) -> Array:
    """The share of the way from the baseline to a perfect score, and 0 below the baseline."""
    perfect = np.where(is_regression, 0.0, 1.0)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = 1 - (model - perfect) / (baseline - perfect)
    return np.where((share > 0) & (baseline != perfect), share, 0.0)
