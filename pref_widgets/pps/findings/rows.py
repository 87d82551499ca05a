"""Rows that are not independent: copies of whole rows, and several for each person or site."""

from collections.abc import Hashable

import numpy as np

from pref_widgets._names import words
from pref_widgets.pps.findings.finding import Finding
from pref_widgets.pps.findings.screen import Profile, Screen

GROUP_WORDS = {
    *("id", "subject", "patient", "person", "participant", "respondent", "user", "customer"),
    *("household", "site", "store", "shop", "clinic", "centre", "center", "school", "hospital"),
    *("firm", "company", "farm"),
}
_FEWEST_GROUPS = 8
_FEWEST_UNNAMED_GROUPS = 20
_ROWS_PER_GROUP = 1.5
_FLATTERED = 0.05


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


def groups(screen: Screen) -> Finding | None:
    """A column that names people or sites, whose rows shuffled folds put on both sides."""
    if not screen.options.shuffles:
        return None
    evidence = {name: _evidence(screen, profile) for name, profile in screen.profiles.items()}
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


def _evidence(screen: Screen, profile: Profile) -> tuple[bool, int]:
    """Whether the column's name says that it holds groups, and how many columns they fix."""
    screen.checkpoint()
    column, sizes, codes = profile.column, profile.sizes, profile.codes
    is_whole = column.kind == "numeric" and not (profile.levels % 1).any()
    repeats = len(sizes) >= _FEWEST_GROUPS and len(codes) >= _ROWS_PER_GROUP * len(sizes)
    if not repeats or not (is_whole or column.kind == "categorical") or profile.holds_years:
        return False, 0
    said = [word for word in words(column.name) if word.isalpha() and word != "name"]
    is_named = not GROUP_WORDS.isdisjoint(said[-1:]) and not profile.looks_counted
    is_regular = profile.is_in_blocks or sizes.min() == sizes.max()
    is_panel = is_regular and len(sizes) >= _FEWEST_UNNAMED_GROUPS
    if not (is_named or is_panel):
        return False, 0
    fixes = [_fixes(profile, other) for other in screen.profiles.values() if other is not profile]
    if all(fixed is not False for fixed in fixes):  # a lookup, where nothing is measured twice
        return False, 0
    return is_named, fixes.count(True)


def _fixes(group: Profile, other: Profile) -> bool | None:
    """Whether `other` is constant within each group. None if it hardly varies, or is the groups."""
    _, ours, theirs = np.intersect1d(
        group.rows.positions, other.rows.positions, assume_unique=True, return_indices=True
    )
    if 20 * other.n_minority < len(other.codes) or 2 * len(ours) < len(group.codes):
        return None
    codes, values = group.codes.take(ours), other.codes.take(theirs)
    one_value = np.zeros(len(group.sizes), np.intp)
    one_value[codes] = values
    if (one_value.take(codes) != values).any():
        return False
    is_another_name = other.column.kind == "categorical" and len(other.sizes) == len(group.sizes)
    return None if is_another_name else True
