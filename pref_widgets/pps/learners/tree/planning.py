"""Which pairs cost the tree more than others, and which less."""

import numpy as np

from pref_widgets.pps.columns import Column, Table
from pref_widgets.pps.learners.learner import Names, Region

# Pairs that share their rows and folds with many others cost this many times less.
_SHARING_GAIN = 10
# Features with this many labels among their examples cost this many times more.
_MANY_LABELS = 150
_PEELING_COST = 3


def plan(table: Table, features: Names, targets: Names, n_pairs: int) -> list[Region]:
    if len(features) * len(targets) * _PEELING_COST <= n_pairs:
        return [(np.arange(len(features)), np.arange(len(targets)), n_pairs)]
    peels = np.array([_has_many_labels(table.column(name)) for name in features])
    reach = table.sampling.reaches[0]
    shares = np.array(
        [c.kind == "numeric" and c.present(reach).all() for c in map(table.column, targets)]
    )
    plain = np.flatnonzero(~peels)
    return [
        (plain, np.flatnonzero(shares), n_pairs * _SHARING_GAIN),
        (plain, np.flatnonzero(~shares), n_pairs),
        (np.flatnonzero(peels), np.arange(len(targets)), max(1, n_pairs // _PEELING_COST)),
    ]


def _has_many_labels(column: Column) -> bool:
    if column.kind != "categorical":
        return False
    return len(set(map(str, column.examples))) > _MANY_LABELS
