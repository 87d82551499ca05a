"""Any function of a fit, with the interval that follows from the fit's own uncertainty."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from pref_widgets._problems import option, quiet
from pref_widgets.random_utility.inference import critical_value
from pref_widgets.random_utility.results import FitResults

_STEP = 1e-6
_MOST_SLOPES = 400  # With more parameters than this, as many draws of them are cheaper.

Function = Callable[[FitResults], np.ndarray]


class Measure(NamedTuple):
    estimates: np.ndarray
    errors: np.ndarray
    degrees: np.ndarray

    def bounds(self, level: float) -> dict[str, np.ndarray]:
        margin = critical_value(level, self.degrees) * self.errors
        return {"lower": self.estimates - margin, "upper": self.estimates + margin}

    def share_bounds(self, level: float) -> dict[str, np.ndarray]:
        """Symmetric in log odds, and so between 0 and 1."""
        shares = self.estimates.clip(1e-15, 1 - 1e-15)
        odds = Measure(logit(shares), self.errors / (shares * (1 - shares)), self.degrees)
        return {name: expit(bound) for name, bound in odds.bounds(level).items()}

    def table(self, level: float) -> pd.DataFrame:
        columns = {"estimate": self.estimates, "std_error": self.errors}
        return pd.DataFrame(columns | self.bounds(level))


def measure(
    results: FitResults,
    function: Function,
    errors: str | None = None,
    entities: np.ndarray | None = None,
    coarse: bool = False,
) -> Measure:
    """`entities` are those whose strengths matter, if not all. `coarse` is for slow forecasts."""
    estimates, uncertainty = function(results), results.uncertainty(errors)
    params, n = results.estimate.params, results.scaling.n_strengths
    used = np.arange(len(params))
    if entities is not None and n:
        used = np.append(np.unique(entities), used[n:])
    if coarse:
        results = copy.copy(results)
        results.family = results.family.coarse()
    with quiet():  # The estimates have given them.
        if len(used) > _MOST_SLOPES:
            draws = [function(results.at(one)) for one in uncertainty.draws(_MOST_SLOPES, 0).T]
            return Measure(estimates, np.std(draws, axis=0), np.full(len(estimates), np.inf))
        slopes, centre = np.zeros((len(estimates), len(params))), function(results.at(params))
        for number in used:
            moved = params.copy()
            moved[number] += _STEP
            slopes[:, number] = (function(results.at(moved)) - centre) / _STEP
    spread, degrees = uncertainty.of(np.nan_to_num(slopes))
    # What moves along a direction that the data leave open has no estimate, only a penalty's guess.
    open_directions = results.estimate.null_space
    sizes = np.outer(np.linalg.norm(slopes, axis=1), np.linalg.norm(open_directions, axis=0))
    is_open = (np.abs(slopes @ open_directions) > 1e-3 * sizes + 1e-7).any(axis=1)
    return Measure(estimates, np.where(is_open | np.isnan(estimates), np.nan, spread), degrees)


def in_segment(results: FitResults, segment: Any) -> FitResults:
    """The results for the people of one segment, or for everyone."""
    if segment is None:
        return results
    if not (segments := list(results.family.segments)):
        raise ValueError("This model has no segments. LatentClassLogit finds them.")
    number = segments.index(option(segment, "segment", segments))
    part = copy.copy(results)
    part.values = results.family.within(number, results.values)
    return part
