"""Rows in time order, where shuffled folds let a model peek at the neighbouring moments."""

import numpy as np

from pref_widgets.pps.columns import Coded
from pref_widgets.pps.correlations import correlation_of_changes
from pref_widgets.pps.findings.column_types import is_named_as_code, stored_as_text
from pref_widgets.pps.findings.finding import Finding, about_pairs
from pref_widgets.pps.findings.screen import Profile, Screen

_LEAST_MOMENTS = 20
# Correlations between each row's rank and the next row's.
_DRIFTS = 0.7
_WANDERS = 0.97
_CLOCK_ERROR = 0.04
_WORTH_CHECKING = 0.15
_IN_STEP = 0.5
_FIX = {"cross_validation": "time"}
_FIX_LABEL = "Test on later rows"


def check(screen: Screen) -> Finding | None:
    if not screen.options.shuffles:
        return None
    clocks = [profile for profile in screen.profiles.values() if _is_clock(profile)]
    least = _DRIFTS if clocks else _WANDERS

    def follows_time(profile: Profile) -> bool:
        # With no clock, a sorted column or a few long runs only mean that the table is sorted.
        could_wander = profile.column.kind == "numeric" and not _is_sorted(profile.codes)
        is_varied = len(profile.sizes) >= _LEAST_MOMENTS
        return bool(clocks or (could_wander and is_varied)) and _persistence(profile) >= least

    x = screen.select(screen.features, lambda it: follows_time(it) or any(it is c for c in clocks))
    y = screen.select(screen.targets, lambda it: follows_time(it) and not _is_sorted(it.codes))
    if (screen.scores[np.ix_(x, y)] >= _WORTH_CHECKING).any():
        from sklearn.model_selection import TimeSeriesSplit

        splitter = TimeSeriesSplit(screen.options.cross_validation)
        scores = screen.rescored(screen.table.varied(cross_validation=splitter), x, y)
        collapses = (screen.scores >= _WORTH_CHECKING) & (scores < screen.scores / 2)
        places = screen.ranked(collapses, screen.scores - scores)
        if places := [place for place in places if not _move_together(screen, place)]:
            (feature, target), *_ = pairs = screen.names(places)
            sentence = (
                "The rows seem to be sorted or in time order, and "
                f"the {screen.scores[places[0]]:.2f} that {feature} scores for {target} "
                f"falls to {scores[places[0]]:.2f} when tested on later rows."
            )
            return about_pairs("time_order", sentence, pairs, dict(_FIX), _FIX_LABEL)
    for name in (clock.column.name for clock in clocks if _holds_dates(clock)):
        sentence = (
            f"The rows are in time order by {name}, so shuffled folds may flatter a forecast."
        )
        return Finding("time_order", sentence, [], [name], dict(_FIX), _FIX_LABEL)
    return None


def _move_together(screen: Screen, place: tuple[int, int]) -> bool:
    """Then the pair fails on later rows only because those lie beyond the values seen so far."""
    screen.checkpoint()
    return abs(correlation_of_changes(screen.table, *screen.pair(place))[0]) >= _IN_STEP


def _is_clock(profile: Profile) -> bool:
    """Whether the column holds sorted dates, or counts up as row numbers and years do."""
    if len(profile.sizes) < _LEAST_MOMENTS:
        return False
    if profile.column.kind == "categorical":
        return _holds_dates(profile) and _is_sorted(profile.column.parsed_examples())
    if not _is_sorted(profile.codes) or is_named_as_code(profile):
        return False
    if _holds_dates(profile):
        return True
    # A clock runs evenly, whereas a table sorted by some measurement crowds around its middle.
    even = np.linspace(profile.levels[0], profile.levels[-1], len(profile.levels))
    return bool(np.abs(profile.levels - even).max() < _CLOCK_ERROR * (even[-1] - even[0]))


def _holds_dates(profile: Profile) -> bool:
    return profile.column.source.kind == "datetime" or stored_as_text(profile) == "dates"


def _is_sorted(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def _persistence(profile: Profile) -> float:
    """How alike neighbouring rows are: 0 in a shuffled column, and near 1 in a smooth one."""
    codes, sizes = profile.codes, profile.sizes
    if len(sizes) < 2 or len(codes) < _LEAST_MOMENTS:
        return 0.0
    if profile.column.kind == "categorical":
        by_chance = ((sizes / len(codes)) ** 2).sum()
        return float(1 - (codes[1:] != codes[:-1]).mean() / (1 - by_chance))
    ranks = Coded(codes, profile.levels, ordered=True).ranks()
    return float(1 - (np.diff(ranks) ** 2).mean() / (2 * ranks.var()))
