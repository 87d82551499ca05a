"""The user's variables. No array library is imported here, so the sidebar's listing is cheap."""

from pref_widgets.widgets.notebook.inventory import inventory
from pref_widgets.widgets.notebook.namespace import (
    frames_in,
    notebook,
    variable_name,
    variables_in,
    written_argument,
)

__all__ = [
    "frames_in",
    "inventory",
    "notebook",
    "variable_name",
    "variables_in",
    "written_argument",
]
