"""A fit's strengths and terms as one labelled vector: its covariance, and draws of it."""

from numbers import Integral

import numpy as np
import pandas as pd

from pref_widgets.random_utility.results import FitResults

MAX_COVARIANCE_PARAMETERS = 10_000
MAX_DRAWN_CELLS = 500_000_000


def covariance(results: FitResults, errors: str | None) -> pd.DataFrame:
    labels = _labels(results)
    if len(labels) > MAX_COVARIANCE_PARAMETERS:
        raise ValueError(
            f"A covariance matrix takes up to {MAX_COVARIANCE_PARAMETERS:,} parameters, not "
            f"{len(labels):,}. Use draw_params, or difference for a pair."
        )
    root = (
        results.jacobian(results.family.values)
        @ results.uncertainty(errors).root[results.scaling.n_strengths :]
    )
    root[~results.identified] = np.nan
    if results.scaling.n_strengths:
        root = np.vstack([results.strength_root(errors), root])
    return pd.DataFrame(root @ root.T, labels, labels)


def draw_params(
    results: FitResults, n: int, errors: str | None, seed: int | np.random.Generator | None
) -> pd.DataFrame:
    labels = _labels(results)
    most = MAX_DRAWN_CELLS // max(len(labels), 1)
    if not isinstance(n, Integral) or not 1 <= n <= most:
        raise ValueError(f"n is a number of draws, from 1 to {most:,}, not {n!r}.")
    params = results.uncertainty(errors).draws(n, seed)
    values = results.family.values(params[results.scaling.n_strengths :])
    values[~results.identified] = np.nan
    if results.scaling.n_strengths:
        values = np.vstack([results.centred(results.total_strengths(params)), values])
    return pd.DataFrame(values.T, columns=labels).rename_axis(index="draw")


def _labels(results: FitResults) -> pd.Index:
    entities = results.entities.tolist() if results.scaling.n_strengths else []
    taken = set(entities)
    terms = [f"{name} (term)" if name in taken else name for name in results.names]
    return pd.Index([*entities, *terms], dtype=object, name="parameter", tupleize_cols=False)
