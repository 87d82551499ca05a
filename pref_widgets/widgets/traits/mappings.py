"""A dictionary trait whose keys are users' names."""

from collections.abc import Mapping
from typing import Any

import traitlets

from pref_widgets._problems import plain


def to_json(value: Any, _widget: object = None) -> Any:
    if isinstance(value, Mapping):
        return {"entries": [[str(key), to_json(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [str(item) for item in value]
    value = plain(value)
    return value if value is None or isinstance(value, int | float) else str(value)


def from_json(value: Any, _widget: object = None) -> Any:
    if isinstance(value, dict):
        entries = value["entries"] if isinstance(value.get("entries"), list) else value.items()
        return {key: from_json(item) for key, item in entries}
    return value


class Mapped(traitlets.Dict):
    """Names travel as text, in pairs, since JavaScript reserves some keys and reorders others."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tag(sync=True, to_json=to_json, from_json=from_json)
