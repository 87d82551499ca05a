"""Cross-validating a batch of features against prepared targets with the tree."""

from collections.abc import Hashable, Sequence

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Coded
from pref_widgets.pps.learners.folds import Folds
from pref_widgets.pps.learners.tree import metrics
from pref_widgets.pps.learners.tree.cells import Cells
from pref_widgets.pps.learners.tree.predictions import Tree
from pref_widgets.pps.learners.tree.targets import Target
from pref_widgets.pps.options import Options

_FEW_CLASSES = 16


class Validator:
    def __init__(self, options: Options) -> None:
        self._metric = metrics.roc_auc if options.metric == "roc_auc" else metrics.weighted_f1

    def batch_key(self, feature: Coded, target: Target) -> Hashable:
        """Pairs can be scored together if this is the same for all of them."""
        return feature.ordered, target.folds.scheme, self._width(target)

    def pairs(self, features: Sequence[Coded], targets: Sequence[Target]) -> Array:
        """Pairs by folds: the score of each feature on the target at the same position."""
        cells = Cells(features, [target.folds for target in targets])
        tree = Tree(cells)
        width = self._width(targets[0])
        if width:
            counts = cells.class_counts(np.concatenate([t.truth for t in targets]), width)
            return self._metric(cells, counts, tree.classes(counts))
        truth = np.concatenate([target.truth for target in targets])
        return _errors(cells, tree, truth[:, None])[:, :, 0]

    def panel(self, targets: Sequence[Target]) -> Array:
        """Numeric targets that share their folds, side by side."""
        return np.stack([target.truth for target in targets], axis=1)

    def panels(self, feature: Coded, folds: Folds, panels: Sequence[Array]) -> Array:
        """Targets by folds: one feature's error on every target of the panels."""
        cells = Cells([feature], [folds])
        tree = Tree(cells)
        return np.concatenate([_errors(cells, tree, panel)[0].T for panel in panels])

    def predictions(self, feature: Coded, target: Target) -> Array:
        """What the tree predicts for each entry, in the terms of `target.truth`."""
        cells = Cells([feature], [target.folds])
        tree = Tree(cells)
        if target.n_classes:
            counts = cells.class_counts(target.truth, self._width(target))
            return cells.rows.spread(metrics.likeliest(tree.classes(counts)))
        return cells.rows.spread(tree.values(self.panel([target]))[:, 0])

    def _width(self, target: Target) -> int:
        """The number of classes, rounded up so that targets with a similar number share a batch."""
        if target.n_classes == 0:
            return 0
        return max(1 << (target.n_classes - 1).bit_length(), _FEW_CLASSES)


def _errors(cells: Cells, tree: Tree, truth: Array) -> Array:
    return metrics.mean_absolute_error(cells, truth, tree.values(truth))
