"""Recognise how a table records preferences, from its names and a sample of its values."""

from collections.abc import Iterator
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
    return roles and replace(roles, **_weights(sample, roles), **_groups(sample, roles))


def _readings(sample: Sample) -> Iterator[Roles]:
    """From the rules that chance can least easily satisfy."""
    if len(sample.rows):
        for rule in (offer_layouts, pair_layouts, long_layouts, wide_layouts, ranking_layouts):
            yield from rule(sample)


def _weights(sample: Sample, roles: Roles) -> dict[str, object]:
    for column in sample.columns:
        named = column.text in names.WEIGHTS and column.name not in roles.columns
        if named and column.is_number and not roles.decision and (column.numbers >= 0).all():
            return {"weights": column.name}
    return {}


def _groups(sample: Sample, roles: Roles) -> dict[str, object]:
    """Someone who chooses many times."""
    if LAYOUTS[roles.layout].kind == "pairwise":
        return {}
    for column in sample.columns:
        if set(column.words) <= names.PEOPLE | names.IDS and column.name not in roles.columns:
            if len(column.labels) < FEWEST_GROUPS or sample.has_gaps(column.name):
                continue
            rows = sample.whole(roles.decision or (column.name,))
            decisions = rows.drop_duplicates(list(roles.decision)) if roles.decision else rows
            nested = not roles.decision or len(decisions) == len(
                rows.drop_duplicates([*roles.decision, column.name])
            )
            if nested and decisions[column.name].nunique() <= len(decisions) / 2:
                return {"groups": column.name}
    return {}
