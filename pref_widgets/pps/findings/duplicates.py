"""Columns that hold the same information under another name, unit or set of labels."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import permutations

import numpy as np
import pandas as pd

from pref_widgets._names import in_prose
from pref_widgets.pps.findings.finding import Finding, NamePair
from pref_widgets.pps.findings.screen import Profile, Screen

_MUTUAL_SCORE = 0.98
_LEAST_ROWS = 10
_FEW_VALUES = 20


def check(screen: Screen, explained: set[NamePair]) -> Finding | None:
    sets = _sets(screen, explained)
    if not sets:
        return None
    features, targets = set(screen.features), set(screen.targets)
    pairs = [
        (x, y)
        for names in sets
        for x, y in permutations(names, 2)
        if x in features and y in targets
    ]
    sentence = f"{in_prose(sets[0])} duplicate each other"
    if len(sets) == 2:
        sentence += f", as do {in_prose(sets[1])}"
    elif len(sets) > 2:
        sentence += f", as do {len(sets) - 1:,} more sets of columns"
    columns = [name for names in sets for name in names]
    return Finding("duplicate", f"{sentence}, so one of a set is enough.", pairs, columns)


def _sets(screen: Screen, explained: set[NamePair]) -> list[list[Hashable]]:
    """Columns with one fingerprint, joined by those that predict each other almost perfectly."""
    alike = defaultdict(list)
    for name, profile in screen.profiles.items():
        if profile.n_minority >= _LEAST_ROWS:
            alike[_fingerprint(profile)].append(name)
    set_of = {name: names for names in alike.values() for name in names}
    close = set(screen.names(screen.ranked(screen.scores >= _MUTUAL_SCORE, screen.scores)))
    # Two amounts that are mostly 0 together score that high whatever their other values are.
    lopsided = {name for name, it in screen.profiles.items() if _is_mostly_one_of_many(it)}
    close = {pair for pair in close - explained if lopsided.isdisjoint(pair)}
    for x, y in close:
        if (y, x) in close and x in set_of and y in set_of and set_of[x] is not set_of[y]:
            merged = set_of[x] + set_of[y]
            set_of.update(dict.fromkeys(merged, merged))
    in_table_order = defaultdict(list)
    for name in screen.profiles:
        if len(set_of.get(name, ())) > 1:
            in_table_order[id(set_of[name])].append(name)
    return list(in_table_order.values())


def _is_mostly_one_of_many(profile: Profile) -> bool:
    is_number = profile.column.kind == "numeric" and len(profile.sizes) > 2
    return is_number and 2 * profile.n_minority < len(profile.codes)


def _fingerprint(profile: Profile) -> Hashable:
    """The same for two columns whose values map one to one, in a way that cannot be luck."""
    codes = profile.codes
    # Measurements that repeat together are the same rows again, not the same column.
    is_measured = profile.column.kind == "numeric" and len(profile.sizes) > _FEW_VALUES
    if 2 * len(profile.sizes) <= len(codes) and not (is_measured and (profile.levels % 1).any()):
        pattern = pd.factorize(codes)[0]
    elif profile.column.kind == "categorical":
        return (profile.column.name,)  # any two ids map one to one
    elif len(np.unique(np.sign(np.diff(codes)))) == 1:
        # So do any two columns that only ever rise, unless they also rise in proportion.
        values = profile.levels.take(codes)
        pattern = ((values - values[0]) / (values[-1] - values[0])).round(9) + 0.0
    else:
        rises_first = codes[codes != codes[0]][0] > codes[0]
        pattern = codes if rises_first else codes.max() - codes
    return profile.rows.positions.tobytes(), pattern.tobytes()
