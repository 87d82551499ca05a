"""Probabilities per offered alternative, rearranged as one array per name."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list, positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import listing, plain
from pref_widgets.data_processing import PosetVector, column_key
from pref_widgets.task import MAX_CELLS


def by_column(offers: PosetVector, probabilities: np.ndarray, column: Any) -> dict[Any, np.ndarray]:
    names = as_list(column)
    for name in names:
        if name not in offers.columns:
            known = f"Those are {listing(offers.columns)}." if offers.columns else "Use outcome=."
            raise ValueError(f"{name!r} is not a column with one alternative per row. {known}")
    width = len(offers.columns)
    return {column_key(name): probabilities[offers.columns.index(name) :: width] for name in names}


def by_outcome(
    offers: PosetVector, probabilities: np.ndarray, outcome: Any, trained: pd.Index
) -> dict[Any, np.ndarray]:
    """An outcome is an entity, or a vector with one winner for each decision."""
    if outcome is None:
        names = offers.entities.tolist()
    elif isinstance(outcome, tuple) and outcome in offers.entities:
        names = [outcome]
    else:
        names = list(dict.fromkeys(map(plain, as_list(outcome))))
    if names and all(isinstance(name, PosetVector) for name in names):
        return {vector: _of_winners(offers, probabilities, vector) for vector in names}
    codes = positions_in(offers.entities, names)
    for name, code in zip(names, codes, strict=True):
        if code < 0 and name not in trained:
            hint = did_you_mean(name, offers.entities)
            raise ValueError(f"{name!r} is neither offered nor known from training.{hint}")
    if len(names) * len(offers) > MAX_CELLS:
        raise ValueError(
            f"{len(names):,} outcomes of {len(offers):,} decisions pass the limit of "
            f"{MAX_CELLS:,} cells. Name fewer, or use column= or predict_proba_rows."
        )
    slots = np.full(len(offers.entities), -1)
    slots[codes[codes >= 0]] = np.flatnonzero(codes >= 0)
    rows = np.flatnonzero(slots[offers.codes] >= 0)
    table = np.zeros((len(names), len(offers)))
    table[slots[offers.codes[rows]], offers.segments.owner[rows]] = probabilities[rows]
    return dict(zip(names, table, strict=True))


def _of_winners(offers: PosetVector, probabilities: np.ndarray, vector: PosetVector) -> np.ndarray:
    chosen = offers.aligned_levels(vector) == 0
    if (offers.segments.sum(chosen) != 1).any():
        raise ValueError("A vector given as an outcome must have one winner in each decision.")
    return probabilities[chosen]
