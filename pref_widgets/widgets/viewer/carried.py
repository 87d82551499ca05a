"""The settings of one viewer that still make sense for other models."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pref_widgets.widgets.viewer.subject import Subject

ALWAYS_KEPT = ("view", "scale", "search", "sort", "top")


def carried_settings(viewer: Any, subject: Subject) -> dict[str, Any]:
    """By trait. `model_name` is among them only if `subject` has such a model."""
    known = subject.entities.by_name
    offer = [entity for entity in viewer.offer or [] if entity in known]
    settings = {name: getattr(viewer, name) for name in ALWAYS_KEPT}
    if viewer.model_name in subject.models:
        settings["model_name"] = viewer.model_name
    return settings | {
        "selected": viewer.selected if viewer.selected in known else None,
        "offer": offer if len(offer) > 1 else None,
        "feature_values": _possible_values(viewer.feature_values, subject),
    }


def _possible_values(given: Mapping[Any, Any], subject: Subject) -> dict[Any, Any]:
    """Without those that name a category which a model has not seen."""
    kept = dict(given)
    for features in (subject.trained(label).features for label in subject.models):
        for name, values in (features.decision | features.alternative).items():
            if isinstance(values, pd.Categorical):
                key = name if name in kept else str(name)
                value = kept.get(key, {})
                wanted = value.values() if isinstance(value, Mapping) else [value]
                if not set(map(str, wanted)) <= set(map(str, values.categories)):
                    del kept[key]
    return kept
