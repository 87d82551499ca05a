"""Coefficients, with the special ones put into words."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from pref_widgets import random_utility
from pref_widgets._labels import as_list
from pref_widgets.evaluation.abilities import predicts_draws, unwrapped
from pref_widgets.random_utility.likelihoods.pairs import davidson_chances


def explained_coefficients(model: Any, level: float = 0.95) -> pd.DataFrame:
    """`model.coefficients()`, with each term's `kind`, its value at `no_effect`, and a `note`.

    The kinds are effect, draws, nest and spread.
    """
    model = unwrapped(model)
    table = model.coefficients(level=level).assign(kind="effect", no_effect=0.0, note="")
    estimates, special = table["estimate"], {}
    if "position" in table.index and "position" not in model.task_.features.names:
        first = model.task_.truth.columns[0] if model.task_.truth.columns else "the first side"
        table.loc["position", "note"] = f"The advantage of being {first}."
    if predicts_draws(model):
        drawn = davidson_chances(np.zeros(1), estimates.iloc[-1])[0][2, 0]
        special["tie"] = "draws", f"Two equal sides draw {drawn:.0%} of their games."
    for name, members in nests_of(model).items():
        listed = ", ".join(map(str, members[:8])) + ", …" * (len(members) > 8)
        note = f"{listed}. At 1 they are unrelated; the lower, the closer they are as substitutes."
        special[f"nest:{name}"] = "nest", note
    if isinstance(model, random_utility.MixedLogit):
        for term in table.index[table.index.str.startswith("sd:")]:
            if (mean := term.removeprefix("sd:")) in table.index:
                special[term] = "spread", _spread(model, mean, estimates[mean], estimates[term])
    for term, (kind, note) in special.items():
        if term in table.index:
            table.loc[term, ["kind", "no_effect", "note"]] = kind, float(kind == "nest"), note
    table.loc[table["std_error"].isna(), "note"] = "The data do not identify this term."
    return table


def nests_of(model: Any) -> dict[Any, list[Any]]:
    model = unwrapped(model)
    nests = model.nests or {} if isinstance(model, random_utility.NestedLogit) else {}
    return {name: as_list(members) for name, members in nests.items()}


def _spread(model: "random_utility.MixedLogit", term: str, mean: float, deviation: float) -> str:
    kinds = {str(name): kind.casefold() for name, kind in (model.random or {}).items()}
    feature = max((name for name in kinds if term.startswith(name)), key=len, default="")
    if "log" in kinds.get(feature, ""):
        return f"Both terms of {term} describe the logarithm of the size of its effect."
    positive = ndtr(mean / deviation) if deviation else float(mean > 0)
    return f"The effect of {term} is positive for {positive:.0%} of decision makers."
