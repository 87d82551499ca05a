"""How a widget notices that its table, task or model has changed in the notebook."""

from pref_widgets.widgets.following.origin import REPLACED, Origin
from pref_widgets.widgets.following.widget import FollowingWidget

__all__ = ["REPLACED", "FollowingWidget", "Origin"]
