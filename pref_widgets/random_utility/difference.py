"""One entity against another: the gap, how sure it is, and what would settle it."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pref_widgets.random_utility.inference import critical_value, estimates_table
from pref_widgets.random_utility.leaderboard import rescaled
from pref_widgets.random_utility.results import FitResults

_EQUAL = 1e-7


def difference(
    results: FitResults, a: Hashable, b: Hashable, level: float, scale: str, errors: str | None
) -> pd.Series:
    results.require_listed([a, b])
    codes = results.entity_numbers([a, b])
    if codes[0] == codes[1]:
        raise ValueError(f"A difference needs two entities, not {a!r} twice.")
    gap, error, degrees = results.differences(codes[:1], codes[1:], errors)
    if np.isnan(gap[0]):
        raise ValueError(f"No chain of comparisons links {a!r} to {b!r}, so neither is ahead.")
    found = estimates_table(np.array([0]), gap, error, degrees, level, 0).iloc[0]
    if scale == "elo":
        per_strength = np.diff(rescaled(results, np.arange(2.0), scale))[0]
        found[["estimate", "std_error", "lower", "upper"]] *= per_strength
    win, loss = results.family.win_chances(results.leads(codes), results.values)[[0, 1], [1, 0]]
    found["win_probability"] = win
    found["more_comparisons"] = 0
    if not found["p_value"] < 1 - level:
        # Further comparisons are taken to be as noisy, and as alike, as those so far.
        plain = results.differences(codes[:1], codes[1:], results.inference.model_based)[1]
        unit = results.family.log_odds_per_strength
        per_game = (unit * plain[0] / error[0]) ** 2 * win * loss / (win + loss)
        bar = critical_value(level, degrees[0])
        wanted = (bar / gap[0]) ** 2 if abs(gap[0]) > _EQUAL else np.inf
        found["more_comparisons"] = np.ceil(max((wanted - error[0] ** -2) / per_game, 1))
    return found.rename(f"{a} - {b}")
