"""The columns that "all" must leave out: ids, and whatever gives the outcome away."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pref_widgets._labels import joint_codes
from pref_widgets._names import says, words
from pref_widgets.data_processing import PosetVector
from pref_widgets.task.features import Features, Values, as_array

_IDS = {"id", "ids", "uuid", "guid"}
_ROW_NAMES = {("index",), ("idx",), ("row",), ("rownames",), ("key",), ("unnamed", "0")}
_AFTER_A_GAME = {
    *("goals", "shots", "score", "scores", "result", "winner", "margin", "outcome", "halftime"),
    *(
        "corners",
        "fouls",
        "cards",
        "possession",
        "xg",
        "fthg",
        "ftag",
        "ftr",
        "hthg",
        "htag",
        "htr",
    ),
}
# football-data.co.uk's other match statistics, which are too short to tell without those.
_BESIDE_THOSE = {side + code for side in "HA" for code in ("S", "ST", "F", "C", "Y", "R")}
_FEWEST_DECISIONS = 30
_FEWEST_NAMES = 8
_EXAMINED_DECISIONS = 2000
_MOST_MISSES = 0.05
_NEIGHBOURS = 60  # How far apart two sides' columns of the same thing may stand.


def is_id(name: Hashable, column: pd.Series, by_values: bool) -> bool:
    """By its name, or as a count of the rows."""
    if words(name) in _ROW_NAMES or not _IDS.isdisjoint(words(name)[-1:]):
        return True
    if not by_values or column.ndim > 1 or column.dtype.kind not in "iu":
        return False
    if len(column) < _FEWEST_DECISIONS or column.hasnans:
        return False
    return int(column.max()) - int(column.min()) < 1.2 * len(column) and column.is_unique


def renames_a_side(truth: PosetVector, values: Values) -> bool:
    """Whether a game's feature is just a code or a second name for one of its sides."""
    array = as_array(values)
    count = len(pd.unique(array)) if truth.paired else 0
    if not _FEWEST_NAMES <= count <= len(array) / 3:
        return False
    if isinstance(values, np.ndarray) and ((array % 1).any() or np.ptp(array) > 3 * count):
        return False
    codes = pd.factorize(array)[0]
    sides = [truth.codes[::2], truth.codes[1::2]]
    return any(len(pd.unique(it)) == count == joint_codes([it, codes]).max() + 1 for it in sides)


def leaking_features(truth: PosetVector, features: Features) -> list[Hashable]:
    """Those that are known only after a game, by name, or that tell the outcome almost always."""
    named = [name for name in features.decision if truth.paired and says(name, _AFTER_A_GAME)]
    named += [name for name in features.decision if named and name in _BESIDE_THOSE]
    segments = truth.segments
    decided = np.flatnonzero(segments.max(truth.levels) > 0)
    if len(decided) < _FEWEST_DECISIONS:
        return named
    decided = decided[:: max(1, len(decided) // _EXAMINED_DECISIONS)]
    features = features.take(decided, segments.take(decided)[1])
    truth = truth.take(decided)
    winners = truth.segments.argmax(truth.chosen)
    outcome = winners % 2 if truth.paired else truth.codes[winners]
    # A lopsided outcome is easy to tell with no leak at all.
    allowed = min(_MOST_MISSES * len(decided), (len(decided) - np.bincount(outcome).max()) / 4)
    leaks = [name for name, it in features.decision.items() if _misses(it, outcome) < allowed]
    if truth.paired:
        leaks += _differences(features, outcome, allowed)
    for name, values in features.alternative.items():
        numbers = as_array(values).astype(float)
        if min(_misses_of_order(truth, numbers), _misses_of_order(truth, -numbers)) < allowed:
            leaks.append(name)
    return list(dict.fromkeys([*named, *leaks]))


def _misses(values: Values, outcome: np.ndarray) -> float:
    """The fewest wrong guesses from each value's commonest outcome, or from one threshold."""
    codes = np.unique(as_array(values), return_inverse=True)[1]
    if codes.max() < len(codes) / 10:
        pairs = pd.Series(outcome).groupby([codes, outcome]).size()
        return len(codes) - pairs.groupby(level=0).max().sum()
    if isinstance(values, pd.Categorical) or outcome.max() > 1:
        return np.inf
    misses = outcome.sum() + np.bincount(codes, 1 - 2 * outcome).cumsum()
    return min(misses.min(), len(codes) - misses.max())


def _differences(features: Features, outcome: np.ndarray, allowed: float) -> list[Hashable]:
    """Pairs of columns, such as each side's goals, of which the winner's is the larger."""
    names = [name for name, it in features.decision.items() if isinstance(it, np.ndarray)]
    matrix = np.array([features.decision[name] for name in names])
    leaks = []
    for at, name in enumerate(names):
        signs = np.sign(matrix[at + 1 : at + _NEIGHBOURS] - matrix[at]) * (2 * outcome - 1)
        misses = np.minimum((signs <= 0).sum(axis=1), (signs >= 0).sum(axis=1))
        for other in np.flatnonzero(misses < allowed):
            leaks += [name, names[at + 1 + other]]
    return leaks


def _misses_of_order(truth: PosetVector, values: np.ndarray) -> int:
    """The decisions in which what was chosen does not have strictly the largest values."""
    segments, chosen = truth.segments, truth.chosen
    lowest_chosen = -segments.max(np.where(chosen, -values, -np.inf))
    return int((lowest_chosen <= segments.max(np.where(chosen, -np.inf, values))).sum())
