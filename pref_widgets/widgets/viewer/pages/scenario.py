"""The feature values of the what-if view, between the browser's text and the model's terms."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import labels_for
from pref_widgets.task import PrefTask

MOST_INPUTS = 40


class Scenario:
    """`given` is as `Model.what_if` takes it, but any name or category may be its label instead."""

    def __init__(
        self,
        task: PrefTask,
        offer: Sequence[Any],
        given: Mapping[Any, Any],
        entity_labels: Mapping[Any, str],
    ) -> None:
        self._task, self._offer = task, offer
        self._values = {**task.features.decision, **task.features.alternative}
        self._labels = labels_for(self._values)
        self.features: dict[Any, Any] = {}
        for name, label in self._labels.items():
            value = given.get(name, given.get(label))
            if isinstance(value, Mapping):
                found = {e: value.get(e, value.get(entity_labels[e])) for e in offer}
                self.features[name] = {
                    entity: self._read(name, one)
                    for entity, one in found.items()
                    if one is not None
                }
            elif value is not None:
                self.features[name] = self._read(name, value)

    def inputs(self) -> list[dict[str, Any]]:
        """A control per feature, with one value or one per entity. Those not set are typical."""
        imagined = self._task.offer(self._offer, self.features).features
        used = {**imagined.decision, **imagined.alternative}
        return [
            {
                "name": self._labels[name],
                "each": name in imagined.alternative,
                "options": list(self._options(name)) or None,
                "values": self._shown(name, used[name]),
            }
            for name in list(self._values)[:MOST_INPUTS]
        ]

    def _options(self, name: Any) -> dict[str, Any]:
        values = self._values[name]
        categories = values.categories.tolist() if isinstance(values, pd.Categorical) else []
        return {label: category for category, label in labels_for(categories).items()}

    def _read(self, name: Any, value: Any) -> Any:
        return self._options(name).get(value, value)

    def _shown(self, name: Any, values: Any) -> list[Any]:
        if not isinstance(values, pd.Categorical):
            return [float(f"{value:.4g}") for value in np.asarray(values)]
        labels = {category: label for label, category in self._options(name).items()}
        return [labels.get(value, str(value)) for value in values.tolist()]
