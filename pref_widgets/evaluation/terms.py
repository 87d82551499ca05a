"""Coefficients, with the special ones put into words."""

from typing import Any

import pandas as pd


def explained_coefficients(model: Any, level: float = 0.95) -> pd.DataFrame:
    """A model's coefficients, with a note on each special term.

    Parameters
    ----------
    model : Model
        A fitted model or grid search.
    level : float, default=0.95
        The coverage of the intervals.

    Returns
    -------
    DataFrame
        `model.coefficients()`, with each term's `kind` (effect, draws, nest or spread), its value
        at `no_effect`, and a `note`.
    """
    table = model.coefficients(level=level).join(model.terms_[["kind", "no_effect", "note"]])
    table.loc[table["std_error"].isna(), "note"] = "The data do not identify this term."
    return table.replace({"kind": {"position": "effect"}})
