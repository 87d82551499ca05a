"""Scores that are too good to be true, too low to be true, or no more than luck."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.findings.dependence import critical_z, dependence_z
from pref_widgets.pps.findings.finding import Finding, NamePair, about_pairs
from pref_widgets.pps.findings.screen import Profile, Screen
from pref_widgets.pps.pair import Pair
from pref_widgets.pps.table import Table

_LEAK_OF_NUMBERS = 0.95
_LEAK_OF_CLASSES = 0.9
_LEAK_THROUGH_MISSING = 0.6
_VISIBLE = 0.02
_WORTH_A_LOOK = 0.12
_STRONG_AUC_SCORE = 0.5
_RARE_SHARE = 0.15
# A score of chance's making shrinks with the root of the rows, and stays far below this over it.
_BEYOND_DOUBT = 6.0
# The share of tables of pure noise in which each check may claim a relationship.
_FALSE_DISCOVERIES = 0.01
_SIGNIFICANCE = 0.05
# Whoever scores just a few pairs has usually picked them from more.
_FEWEST_PAIRS = 100
_PERMUTATIONS = 30
_PERMUTED_ROWS = 10_000_000


def leaks(screen: Screen, explained: set[NamePair], ids: set[Hashable]) -> Finding | None:
    """Scores near 1, except with `ids` and in pairs that another finding has `explained`."""
    is_numeric = np.array([screen.table.column(name).kind == "numeric" for name in screen.targets])
    chosen = screen.scores >= np.where(is_numeric, _LEAK_OF_NUMBERS, _LEAK_OF_CLASSES)
    chosen[[name in ids for name in screen.features]] = False
    chosen[:, [name in ids for name in screen.targets]] = False
    places = [p for p in screen.ranked(chosen, screen.scores) if screen.pair(p) not in explained]
    if not (places := _real(screen, screen.table, places, screen.scores)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = (
        f"{x} gives away {y} with a score of {screen.scores[places[0]]:.2f}, "
        f"a likely leak unless it is known beforehand"
    )
    return about_pairs("leak", sentence, pairs)


def missing_values(screen: Screen) -> Finding | None:
    """Targets that are predicted by whether a feature has a value."""
    if screen.options.missing == "category":
        return None
    reach = screen.table.sampling.reaches[0]
    patchy = screen.select(screen.features, lambda it: not it.column.present(reach).all())
    table = screen.table.varied(missing="category")
    scores = screen.rescored(table, patchy, np.arange(len(screen.targets)))
    chosen = (scores >= _LEAK_THROUGH_MISSING) & (screen.scores < scores / 2)
    if not (places := _real(screen, table, screen.ranked(chosen, scores), scores)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = (
        f"Whether {x} is missing gives away {y}, a likely leak: it scores "
        f"{_change(screen, scores, places[0])} once missing values count"
    )
    fix = {"missing": "category"}
    return about_pairs("missing_leak", sentence, pairs, fix, "Count missing values")


def rare_classes(screen: Screen) -> Finding | None:
    """Features that single out a rare class, though never enough to make it the best guess."""
    y = screen.select(screen.targets, lambda profile: _is_lopsided(screen, profile))
    names = [screen.targets[j] for j in y]
    retyped = {name: "categorical" for name in names if screen.table.column(name).kind == "numeric"}
    types = {**(screen.options.types or {}), **retyped}
    table = screen.table.varied(learner="binned", metric="roc_auc", types=types)
    scores = screen.rescored(table, np.arange(len(screen.features)), y)
    chosen = (scores >= _STRONG_AUC_SCORE) & (screen.scores < scores / 3)
    if not (places := _real(screen, table, screen.ranked(chosen, scores), scores, certain=False)):
        return None
    (x, target), *_ = pairs = screen.names(places)
    profile = screen.profiles[target]
    sentence = (
        f"{x} is a strong predictor of the rare cases of {target} "
        f"({profile.n_minority / len(profile.codes):.1%} of rows), which the current score misses: "
        f"by AUC it scores {_change(screen, scores, places[0])}"
    )
    fix: dict[str, Any] = {"learner": "binned", "metric": "roc_auc"}
    if needed := {name: retyped[name] for _, name in pairs if name in retyped}:
        fix["types"] = needed
    return about_pairs("rare_class", sentence, pairs, fix, "Score by AUC")


def missed(screen: Screen) -> Finding | None:
    """Noisy relationships, on which a fully grown tree fits the noise."""
    if screen.options.learner == "binned":
        return None
    table = screen.table.varied(learner="binned")
    scores = screen.rescored(table, *map(np.arange, screen.scores.shape))
    chosen = (scores >= _WORTH_A_LOOK) & (screen.scores < scores / 3)
    if not (places := _real(screen, table, screen.ranked(chosen, scores - screen.scores), scores)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = (
        f"The tree misses a relationship between {x} and {y}: "
        f"the binned learner scores it {_change(screen, scores, places[0])}"
    )
    return about_pairs("missed", sentence, pairs, {"learner": "binned"}, "Use the binned learner")


def chance(screen: Screen) -> Finding | None:
    """Scores that neither a test of independence nor shuffling the feature tells from luck."""
    threshold = critical_z(_SIGNIFICANCE, max(screen.n_pairs, _FEWEST_PAIRS))
    budget = _PERMUTED_ROWS
    places = []
    for place in screen.ranked(screen.scores >= _VISIBLE, screen.scores):
        if _is_real(screen, screen.table, place, screen.scores[place], threshold):
            continue
        if budget > 0:  # the highest scores come first, and get the benefit of both tests
            budget -= _PERMUTATIONS * (screen.n_rows[place] + 1_000)
            pair = Pair(screen.table, *screen.pair(place))
            leads = np.fromiter(pair.leads_over_chance(_PERMUTATIONS), float)
            if leads.min() > 0 and leads.mean() > threshold * leads.std(ddof=1):
                continue
        places.append(place)
    if not places:
        return None
    (x, y), *_ = pairs = screen.names(places)
    among = f", and {screen.n_pairs:,} pairs to choose from" if screen.n_pairs > 1 else ""
    sentence = (
        f"Chance alone could explain the {screen.scores[places[0]]:.2f} that {x} scores for {y}, "
        f"given {screen.n_rows[places[0]]:,} rows{among}"
    )
    fix = {"learner": "binned"} if screen.options.learner == "tree" else None
    return about_pairs("chance", sentence, pairs, fix, "Use the binned learner")


def _is_lopsided(screen: Screen, profile: Profile) -> bool:
    column = profile.column
    is_flag = len(profile.sizes) == 2 and column.name not in (screen.options.types or ())
    has_classes = column.kind == "categorical" or (column.kind == "numeric" and is_flag)
    return has_classes and 0 < profile.n_minority <= _RARE_SHARE * len(profile.codes)


def _real(
    screen: Screen, table: Table, places: list[tuple[int, int]], scores: Array, certain: bool = True
) -> list[tuple[int, int]]:
    """The places whose columns are surely related. Unless `certain`, no score proves that alone."""
    threshold = critical_z(_FALSE_DISCOVERIES, screen.n_pairs)
    return [p for p in places if _is_real(screen, table, p, scores[p] * certain, threshold)]


def _is_real(
    screen: Screen, table: Table, place: tuple[int, int], score: float, threshold: float
) -> bool:
    screen.checkpoint()
    x, y = map(table.column, screen.pair(place))
    profile = screen.profiles[y.name]
    n_rows = min(table.complete(x, y)[0].bit_count(), table.sampling.size)
    if score * np.sqrt(n_rows * profile.n_minority / len(profile.codes)) > _BEYOND_DOUBT:
        return True
    rows = table.rows(x, y)
    return dependence_z(x.coded(rows), y.coded(rows)) > threshold


def _change(screen: Screen, scores: Array, place: tuple[int, int]) -> str:
    return f"{scores[place]:.2f} instead of {screen.scores[place]:.2f}"
