"""The user's variables. No array library is imported here, so the sidebar's listing is cheap."""

from pref_widgets.widgets.notebook.listing import inventory as inventory
from pref_widgets.widgets.notebook.namespace import frames_in as frames_in
from pref_widgets.widgets.notebook.namespace import notebook as notebook
from pref_widgets.widgets.notebook.namespace import variable_name as variable_name
from pref_widgets.widgets.notebook.namespace import variables_in as variables_in
from pref_widgets.widgets.notebook.namespace import written_argument as written_argument
