"""Values that carry the source that made them, so that the code shown is the code that ran."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import ismethod
from textwrap import indent
from typing import Any

from pref_widgets.codegen.source import LINE_LENGTH, Code, call, literal


@dataclass(frozen=True, eq=False)
class Traced:
    value: Any
    source: str

    @classmethod
    def named(cls, thing: Callable[..., Any]) -> "Traced":
        """A function, a class or a class method, which the code imports."""
        if ismethod(thing):
            return getattr(cls.named(thing.__self__), thing.__name__)  # type: ignore[arg-type]
        return cls(thing, thing.__name__)

    def __getattr__(self, name: str) -> "Traced":
        return Traced(getattr(self.value, name), f"{self.source}.{name}")

    def __getitem__(self, key: Any) -> "Traced":
        return Traced(self.value[_value(key)], f"{self.source}[{literal(_source(key))}]")

    def __call__(self, /, *args: Any, **kwargs: Any) -> "Traced":
        value = self.value(*map(_value, args), **{k: _value(v) for k, v in kwargs.items()})
        options = {name: _source(option) for name, option in kwargs.items()}
        return Traced(value, call(self.source, *map(_source, args), **options))

    def __invert__(self) -> "Traced":
        return Traced(~self.value, f"~{self.source}")

    def differs_from(self, other: "Traced") -> "Traced":
        return Traced(self.value != other.value, f"{self.source} != {other.source}")


def _value(item: Any) -> Any:
    if isinstance(item, list):
        return list(map(_value, item))
    return item.value if isinstance(item, Traced) else item


def _source(item: Any) -> Any:
    if isinstance(item, list):
        return list(map(_source, item))
    if isinstance(item, dict) and len(literal(item)) > LINE_LENGTH - 20:
        lines = (f"{literal(k)}: {literal(_source(v))}," for k, v in item.items())
        return Code("{\n" + indent("\n".join(lines), "    ") + "\n}")
    return Code(item.source) if isinstance(item, Traced) else item
