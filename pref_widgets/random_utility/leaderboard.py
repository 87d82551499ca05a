"""A fit's entities side by side: in order with intervals, and each against each."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.random_utility import inference
from pref_widgets.random_utility.results import FitResults
from pref_widgets.random_utility.solver import centred

MAX_WIN_MATRIX_ENTITIES = 5000
SCALES = ("strength", "elo", "probability")
_ELO_CENTRE, _ELO_PER_LOG_ODDS = 1000, 400 / np.log(10)


def leaderboard(
    results: FitResults,
    level: float,
    reference: Hashable,
    scale: str,
    errors: str | None,
    samples: np.ndarray | None,
) -> pd.DataFrame:
    """`samples` are the scaled parameters x rounds of a bootstrap, if there was one."""
    origin = None if reference is None else int(results.entity_numbers([reference])[0])
    strengths, components = results.standings, results.estimate.components
    if samples is None:
        spread, interval = results.strength_root(errors, origin), inference.normal_interval
    else:
        spread = centred(results.total_strengths(samples), components)
        interval = inference.percentiles
    error, lower, upper = interval(strengths, spread, level)
    order, ranks = inference.best_first(strengths)
    rank_best, rank_worst = inference.rank_ranges(lower, upper, components)
    if origin is not None:
        strengths, spread = strengths - strengths[origin], spread - spread[origin]
        spread[components != components[origin]] = np.nan
        error, lower, upper = interval(strengths, spread, level)
    if scale != "strength":
        above, below = (rescaled(results, strengths + step, scale) for step in (1e-4, -1e-4))
        error = error * (above - below) / 2e-4
        strengths, lower, upper = (rescaled(results, x, scale) for x in (strengths, lower, upper))
    table = {
        "entity": results.task.entities,
        "strength": strengths,
        "std_error": error,
        "lower": lower,
        "upper": upper,
        "rank": ranks,
        "rank_best": np.minimum(rank_best, ranks),
        "rank_worst": np.maximum(rank_worst, ranks),
        "comparisons": _comparisons(results),
        "component": components,
    }
    return pd.DataFrame({name: values[order] for name, values in table.items()})


def rescaled(results: FitResults, strengths: np.ndarray, scale: str) -> np.ndarray:
    if scale == "elo":
        return _ELO_CENTRE + _ELO_PER_LOG_ODDS * results.family.log_odds_per_strength * strengths
    return results.family.win_chances(strengths, results.values)


def win_matrix(results: FitResults, entities: Sequence[Any] | None) -> pd.DataFrame:
    strengths, components = results.standings, results.estimate.components
    order = inference.best_first(strengths)[0]
    codes = order if entities is None else results.entity_numbers(entities)
    if len(codes) > MAX_WIN_MATRIX_ENTITIES:
        raise ValueError(
            f"A win matrix takes up to {MAX_WIN_MATRIX_ENTITIES:,} entities, not "
            f"{len(codes):,}. Name those to compare, with entities=."
        )
    gaps = results.family.gaps(strengths, codes, results.values)
    chances = results.family.win_chances(gaps, results.values)
    chances[components[codes, None] != components[codes]] = np.nan
    labels = results.task.entities[codes]
    return pd.DataFrame(chances, labels.rename("entity"), labels.rename("opponent"))


def _comparisons(results: FitResults) -> np.ndarray:
    """The decisions in which each entity met another."""
    task = results.task.merged()
    segments = task.truth.segments
    weights = segments.spread(task.decision_weights * (segments.sizes > 1))
    counts = np.bincount(task.truth.codes, weights, len(task.entities))
    return counts if (counts % 1).any() else counts.astype(np.int64)
