"""Traits that name columns or entities. A name is any hashable; the browser gets a text label."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import traitlets

from pref_widgets._names import did_you_mean, findable, labels_for
from pref_widgets.widgets.traits import mappings


class BadValue(traitlets.TraitError, ValueError):
    """What traitlets rolls back on, and what callers of the plain functions already catch."""


class Labels:
    def __init__(self, names: Iterable[Hashable], noun: str = "column") -> None:
        self._noun = noun
        names = [findable(name) for name in names]
        self.by_name = labels_for(names)
        if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
            raise BadValue(f"Several columns are named {repeated[0]!r}. Give each its own name.")
        self._by_label = {label: name for name, label in self.by_name.items()}

    def checked(self, name: Any) -> Hashable:
        name = findable(name)
        if not isinstance(name, Hashable) or name not in self.by_name:
            raise BadValue(f"There is no {self._noun} {name!r}.{did_you_mean(name, self.by_name)}")
        return name

    def name(self, label: str) -> Hashable:
        return self.checked(self._by_label.get(label, label))


class Name(traitlets.TraitType):
    """One name or None, for a widget that has `_labels: Labels`."""

    default_value: Any = None
    allow_none = True

    def __init__(self) -> None:
        super().__init__()
        self.tag(
            sync=True,
            to_json=lambda value, w: self._convert(value, w._labels.by_name.__getitem__),
            from_json=lambda value, w: self._convert(value, w._labels.name),
        )

    def validate(self, obj: Any, value: Any) -> Any:
        return self._convert(value, obj._labels.checked)

    def _convert(self, value: Any, each: Any) -> Any:
        return None if value is None else each(value)


class Names(Name):
    """A list of names, or None."""

    def _convert(self, value: Any, each: Any) -> Any:
        if value is None:
            return None
        return list(dict.fromkeys(map(each, [value] if isinstance(value, str) else value)))


class NameOrNames(Names):
    """One name, a list of several, or None. The browser always gets a list."""

    def validate(self, obj: Any, value: Any) -> Any:
        names = super().validate(obj, value)
        if names and len(names) == 1 and not isinstance(names[0], tuple):
            return names[0]
        return names or None

    def _convert(self, value: Any, each: Any) -> Any:
        return super()._convert(
            value if value is None or isinstance(value, list) else [value], each
        )


class NamePair(Name):
    """A (feature, target) tuple, or None."""

    def _convert(self, value: Any, each: Any) -> Any:
        if value is not None and (not isinstance(value, tuple | list) or len(value) != 2):
            raise BadValue(f"{self.name} must be a (feature, target) pair, not {value!r}.")
        return None if value is None else tuple(map(each, value))


class ByName(Name):
    """A dict with names as keys, which travels as a `Mapped` does."""

    default_value = traitlets.Undefined

    def __init__(self) -> None:
        super().__init__()
        labelled, named = self.metadata["to_json"], self.metadata["from_json"]
        self.tag(
            to_json=lambda value, w: mappings.to_json(labelled(value, w)),
            from_json=lambda value, w: named(mappings.from_json(value), w),
        )

    def make_dynamic_default(self) -> dict[Hashable, Any]:
        return {}

    def _validate(self, obj: Any, value: Any) -> Any:
        return super()._validate(obj, value or {})

    def _convert(self, value: Any, each: Any) -> Any:
        return {each(name): setting for name, setting in dict(value or {}).items()}
