"""Columns that hold the same information under another name, unit or set of labels."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import permutations

import numpy as np
import pandas as pd

from pref_widgets._names import in_prose
from pref_widgets.pps.blocks import score_block
from pref_widgets.pps.columns import Rows
from pref_widgets.pps.correlations import standard_ranks
from pref_widgets.pps.findings.finding import Finding, NamePair
from pref_widgets.pps.findings.screen import Profile, Screen

_MUTUAL_SCORE = 0.98
_LEAST_ROWS = 10
_FEW_VALUES = 20
_GLIMPSE, _SAME_ORDER, _MOST_SCORED = 500, 0.998, 300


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
    sentence += ", so one of a set is enough."
    if len(targets) > 1:
        sentence += " If one is your target, the rest of its set leak it."
    return Finding("duplicate", sentence, pairs, columns)


def exact_pairs(screen: Screen) -> set[NamePair]:
    return {pair for names in _exact_sets(screen) for pair in permutations(names, 2)}


def _exact_sets(screen: Screen) -> list[list[Hashable]]:
    alike = defaultdict(list)
    for name, profile in screen.profiles.items():
        if profile.n_minority >= _LEAST_ROWS:
            alike[_fingerprint(profile)].append(name)
    return list(alike.values())


def _close_features(screen: Screen, names: list[Hashable]) -> Iterator[NamePair]:
    """One target's scores say nothing of its features, so those in nearly one order are scored."""
    columns = [it for name in names if (it := screen.profiles[name].column).is_ordered]
    rows = Rows(screen.table.first_positions(), screen.table.sampling.reaches[0])
    ranks = standard_ranks(columns, Rows(rows.positions[:: 1 + len(rows) // _GLIMPSE], rows.reach))
    n_left = _MOST_SCORED
    for start in range(0, len(columns), _GLIMPSE):
        is_close = np.triu(
            np.abs(ranks[start : start + _GLIMPSE] @ ranks[start:].T) > _SAME_ORDER, 1
        )
        for places in np.argwhere(is_close)[:n_left] + start:
            screen.checkpoint()
            n_left, both = n_left - 1, [columns[at].name for at in places]
            if (score_block(screen.table, both, both).ppscore >= _MUTUAL_SCORE).all():
                yield from permutations(both, 2)


def _sets(screen: Screen, explained: set[NamePair]) -> list[list[Hashable]]:
    """Columns with one fingerprint, joined by those that predict each other almost perfectly."""
    exact = _exact_sets(screen)
    set_of = {name: names for names in exact for name in names}
    close = set(screen.names(screen.ranked(screen.scores >= _MUTUAL_SCORE, screen.scores)))
    if len(screen.targets) == 1:
        close.update(_close_features(screen, [names[0] for names in exact]))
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
