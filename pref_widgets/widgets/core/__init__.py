"""What every widget is built on: inputs, outputs, actions, long work and downloads."""

from pref_widgets.widgets.core.export import to_csv as to_csv
from pref_widgets.widgets.core.transport import pack as pack
from pref_widgets.widgets.core.widget import PrefWidget as PrefWidget
from pref_widgets.widgets.core.widget import action as action
from pref_widgets.widgets.core.widget import output as output
