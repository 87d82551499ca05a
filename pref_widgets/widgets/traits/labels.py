"""Traits whose values only a page knows, such as a slice. The browser gets and sets their text."""

from collections.abc import Hashable, Mapping
from typing import Any

import traitlets

from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean


class Label(traitlets.Any):
    """A value or its text, or None. `known` gives the value."""

    def __init__(self) -> None:
        super().__init__(None)
        self.tag(to_json=lambda value, _: None if value is None else str(value))


class LabelList(traitlets.List):
    """Values, or their texts."""

    def __init__(self) -> None:
        super().__init__()
        self.tag(to_json=lambda values, _: list(map(str, values)))

    def validate(self, obj: Any, value: Any) -> Any:
        return as_list(value)


def known(wanted: Any, labels: Mapping[Any, str], noun: str = "") -> Any:
    """The key of `labels` that `wanted` is, or is the text of.

    If there is none, that is an error about a `noun`, or with no noun it gives None.
    """
    if isinstance(wanted, Hashable) and wanted in labels:
        return wanted
    found = next((value for value, text in labels.items() if text == wanted), None)
    if found is None and noun:
        raise ValueError(f"There is no {noun} {wanted!r}.{did_you_mean(wanted, labels)}")
    return found
