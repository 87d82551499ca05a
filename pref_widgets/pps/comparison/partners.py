"""Columns that no longer go with the others, as when reversed or joined to the wrong rows."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Rows, Table
from pref_widgets.pps.correlations import standard_ranks

_LEAST_CHANGE, _STANDARD_ERRORS = 0.2, 5.5
_MOST_PARTNERS = 500


def changed_partners(
    samples: Sequence[tuple[Table, Array]],
    names: Sequence[Hashable],
    drift: Mapping[Hashable, float],
) -> dict[Hashable, str]:
    """A note for the fewest columns that account for every changed rank correlation.

    Of two columns, the one with more `drift` is blamed, or else the one with more such changes.
    """
    if len(names) < 2:
        return {}
    (before, before_noise), (after, after_noise) = (_correlations(*it, names) for it in samples)
    change = np.abs(before - after)
    change *= change > np.maximum(
        _LEAST_CHANGE, _STANDARD_ERRORS * np.sqrt(before_noise + after_noise)
    )
    np.fill_diagonal(change, 0)
    has_drift, notes = np.array([drift[name] > 0 for name in names]), {}
    while change.any():
        totals = change.sum(axis=1, dtype=float).round(3)
        blame = (totals > 0) * (1 + totals + has_drift * totals.max())
        blamed = np.flatnonzero(blame == blame.max())
        for at in blamed.tolist():
            other = int(change[at].argmax())
            notes[names[at]] = (
                f"Its rank correlation with {names[other]} went from "
                f"{before[at, other]:z.2f} to {after[at, other]:z.2f}."
            )
        change[blamed] = change[:, blamed[blamed < _MOST_PARTNERS]] = 0
    return notes


def _correlations(table: Table, positions: Array, names: Sequence[Hashable]) -> tuple[Array, Array]:
    """Columns by partners, and the variance of each. Rare values make that large."""
    ranks = standard_ranks(
        [table.column(name) for name in names], Rows(positions, table.sampling.reaches[0])
    )
    correlations = ranks @ ranks[:_MOST_PARTNERS].T
    ranks **= 2
    return correlations, ranks @ ranks[:_MOST_PARTNERS].T
