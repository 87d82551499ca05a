"""Which feature is the price."""

import re
from collections.abc import Collection
from typing import Any

import pandas as pd

from pref_widgets._names import labels_for
from pref_widgets.task import PrefTask

NO_PRICE = ""
_PRICE_WORDS = re.compile(r"price|cost|(^|[^a-z])(fare|fee|rent|tariff|premium)s?($|[^a-z])", re.I)


def numeric_features(task: PrefTask) -> dict[str, Any]:
    """Those of the alternatives, by label."""
    features = task.features.alternative
    labels = labels_for(task.features.names)
    return {labels[n]: n for n, x in features.items() if not isinstance(x, pd.Categorical)}


def price_of(features: Collection[str], setting: str | None) -> str | None:
    """The label that was chosen or, until one is, the first that reads like a price."""
    if setting in features or setting == NO_PRICE:
        return setting or None
    return next(filter(_PRICE_WORDS.search, features), None)
