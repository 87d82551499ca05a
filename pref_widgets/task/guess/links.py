"""Which columns join a secondary table to the primary one."""

from collections.abc import Hashable
from typing import Any

from pref_widgets.task.guess.roles import LIST_LAYOUTS, Roles
from pref_widgets.task.guess.sample import Column, Sample

Link = dict[Hashable, list[Hashable]]


def suggest_link(primary: Sample, secondary: Sample, roles: Roles) -> Link:
    """The column that names the alternatives, then namesakes until each key has one row."""
    entities = _entities(primary, roles)
    keys = [column for column in secondary.columns if column.is_label]

    def coverage(column: Column, wanted: set[str]) -> float:
        return len(wanted & set(map(str, secondary.all_labels(column.name)))) / max(len(wanted), 1)

    link: Link = {}
    # Numbers overlap by chance, so of two columns that cover as much, the smaller is likelier.
    best = max(keys, key=lambda c: (coverage(c, entities), -len(c.labels)), default=None)
    if best is not None and coverage(best, entities) >= 0.5:
        link[best.name] = roles.entity_columns
    by_text = {column.text: column for column in primary.columns}
    for column in secondary.columns:
        if link and not secondary.table.duplicated(list(link)).any():
            break
        twin = by_text.get(column.text)
        free = (
            column.name not in link and twin is not None and twin.name not in roles.entity_columns
        )
        if free and twin is not None and coverage(column, set(map(str, twin.labels))) >= 0.5:
            link[column.name] = [twin.name]
    return link


def _entities(sample: Sample, roles: Roles) -> set[str]:
    if roles.layout == "ranking_wide":
        return set(map(str, roles.alternatives))
    found: set[Any] = set()
    for column in map(sample.__getitem__, roles.entity_columns):
        listed = column.lists if roles.layout in LIST_LAYOUTS else None
        found |= {item for row in listed for item in row} if listed else column.labels
    return set(map(str, found))
