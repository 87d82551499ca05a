"""A fit's entities side by side: in order with intervals, and each against each."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._problems import listing, warn
from pref_widgets.random_utility import inference
from pref_widgets.random_utility.results import FitResults

MAX_WIN_MATRIX_ENTITIES = 5000
SCALES = ("strength", "elo", "probability")
_ELO_CENTRE, _ELO_PER_LOG_ODDS = 1000, 400 / np.log(10)


def leaderboard(
    results: FitResults,
    level: float,
    reference: Hashable,
    scale: str,
    errors: str | None,
    resamples: inference.Resamples | None,
) -> pd.DataFrame:
    results.require_listed([] if reference is None else [reference])
    origin = None if reference is None else int(results.entity_numbers([reference])[0])
    strengths, components = results.standings, results.estimate.components
    order, ranks = inference.best_first(strengths, components)
    root, degrees = results.strength_root(errors, origin), results.strength_degrees(errors)
    moves = None
    if resamples is not None:
        moves = results.centred(results.total_strengths(resamples.params)) - strengths[:, None]
    spread = root if moves is None else _as_root(moves)
    typical = float(np.median(degrees))
    rank_best, rank_worst = results.rank_ranges(spread, level, typical)
    tiers = inference.tiers(strengths, spread, components, level, typical)
    if origin is not None:
        unlinked = np.where(components == components[origin], 0, np.nan)[:, None]
        strengths, root = strengths - strengths[origin], root - root[origin] + unlinked
        moves = None if moves is None else moves - moves[origin] + unlinked
        degrees = np.minimum(degrees, degrees[origin])
    error, reach = np.sqrt(np.vecdot(root, root)), inference.critical_value(level, degrees)
    lower, upper = strengths - reach * error, strengths + reach * error
    if resamples is not None and moves is not None:
        sound = ~resamples.too_thin & (origin is None or not resamples.too_thin[origin])
        _warn_of_thin(results.entities[resamples.too_thin])
        # Percentiles know nothing of few groups, so they are stretched as t stretches the normal.
        stretch = reach / inference.critical_value(level)
        bounds = strengths + stretch * np.quantile(
            moves, [(1 - level) / 2, (1 + level) / 2], axis=1
        )
        error = np.where(sound, moves.std(axis=1, ddof=1), error)
        lower, upper = np.where(sound, bounds, [lower, upper])
    if scale != "strength":
        above, below = (rescaled(results, strengths + step, scale) for step in (1e-4, -1e-4))
        error = error * (above - below) / 2e-4
        strengths, lower, upper = (rescaled(results, x, scale) for x in (strengths, lower, upper))
    table = {
        "entity": results.entities,
        "strength": strengths,
        "std_error": error,
        "lower": lower,
        "upper": upper,
        "rank": ranks,
        "rank_best": np.minimum(rank_best, ranks),
        "rank_worst": np.maximum(rank_worst, ranks),
        "comparisons": _comparisons(results),
        "component": components,
        "tier": tiers,
    }
    ordered = pd.DataFrame({name: values[order] for name, values in table.items()})
    return results.finished_leaderboard(ordered, order)


def _as_root(moves: np.ndarray) -> np.ndarray:
    return (moves - moves.mean(axis=1, keepdims=True)) / np.sqrt(moves.shape[1] - 1)


def _warn_of_thin(entities: pd.Index) -> None:
    if len(entities):
        warn(
            f"Too few data to resample, so these keep the formula's interval: {listing(entities)}."
        )


def rescaled(results: FitResults, strengths: np.ndarray, scale: str) -> np.ndarray:
    if scale == "elo":
        return _ELO_CENTRE + _ELO_PER_LOG_ODDS * results.family.log_odds_per_strength * strengths
    return results.family.win_chances(strengths, results.values)


def win_matrix(results: FitResults, entities: Sequence[Any] | None) -> pd.DataFrame:
    strengths, components = results.standings, results.estimate.components
    order = inference.best_first(strengths, components)[0]
    codes = order if entities is None else results.entity_numbers(entities)
    if len(codes) > MAX_WIN_MATRIX_ENTITIES:
        raise ValueError(
            f"A win matrix takes up to {MAX_WIN_MATRIX_ENTITIES:,} entities, not "
            f"{len(codes):,}. Name those to compare, with entities=."
        )
    chances = results.family.win_chances(results.leads(codes), results.values)
    chances[components[codes, None] != components[codes]] = np.nan
    labels = results.entities[codes]
    return pd.DataFrame(chances, labels.rename("entity"), labels.rename("opponent"))


def _comparisons(results: FitResults) -> np.ndarray:
    """The decisions in which each entity met another."""
    task = results.task.merged()
    segments = task.truth.segments
    weights = segments.spread(task.decision_weights * (segments.sizes > 1))
    counts = np.bincount(task.truth.codes, weights, len(task.entities))
    if results.task.teams and results.scaling.n_strengths:
        counts = counts @ results.task.teams.members
    return counts if (counts % 1).any() else counts.astype(np.int64)
