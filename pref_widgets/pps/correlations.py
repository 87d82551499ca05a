"""Pearson's and Spearman's coefficients, on the rows that the scores use."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Column, Rows, Table
from pref_widgets.pps.results import name_index


def correlations(
    table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]
) -> pd.DataFrame:
    """One row for each pair, one feature after another."""
    pearson, spearman = coefficients(table, features, targets)
    return pd.DataFrame(
        {
            "x": name_index(features).repeat(len(targets)),
            "y": name_index(targets).take(np.tile(np.arange(len(targets)), len(features))),
            "pearson": pearson.ravel(),
            "spearman": spearman.ravel(),
        }
    )


def coefficients(table: Table, features: Sequence[Hashable], targets: Sequence[Hashable]) -> Array:
    """Pearson's and Spearman's coefficients, each as features by targets."""
    result = np.full((2, len(features), len(targets)), np.nan)
    by_rows = defaultdict(list)
    target_sets = _alike(table, targets)
    for x_at, x_columns in _alike(table, features):
        for y_at, y_columns in target_sets:
            complete = table.complete(x_columns[0], y_columns[0], keep_missing=False)
            by_rows[complete].append((x_at, x_columns, y_at, y_columns))
    for complete, rectangles in by_rows.items():
        if complete[0].bit_count() < 2:
            continue
        rows = table.sampling.rows(*complete, shuffled=False)
        columns = {c for _, xs, _, ys in rectangles for c in (*xs, *ys)}
        units = {column: _unit_vectors(column, rows) for column in columns}
        for x_at, x_columns, y_at, y_columns in rectangles:
            left = np.stack([units[column] for column in x_columns], axis=1)
            right = np.stack([units[column] for column in y_columns], axis=2)
            result[:, x_at[:, None], y_at] = left @ right
    return result.clip(-1, 1)


def correlation_of_changes(table: Table, x: Hashable, y: Hashable) -> tuple[float, int]:
    """Spearman's coefficient of two columns' steps from row to row, or 0, and how many steps.

    Any two columns that drift are correlated, but their steps are only if they move together.
    """
    columns = table.column(x), table.column(y)
    rows = table.sampling.rows(*table.complete(*columns, keep_missing=False), shuffled=False)
    if len(rows) < 3 or not all(column.is_ordered for column in columns):
        return 0.0, 0
    ranks = [pd.Series(np.diff(column.numbers(rows))).rank().to_numpy() for column in columns]
    if min(each.std() for each in ranks) == 0:
        return 0.0, 0
    return float(np.corrcoef(ranks)[0, 1]), len(rows) - 1


def _alike(table: Table, names: Sequence[Hashable]) -> list[tuple[Array, list[Column]]]:
    """The ordered columns, in sets that share their missing values: positions and columns."""
    sets = defaultdict(list)
    for position, name in enumerate(names):
        column = table.column(name)
        if column.is_ordered:
            sets[column.present_bits(table.sampling.n_rows)].append(position)
    return [(np.array(at), [table.column(names[i]) for i in at]) for at in sets.values()]


def _unit_vectors(column: Column, rows: Rows) -> Array:
    """The values and their ranks, each centred and of length one; NaN for a constant."""
    vectors = np.empty((2, len(rows)))
    vectors[0] = column.numbers(rows)
    vectors[1] = column.coded(rows).ranks()
    vectors -= vectors[:, :1].copy()  # exactly zero for a constant, which the mean may not give
    vectors -= vectors.mean(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        vectors /= np.abs(vectors).max(axis=1, keepdims=True)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return vectors


def standard_ranks(columns: Sequence[Column], rows: Rows) -> Array:
    """Columns by rows, whose products are rank correlations. A missing value is middling."""
    ranks = np.zeros((len(columns), len(rows)), np.float32)
    for line, column in zip(ranks, columns, strict=True):
        is_present = column.present(rows.reach).take(rows.positions)
        if is_present.any():
            own = column.coded(rows).ranks()[is_present] - np.count_nonzero(is_present) / 2
            line[is_present] = own / max(float(np.sqrt(own @ own)), 1e-9)
    return ranks
