"""Traits that hold users' names, and the messages for values that they refuse."""

from pref_widgets.widgets.traits.labels import Label as Label
from pref_widgets.widgets.traits.labels import LabelList as LabelList
from pref_widgets.widgets.traits.labels import known as known
from pref_widgets.widgets.traits.mappings import Mapped as Mapped
from pref_widgets.widgets.traits.names import BadValue as BadValue
from pref_widgets.widgets.traits.names import ByName as ByName
from pref_widgets.widgets.traits.names import Labels as Labels
from pref_widgets.widgets.traits.names import Name as Name
from pref_widgets.widgets.traits.names import NameOrNames as NameOrNames
from pref_widgets.widgets.traits.names import NamePair as NamePair
from pref_widgets.widgets.traits.names import Names as Names
from pref_widgets.widgets.traits.refusals import reworded as reworded
from pref_widgets.widgets.traits.refusals import with_label as with_label
