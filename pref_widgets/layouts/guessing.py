"""Recognise how a table records preferences, from its names and a sample of its values."""

from collections.abc import Hashable, Iterator, Mapping

from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Layout, Reading
from pref_widgets.layouts.registry import LAYOUTS
from pref_widgets.layouts.sample import Sample

FEWEST_GROUPS = 10


def guess(
    sample: Sample, layout: str | None = None, layouts: Mapping[str, Layout] = LAYOUTS
) -> Reading | None:
    """Find the likeliest reading of a table.

    Parameters
    ----------
    sample : Sample
        The table.
    layout : str, optional
        Consider only this layout.
    layouts : mapping, optional
        Those to choose from, by name. By default all that are registered.

    Returns
    -------
    Reading or None
        None if the table seems to hold no preferences.
    """
    for reading in _readings(sample, layouts):
        if layout in (None, reading.layout.name):
            shared = {"weights": _weights(sample, reading), "groups": _groups(sample, reading)}
            return Reading(reading.layout, reading.values | shared)
    return None


def _readings(sample: Sample, layouts: Mapping[str, Layout]) -> Iterator[Reading]:
    """From the rules that chance can least easily satisfy."""
    in_order = sorted(layouts.values(), key=lambda layout: layout.precedence)
    for search in dict.fromkeys(layout.guess for layout in in_order) if len(sample.rows) else ():
        for found in search(sample):
            if found.layout in layouts:
                yield Reading(layouts[found.layout], found.values)


def _weights(sample: Sample, reading: Reading) -> Hashable:
    for column in sample.columns:
        named = column.text in names.WEIGHTS and column.name not in reading.columns
        if named and column.is_number and not reading["decision"] and (column.numbers >= 0).all():
            return column.name
    return None


def _groups(sample: Sample, reading: Reading) -> Hashable:
    """Someone who chooses many times."""
    for column in sample.columns if reading.layout.has_respondents else ():
        named = set(column.words) <= names.PEOPLE | names.IDS and column.name not in reading.columns
        many = named and len(column.labels) >= FEWEST_GROUPS
        if many and _spans_decisions(sample, reading, column.name):
            return column.name
    return None


def _spans_decisions(sample: Sample, reading: Reading, name: Hashable) -> bool:
    """Whether each value holds several whole decisions."""
    rows, key = sample.whole([name]), list(reading.columns_of("decision"))
    decisions = len(rows.drop_duplicates([*key, name]) if key else rows)
    if rows[name].nunique() > decisions / 2 or sample.has_gaps(name):
        return False
    return not key or sample.whole(key).groupby(key, observed=True)[name].nunique().max() == 1
