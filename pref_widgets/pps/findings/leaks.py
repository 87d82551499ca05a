"""Features that give a target away: on every row, on some rows, or by being missing."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Coded, Column, Rows
from pref_widgets.pps.findings.finding import Finding, NamePair, about_pairs
from pref_widgets.pps.findings.screen import Screen
from pref_widgets.pps.sentences import short_number

# A number plus a tenth of its spread in noise scores 0.88. The best real predictors reach 0.76.
_LEAK_OF_NUMBERS, _LEAK_OF_CLASSES = 0.85, 0.9
# With no target in view, many pairs are only two measures of one thing, such as radius and area.
_ONE_WAY_IN_MATRIX, _BOTH_WAYS_IN_MATRIX = 0.95, 0.98
_LEAK_THROUGH_MISSING = 0.6
# With fewer rows outside a target's commonest value, such scores could be luck.
_FEWEST_CASES = 10
_MOST_CLASSES = 32
# Of the rows that chance would put in another class: the fewest, and the share that may be there.
_FEWEST_EXPECTED, _MOST_EXCEPTIONS = 15, 0.04
# Of a class's rows, the least that a mark must be on.
_LEAST_SHARE_OF_CLASS, _LEAST_SHARE_OF_COMMON_CLASS, _LEAST_SHARE_FOR_A_LABEL = 0.2, 0.4, 0.5


def whole(screen: Screen, explained: set[NamePair], ids: set[Hashable]) -> Finding | None:
    """Scores near 1, except with `ids` and in pairs that another finding has `explained`."""
    is_numeric = np.array([screen.table.column(name).kind == "numeric" for name in screen.targets])
    is_numeric[screen.select(screen.targets, lambda it: len(it.sizes) <= 2)] = False
    least: Array | float = _LEAK_OF_NUMBERS
    if len(screen.targets) > 1:
        least = np.where(screen.backward >= least, _BOTH_WAYS_IN_MATRIX, _ONE_WAY_IN_MATRIX)
    chosen = screen.scores >= np.where(is_numeric, least, _LEAK_OF_CLASSES)
    chosen[[name in ids for name in screen.features]] = False
    telling = screen.select(screen.targets, lambda it: it.n_minority >= _FEWEST_CASES)
    chosen &= np.isin(np.arange(len(screen.targets)), telling)
    chosen[:, [name in ids for name in screen.targets]] = False
    if not (places := screen.ranked(chosen & screen.is_real, screen.scores, explained)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = f"{x} gives away {y} with a score of {screen.scores[places[0]]:.2f}"
    return _worded("leak", sentence, pairs, screen)


def through_missing(screen: Screen) -> Finding | None:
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
        f"Whether {feature} is missing gives away {target}: it scores {counted[places[0]]:.2f} "
        f"where missing values count and {dropped[places[0]]:.2f} without them"
    )
    finding = _worded("missing_leak", sentence, pairs, screen)
    if is_counted:
        return finding
    return replace(finding, fix={"missing": "category"}, fix_label="Count missing values")


class _Giveaway(NamedTuple):
    share_of_class: float
    feature: Hashable
    condition: str  # completes "the rows where the feature ..."
    label: int
    n_rows: int
    n_in_class: int


def partial(screen: Screen, explained: set[NamePair]) -> Finding | None:
    """A mark, such as a fee or a filled field, that only one class of the target has."""
    if len(screen.targets) > 1 or (profile := screen.profiles.get(screen.targets[0])) is None:
        return None
    target, n_classes = profile.column, len(profile.sizes)
    if not 2 <= n_classes <= (_MOST_CLASSES if target.kind == "categorical" else 2):
        return None
    rows, found = profile.rows, []
    for name in screen.features:
        if name in screen.profiles and name != target.name and (name, target.name) not in explained:
            screen.checkpoint()
            marks = _giveaways(screen.table.column(name), rows, profile.codes, profile.sizes)
            found += sorted(marks, key=lambda it: -it.share_of_class)[:1]
    if not found:
        return None
    found.sort(key=lambda it: -it.share_of_class)
    best = found[0]
    label = target.shown(rows.positions[profile.codes == best.label][:1]).iloc[0]
    count = "All" if best.n_in_class == best.n_rows else f"{best.n_in_class:,} of the"
    sentence = (
        f"{count} {best.n_rows:,} rows where {best.feature} {best.condition} have "
        f"{target.name} = {label}. That gives away {best.share_of_class:.0%} of those cases"
    )
    return _worded("partial_leak", sentence, [(it.feature, target.name) for it in found], screen)


def _giveaways(feature: Column, rows: Rows, classes: Array, sizes: Array) -> Iterator[_Giveaway]:
    for condition, is_marked, least_share in _marks(feature, rows):
        counts = np.bincount(classes[is_marked], minlength=len(sizes))
        label, n_rows = int(counts.argmax()), int(counts.sum())
        others = 1 - sizes[label] / len(classes)
        # Any good predictor of a rare class leaves a group that is nearly all of the common one.
        caution = 1 if others > 0.3 else 3
        if caution > 1:
            least_share = max(least_share, _LEAST_SHARE_OF_COMMON_CLASS)
        expected, share = others * n_rows, counts[label] / sizes[label]
        is_pure = n_rows - counts[label] <= _MOST_EXCEPTIONS * expected / caution**2
        if is_pure and expected >= caution * _FEWEST_EXPECTED and share >= least_share:
            yield _Giveaway(share, feature.name, condition, label, n_rows, int(counts[label]))


def _marks(feature: Column, rows: Rows) -> Iterator[tuple[str, Array, float]]:
    """What a record-keeper leaves. Not a range, since any strong predictor's far end is pure."""
    coded: Coded = feature.coded(rows)
    is_present = feature.present(rows.reach).take(rows.positions)
    yield "is missing", ~is_present, _LEAST_SHARE_OF_CLASS
    yield "has a value", is_present, _LEAST_SHARE_OF_CLASS
    sizes = np.bincount(coded.codes[is_present])
    for rank, code in enumerate(
        np.argsort(-sizes, kind="stable")[: 1 if coded.ordered else _MOST_CLASSES]
    ):
        if sizes[code] < _FEWEST_CASES:
            return
        has_it = coded.codes == code
        value = feature.read(rows.positions[[has_it.argmax()]])[0]
        is_end = code in (sizes.nonzero()[0][0], len(sizes) - 1)
        is_default = 2 * sizes[code] >= sizes.sum() or (coded.ordered and (is_end or value == 0))
        text = (
            short_number(float(value), 6)
            if isinstance(value, Real) and coded.ordered
            else f"“{value}”"
        )
        if rank == 0 and is_default:
            yield f"is {text}", has_it, _LEAST_SHARE_OF_CLASS
            yield f"is not {text}", is_present & ~has_it, _LEAST_SHARE_OF_CLASS
        elif not coded.ordered:
            yield f"is {text}", has_it, _LEAST_SHARE_FOR_A_LABEL


def _worded(kind: str, evidence: str, pairs: list[NamePair], screen: Screen) -> Finding:
    """Only a target can be leaked, so in a matrix the verdict depends on which column that is."""
    x, y = pairs[0]
    if len(screen.targets) == 1:
        return about_pairs(
            kind, f"{evidence}, a likely leak unless {x} is known beforehand.", pairs
        )
    finding = about_pairs(kind, f"{evidence}, which is a leak if {y} is your target.", pairs)
    return replace(finding, title="Possible leak")
