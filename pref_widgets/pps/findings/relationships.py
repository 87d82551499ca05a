"""Scores that are too good to be true, too low to be true, or no more than luck."""

from collections.abc import Hashable

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.findings.finding import Finding, NamePair, about_pairs
from pref_widgets.pps.findings.screen import Screen
from pref_widgets.pps.sentences import short_score

_LEAK_OF_NUMBERS = 0.95
_LEAK_OF_CLASSES = 0.9
_LEAK_THROUGH_MISSING = 0.6
# With fewer rows outside a target's commonest value, such scores could be luck.
_FEWEST_CASES = 10
_VISIBLE_WITH_TREE = 0.02
_WORTH_A_LOOK = 0.05


def leaks(screen: Screen, explained: set[NamePair], ids: set[Hashable]) -> Finding | None:
    """Scores near 1, except with `ids` and in pairs that another finding has `explained`."""
    is_numeric = np.array([screen.table.column(name).kind == "numeric" for name in screen.targets])
    chosen = screen.scores >= np.where(is_numeric, _LEAK_OF_NUMBERS, _LEAK_OF_CLASSES)
    chosen[[name in ids for name in screen.features]] = False
    telling = screen.select(screen.targets, lambda it: it.n_minority >= _FEWEST_CASES)
    chosen &= np.isin(np.arange(len(screen.targets)), telling)
    chosen[:, [name in ids for name in screen.targets]] = False
    if not (places := screen.ranked(chosen & screen.is_real, screen.scores, explained)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = (
        f"{x} gives away {y} with a score of {screen.scores[places[0]]:.2f}, "
        f"a likely leak unless it is known beforehand."
    )
    return about_pairs("leak", sentence, pairs)


def missing_values(screen: Screen) -> Finding | None:
    """Targets that are predicted by whether a feature has a value."""
    reach, is_counted = screen.table.sampling.reaches[0], screen.options.keeps_missing
    x = screen.select(screen.features, lambda it: not it.column.present(reach).all())
    y = screen.select(screen.targets, lambda it: it.n_minority >= _FEWEST_CASES)
    if is_counted:
        is_high = screen.scores[np.ix_(x, y)] >= _LEAK_THROUGH_MISSING
        x, y = x[is_high.any(axis=1)], y[is_high.any(axis=0)]
    other = screen.rescored(screen.table.varied(missing="drop" if is_counted else "category"), x, y)
    counted, dropped = (screen.scores, other) if is_counted else (other, screen.scores)
    chosen = (counted >= _LEAK_THROUGH_MISSING) & (dropped < counted / 2)
    if not (places := screen.ranked(chosen, counted)):
        return None
    (feature, target), *_ = pairs = screen.names(places)
    sentence = (
        f"Whether {feature} is missing gives away {target}, a likely leak: it scores "
        f"{counted[places[0]]:.2f} where missing values count, and {dropped[places[0]]:.2f} "
        "without them."
    )
    fix = None if is_counted else {"missing": "category"}
    return about_pairs("missing_leak", sentence, pairs, fix, "Count missing values")


def missed(screen: Screen, explained: set[NamePair]) -> Finding | None:
    """Relationships that the tree cannot see: noisy ones, and those with rare outcomes."""
    if screen.options.learner != "tree":
        return None
    default = screen.default_scores
    chosen = (default >= _WORTH_A_LOOK) & (screen.scores < default / 3) & screen.is_real
    if not (places := screen.ranked(chosen, default - screen.scores, explained)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = (
        f"The tree misses a relationship between {x} and {y}: the default learner scores it "
        f"{default[places[0]]:.2f} instead of {screen.scores[places[0]]:.2f}."
    )
    return about_pairs("missed", sentence, pairs, {"learner": "binned"}, "Use the default learner")


def chance(screen: Screen, explained: set[NamePair]) -> Finding | None:
    """Scores above 0 that are no surprise among so many pairs."""
    is_tree = screen.options.learner == "tree"
    is_visible: Array = screen.scores >= _VISIBLE_WITH_TREE if is_tree else screen.scores > 0
    if not (places := screen.ranked(is_visible & ~screen.is_real, screen.scores, explained)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    among = f", and {screen.n_pairs:,} pairs to choose from" if screen.n_pairs > 1 else ""
    sentence = (
        f"Chance alone could explain the {short_score(screen.scores[places[0]])} that {x} scores "
        f"for {y}, given {screen.n_rows[places[0]]:,} rows{among}."
    )
    fix = {"learner": "binned"} if is_tree else None
    return about_pairs("chance", sentence, pairs, fix, "Use the default learner")
