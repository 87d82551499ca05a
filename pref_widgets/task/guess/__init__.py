"""Recognise how a table records preferences, from its names and a sample of its values."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from pref_widgets.task.guess import names
from pref_widgets.task.guess.long import long_layouts
from pref_widgets.task.guess.offers import offer_layouts
from pref_widgets.task.guess.pairs import pair_layouts
from pref_widgets.task.guess.rankings import ranking_layouts
from pref_widgets.task.guess.roles import LAYOUTS, Roles
from pref_widgets.task.guess.sample import Sample
from pref_widgets.task.guess.wide import wide_layouts

__all__ = ["LAYOUTS", "Roles", "Sample", "guess"]

FEWEST_GROUPS = 10


def guess(sample: Sample, layout: str | None = None) -> Roles | None:
    """The likeliest reading of the table, or of those in one `layout`. None if it has none."""
    found = (roles for roles in _readings(sample) if layout in (None, roles.layout))
    roles = next(found, None)
    return roles and replace(roles, weights=_weights(sample, roles), groups=_groups(sample, roles))


def _readings(sample: Sample) -> Iterator[Roles]:
    """From the rules that chance can least easily satisfy."""
    if len(sample.rows):
        for rule in (offer_layouts, pair_layouts, long_layouts, wide_layouts, ranking_layouts):
            yield from rule(sample)


def _weights(sample: Sample, roles: Roles) -> Hashable:
    for column in sample.columns:
        named = column.text in names.WEIGHTS and column.name not in roles.columns
        if named and column.is_number and not roles.decision and (column.numbers >= 0).all():
            return column.name
    return None


def _groups(sample: Sample, roles: Roles) -> Hashable:
    """Someone who chooses many times."""
    for column in sample.columns if LAYOUTS[roles.layout].kind != "pairwise" else ():
        named = set(column.words) <= names.PEOPLE | names.IDS and column.name not in roles.columns
        if (
            named
            and len(column.labels) >= FEWEST_GROUPS
            and _spans_decisions(sample, roles, column.name)
        ):
            return column.name
    return None


def _spans_decisions(sample: Sample, roles: Roles, name: Hashable) -> bool:
    """Whether each value holds several whole decisions."""
    rows, key = sample.whole([name]), list(roles.decision)
    decisions = len(rows.drop_duplicates([*key, name]) if key else rows)
    if rows[name].nunique() > decisions / 2 or sample.has_gaps(name):
        return False
    return not key or sample.whole(key).groupby(key, observed=True)[name].nunique().max() == 1
