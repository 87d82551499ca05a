"""The feature values of the what-if view, between the browser's text and the model's terms."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import positions_in
from pref_widgets._names import labels_for
from pref_widgets.task import Features, PrefTask

MOST_INPUTS = 40


class Scenario:
    """`given` is as `Model.what_if` takes it, but any name or category may be its label instead.

    `offer` has each entity's label. An entity in `samples` starts as that alternative of the task.
    """

    def __init__(
        self,
        task: PrefTask,
        offer: Mapping[Any, str],
        given: Mapping[Any, Any],
        samples: Mapping[Any, int],
    ) -> None:
        self._task = task
        self.products = [entity for entity in offer if entity != task.no_choice]
        self._values = {**task.features.decision, **task.features.alternative}
        self._labels = labels_for(self._values)
        self.features: dict[Any, Any] = {}
        for name, label in self._labels.items():
            value = given.get(name, given.get(label))
            if value is None and samples and name in task.features.alternative:
                value = {}
            if isinstance(value, Mapping):
                found = {e: value.get(e, value.get(offer[e])) for e in self.products}
                self.features[name] = self._sampled(name, samples) | {
                    entity: self._read(name, one)
                    for entity, one in found.items()
                    if one is not None
                }
            elif value is not None:
                self.features[name] = self._read(name, value)

    def inputs(self) -> list[dict[str, Any]]:
        """A control per feature, with one value or one per entity. Those not set are typical."""
        imagined = self._imagined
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

    def value(self, name: Any, entity: Any) -> float:
        return float(self._imagined.alternative[name][self.products.index(entity)])

    def usual_range(self, name: Any, entity: Any) -> list[float]:
        """Of the entity's own values if they vary, and otherwise of all the products'."""
        values = self._values[name]
        own = values[self._task.truth.codes == positions_in(self._task.entities, [entity])]
        usual = own if len(own) and np.ptp(own) else values[self._product_rows]
        return np.quantile(usual, [0.01, 0.99], method="nearest").tolist()

    @cached_property
    def _imagined(self) -> Features:
        return self._task.offer(self.products, self.features).features

    @cached_property
    def _product_rows(self) -> np.ndarray:
        task = self._task
        return np.flatnonzero(task.truth.codes != positions_in(task.entities, [task.no_choice]))

    def _sampled(self, name: Any, samples: Mapping[Any, int]) -> dict[Any, Any]:
        if not samples:
            return {}
        rows = self._product_rows.take(list(samples.values()), mode="wrap")
        return dict(zip(samples, self._values[name][rows].tolist(), strict=True))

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
