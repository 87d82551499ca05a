"""Rows that say less than they seem to: copies, several for each person, or too few cases."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pref_widgets._names import words
from pref_widgets.pps.arrays import Array, stable_order
from pref_widgets.pps.columns import Rows
from pref_widgets.pps.findings.finding import Finding
from pref_widgets.pps.findings.screen import Profile, Screen

GROUP_WORDS = {
    *("id", "subject", "patient", "person", "participant", "respondent", "user", "customer"),
    *("household", "site", "store", "shop", "clinic", "centre", "center", "school", "hospital"),
    *("firm", "company", "farm"),
}
_TIME_WORDS = {"year", "yr", "month", "week", "day", "date", "time", "period", "wave", "trend"}
_FEWEST_GROUPS = 8
_FEWEST_UNNAMED_GROUPS = 20
_ROWS_PER_GROUP = 1.5
_FEWEST_TRAITS = 3
_COMPARED_ROWS = 200
_FLATTERED = 0.05
_FEWEST_CASES = 30
_LARGEST_SAMPLE = 1_000_000


def copies(screen: Screen) -> Finding | None:
    table = screen.table
    reach = table.sampling.reaches[0]
    if not (n_copies := table.copies.bits(reach).bit_count()):
        return None
    among = "rows" if reach == table.sampling.n_original_rows else "sampled rows"
    sentence = (
        f"{n_copies:,} of {reach:,} {among} repeat an earlier row in every column, "
        "as after a bad join or oversampling"
    )
    if screen.options.learner != "tree":
        return Finding("repeated_rows", f"{sentence}. The scores count each row once.")
    flattered = screen.scores > 2 * screen.default_scores + _FLATTERED
    pairs = screen.names(screen.ranked(flattered, screen.scores))
    sentence += ". The tree is tested on copies of its training rows, which flatters it."
    return Finding("repeated_rows", sentence, pairs, [], {"learner": "binned"}, "Count each once")


def few_cases(screen: Screen) -> Finding | None:
    """One target whose rare values the sample has all but missed."""
    sampling, profile = screen.table.sampling, screen.profiles.get(screen.targets[0])
    larger = min(sampling.n_original_rows, _LARGEST_SAMPLE)
    if len(screen.targets) > 1 or profile is None or profile.n_minority >= _FEWEST_CASES:
        return None
    if len(profile.codes) < sampling.size or larger < 2 * sampling.size:
        return None
    name, source = profile.column.name, profile.column.source
    if profile.n_minority == 0 and pd.Series(source.take(slice(None))).nunique() == 1:
        return None
    sentence = (
        f"Only {profile.n_minority} of the {sampling.size:,} sampled rows differ from the "
        f"commonest value of {name}, which is too few for steady scores."
    )
    return Finding("few_cases", sentence, [], [name], {"sample": larger}, f"Use {larger:,} rows")


def groups(screen: Screen) -> Finding | None:
    """A column that names people or sites, whose rows shuffled folds put on both sides."""
    if not screen.options.shuffles:
        return None
    rows = Rows(screen.table.first_positions(), screen.table.sampling.reaches[0])
    codes = np.array([it.column.coded(rows).codes for it in screen.profiles.values()], np.int32)
    evidence = {name: _evidence(screen, it, codes) for name, it in screen.profiles.items()}
    name: Hashable = max(evidence, key=evidence.__getitem__, default=None)
    if not evidence or evidence[name] == (False, 0):
        return None
    sizes = screen.profiles[name].sizes
    sentence = (
        f"{name} seems to name {len(sizes):,} people, sites or the like, with about "
        f"{sizes.mean():,.0f} rows each. A feature can score by recognising them, "
        "which would not work for new ones."
    )
    pairs = [(name, y) for y in screen.targets if y != name and name in screen.features]
    return Finding(
        "groups", sentence, pairs, [name], {"groups": name}, f"Keep each {name} together"
    )


def _evidence(screen: Screen, profile: Profile, codes: Array) -> tuple[bool, int]:
    """Whether a column's name says that it holds groups, and how many other signs there are."""
    screen.checkpoint()
    column, sizes = profile.column, profile.sizes
    is_whole = column.kind == "numeric" and not (profile.levels % 1).any()
    repeats = len(sizes) >= _FEWEST_GROUPS and len(profile.codes) >= _ROWS_PER_GROUP * len(sizes)
    if not repeats or not (is_whole or column.kind == "categorical") or _tells_time(profile):
        return False, 0
    profiles = list(screen.profiles.values())
    own = profiles.index(profile)
    variation, is_fixed = _within_groups(codes, own)
    if not variation.any():  # a lookup, where nothing is measured twice
        return False, 0
    said = [word for word in words(column.name) if word.isalpha() and word != "name"]
    is_named = not GROUP_WORDS.isdisjoint(said[-1:]) and not profile.looks_counted
    if len(sizes) < _FEWEST_UNNAMED_GROUPS:
        return is_named, 0
    # Another name for each group, or a function of a number, is no trait of theirs.
    n_traits = sum(len(profiles[at].sizes) < len(sizes) for at in np.flatnonzero(is_fixed))
    if profile.is_in_blocks or sizes.min() == sizes.max():
        is_followed = any(_tells_time(profiles[at]) for at in np.flatnonzero(variation > 0.5))
        return is_named, n_traits + is_followed
    return is_named, n_traits if n_traits >= _FEWEST_TRAITS else 0


def _tells_time(profile: Profile) -> bool:
    is_named = not _TIME_WORDS.isdisjoint(words(profile.column.name))
    return is_named or profile.holds_years or profile.column.kind == "datetime"


def _within_groups(codes: Array, group: int) -> tuple[Array, Array]:
    """How often each row of `codes` varies within one's groups, and which vary only between."""
    order = stable_order(codes[group])
    mates = np.flatnonzero(np.diff(codes[group].take(order)) == 0)
    mates = mates[:: max(1, len(mates) // _COMPARED_ROWS)]
    first, second = codes[:, order.take(mates)], codes[:, order.take(mates + 1)]
    variation = (first != second).mean(axis=1)
    strangers = np.roll(first, len(mates) // 2, axis=1)
    varies_between = np.count_nonzero(first != strangers, axis=1) >= _FEWEST_GROUPS
    return variation, (variation == 0) & varies_between
