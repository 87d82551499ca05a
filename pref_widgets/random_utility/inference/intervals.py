"""Estimates and their errors as the tables that users read."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtr, stdtrit

_AS_GOOD_AS_NORMAL = 1e7


def critical_value(level: Any, degrees: Any = np.inf) -> Any:
    """How many standard errors a two-sided interval reaches, by Student's t."""
    if not np.all((np.asarray(level) > 0) & (np.asarray(level) < 1)):
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}.")
    normal = ndtri((1 + level) / 2)
    if np.all(degrees > _AS_GOOD_AS_NORMAL):
        return normal + np.zeros(np.shape(degrees))
    return stdtrit(np.minimum(degrees, _AS_GOOD_AS_NORMAL), (1 + level) / 2)


def estimates_table(
    names: np.ndarray,
    estimates: np.ndarray,
    errors: np.ndarray,
    degrees: np.ndarray,
    level: float,
    null: np.ndarray | float,
) -> pd.DataFrame:
    """`null` is each estimate's value under the hypothesis of no effect."""
    margin = critical_value(level, degrees) * errors
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = -np.abs(estimates - null) / errors
    tails = stdtr(np.minimum(degrees, _AS_GOOD_AS_NORMAL), distance)
    return pd.DataFrame(
        {
            "estimate": estimates,
            "std_error": errors,
            "lower": estimates - margin,
            "upper": estimates + margin,
            "p_value": 2 * np.where(degrees > _AS_GOOD_AS_NORMAL, ndtr(distance), tails),
        },
        index=pd.Index(names, name="term", dtype=object),
    )
