"""Willingness to pay: effects and brands in the units of a price."""

from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import did_you_mean
from pref_widgets.random_utility.inference import estimates_table
from pref_widgets.random_utility.market.attributes import brands_of, worths
from pref_widgets.random_utility.market.measures import in_segment, measure
from pref_widgets.random_utility.results import FitResults

_MIDDLE = 0.02  # The mean of the quantiles this near the median has its value, and a smooth slope.


def willingness_to_pay(
    results: FitResults, price: str, errors: str | None, level: float, reference: Any, segment: Any
) -> pd.DataFrame:
    terms, brands = results.scaling.terms, brands_of(results)
    if price not in terms.names:
        hint = did_you_mean(price, terms.names)
        if terms.encoding.alternative.get(price) is not None:
            hint = " It is fitted as levels, and a price must be a number."
        raise ValueError(f"The model has no term {price!r}.{hint}")
    cost, n_terms = terms.names.index(price), len(terms.names)
    if not results.identified[cost]:
        raise ValueError(f"The data do not identify the coefficient of {price!r}.")
    base = brands[:1] if reference is None else results.entity_numbers([reference])
    if reference is not None and not np.isin(base, brands).all():
        raise ValueError(f"{reference!r} has no constant that others could be compared with.")
    others = np.setdiff1d(brands, base)

    def worth(at: FitResults) -> np.ndarray:
        points, weights = worths(in_segment(at, segment), len(brands) > 0)
        gains = np.vstack([points[:n_terms], points[n_terms + others] - points[n_terms + base]])
        ratios = -gains / points[cost]
        if results.family.segments or len(weights) == 1:
            return ratios @ weights
        first = int((0.5 - _MIDDLE) * len(weights))
        return np.sort(ratios, axis=1)[:, first:-first].mean(axis=1)

    estimates, spread, degrees = measure(results, worth, errors, brands)
    components = results.estimate.components
    known = np.append(results.identified[:n_terms], components[others] == components[base])
    estimates, spread = np.where(known & np.isfinite(spread), [estimates, spread], np.nan)
    names = np.array(terms.names + terms.constant_names(others), dtype=object)
    return estimates_table(names, estimates, spread, degrees, level, np.zeros(1)).drop(price)
