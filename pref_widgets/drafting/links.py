"""Which columns join a secondary table to the primary one."""

from collections.abc import Hashable

from pref_widgets.layouts import Reading, Sample, SampledColumn

Link = dict[Hashable, list[Hashable]]


def suggest_link(primary: Sample, secondary: Sample, reading: Reading) -> Link:
    """The column that names the alternatives, then namesakes until each key has one row."""
    entities = set(map(str, reading.layout.entities(primary, reading)))
    keys = [column for column in secondary.columns if column.is_label]

    def coverage(column: SampledColumn, wanted: set[str]) -> float:
        return len(wanted & set(map(str, secondary.all_labels(column.name)))) / max(len(wanted), 1)

    link: Link = {}
    # Numbers overlap by chance, so of two columns that cover as much, the smaller is likelier.
    best = max(keys, key=lambda c: (coverage(c, entities), -len(c.labels)), default=None)
    if best is not None and coverage(best, entities) >= 0.5:
        link[best.name] = reading.entity_columns
    by_text = {column.text: column for column in primary.columns}
    for column in secondary.columns:
        if link and not secondary.table.duplicated(list(link)).any():
            break
        twin = by_text.get(column.text)
        if twin is None or column.name in link or twin.name in reading.entity_columns:
            continue
        if coverage(column, set(map(str, twin.labels))) >= 0.5:
            link[column.name] = [twin.name]
    return link
