"""Traits that hold users' names, and the messages for values that they refuse."""

from pref_widgets.widgets.traits.mappings import Mapped
from pref_widgets.widgets.traits.names import BadValue, ByName, Labels, Name, NamePair, Names
from pref_widgets.widgets.traits.refusals import reworded, with_label

__all__ = [
    "BadValue",
    "ByName",
    "Labels",
    "Mapped",
    "Name",
    "NamePair",
    "Names",
    "reworded",
    "with_label",
]
