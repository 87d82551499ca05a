"""Estimates and their errors as the tables that users read."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri


def critical_value(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}.")
    return float(ndtri((1 + level) / 2))


def normal_interval(
    estimates: np.ndarray, root: np.ndarray, level: float
) -> tuple[np.ndarray, ...]:
    """Standard errors, then lower and upper bounds, from a root of the covariance."""
    errors = np.sqrt(np.vecdot(root, root))
    margin = critical_value(level) * errors
    return errors, estimates - margin, estimates + margin


def percentiles(estimates: np.ndarray, root: np.ndarray, level: float) -> tuple[np.ndarray, ...]:
    """The same from bootstrap samples, which stand in the root's place."""
    bounds = np.quantile(root, [(1 - level) / 2, (1 + level) / 2], axis=1)
    return root.std(axis=1, ddof=1), *bounds


def estimates_table(
    names: np.ndarray, estimates: np.ndarray, errors: np.ndarray, level: float, null: np.ndarray
) -> pd.DataFrame:
    """`null` is each estimate's value under the hypothesis of no effect."""
    margin = critical_value(level) * errors
    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = 2 * ndtr(-np.abs(estimates - null) / errors)
    return pd.DataFrame(
        {
            "estimate": estimates,
            "std_error": errors,
            "lower": estimates - margin,
            "upper": estimates + margin,
            "p_value": p_values,
        },
        index=pd.Index(names, name="term", dtype=object),
    )


def best_first(strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order, and each entity's rank. Strengths equal but for rounding share the best one."""
    order = np.argsort(-strengths, kind="stable")
    drops = np.append(True, -np.diff(strengths[order]) > 1e-7)
    ranks = np.empty(len(order), dtype=np.intp)
    ranks[order] = np.maximum.accumulate(drops * np.arange(1, len(order) + 1))
    return np.argsort(ranks, kind="stable"), ranks


def rank_ranges(
    lower: np.ndarray, upper: np.ndarray, components: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """An entity is surely above another only if they are linked and their intervals are apart."""
    n = len(lower)
    bounds = np.nan_to_num(lower, nan=-np.inf) - 1e-7, np.nan_to_num(upper, nan=np.inf) + 1e-7
    places = np.unique(np.concatenate(bounds), return_inverse=True)[1].reshape(2, n)
    low, high = places + 2 * n * components  # Components now follow each other on one line.
    ends = np.cumsum(np.bincount(components))
    above = ends[components] - np.searchsorted(np.sort(low), high, side="right")
    below = np.searchsorted(np.sort(high), low) - np.append(0, ends)[components]
    return 1 + above, n - below
