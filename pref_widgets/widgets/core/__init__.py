"""What every widget is built on: inputs, outputs, actions, long work and downloads."""

from pref_widgets.widgets.core.export import to_csv
from pref_widgets.widgets.core.transport import pack
from pref_widgets.widgets.core.widget import PrefWidget, action, output

__all__ = ["PrefWidget", "action", "output", "pack", "to_csv"]
