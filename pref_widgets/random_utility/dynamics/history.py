"""Strengths through time, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._ragged import ranges
from pref_widgets.random_utility.dynamics.results import DynamicResults
from pref_widgets.random_utility.inference import critical_value
from pref_widgets.random_utility.leaderboard import rescaled

MAX_HISTORY_ROWS = 50_000_000


def history_table(
    results: DynamicResults,
    entities: Sequence[Any] | None,
    times: Sequence[Any] | int | None,
    level: float,
    scale: str,
) -> pd.DataFrame:
    reach = critical_value(level)
    codes = (
        np.arange(len(results.entities)) if entities is None else results.entity_numbers(entities)
    )
    if times is None:
        codes, values = _when_they_played(results, codes)
    else:
        codes, values = _at_shared_times(results, codes, times)
    strengths, errors = results.strengths_at(codes, results.paths.clock.read(values))
    columns = {
        "strength": strengths,
        "lower": strengths - reach * errors,
        "upper": strengths + reach * errors,
    }
    if scale != "strength":
        columns = {name: rescaled(results, column, scale) for name, column in columns.items()}
    labels = {"entity": results.entities[codes], "time": results.labels_of(values)}
    return pd.DataFrame(labels | columns)


def _when_they_played(results: DynamicResults, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """And at the last time of all, where the leaderboard stands."""
    careers = results.paths.design.careers
    sizes = np.diff(careers.starts)[codes]
    codes, ends = codes.repeat(sizes + 1), np.cumsum(sizes)
    keys = careers.keys[ranges(careers.starts[codes[ends + np.arange(len(ends))]], sizes)]
    moments = np.insert(keys, ends, 2.0 * codes[ends + np.arange(len(ends))] + 1) - 2.0 * codes
    is_new = (np.diff(codes, prepend=-1) != 0) | (np.diff(moments, prepend=-1) != 0)
    return codes[is_new], results.times_at(moments[is_new])


def _at_shared_times(
    results: DynamicResults, codes: np.ndarray, times: Sequence[Any] | int
) -> tuple[np.ndarray, np.ndarray]:
    """From each entity's first decision on."""
    values, debuts = results.times, results.paths.debuts[codes]
    if not isinstance(times, int | np.integer):
        values = np.unique(np.array([results.task.time_of(one) for one in times], values.dtype))
    elif times < 2:
        raise ValueError(
            f"times is a list of times, or how many to take, 2 or more, not {times!r}."
        )
    elif len(codes):
        values = values[values >= results.times_at(debuts.min(keepdims=True))[0]]
        if len(values) > times and not results.task.seasons:
            values = np.unique(values[0] + (values[-1] - values[0]) * np.linspace(0, 1, times))
    if len(codes) * len(values) > MAX_HISTORY_ROWS:
        raise ValueError(
            f"A history takes up to {MAX_HISTORY_ROWS:,} rows, not {len(codes) * len(values):,}. "
            "Name fewer entities or times."
        )
    entity, time = np.nonzero(debuts[:, None] <= results.paths.clock.read(values))
    return codes[entity], values[time]
