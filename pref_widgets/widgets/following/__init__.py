"""How a widget notices that its table, task or model has changed in the notebook."""

from pref_widgets.widgets.following.origin import REPLACED as REPLACED
from pref_widgets.widgets.following.origin import Origin as Origin
from pref_widgets.widgets.following.widget import FollowingWidget as FollowingWidget
