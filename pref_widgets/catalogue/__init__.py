"""The models that the builder offers, with the controls that each needs."""

from pref_widgets.catalogue import entries as entries
from pref_widgets.catalogue.controls import KnownNames as KnownNames
from pref_widgets.catalogue.controls import ModelControl as ModelControl
from pref_widgets.catalogue.controls import ModelMenu, ModelSwitch
from pref_widgets.catalogue.registry import MODELS as MODELS
from pref_widgets.catalogue.registry import ModelEntry, register_model, unregister_model
from pref_widgets.catalogue.registry import default_entry as default_entry
from pref_widgets.catalogue.registry import usual_model as usual_model

__all__ = ["ModelEntry", "ModelMenu", "ModelSwitch", "register_model", "unregister_model"]
