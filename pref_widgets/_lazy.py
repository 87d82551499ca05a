"""A package's public names, each imported when it is first used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_exports(
    package: dict[str, Any], **modules: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for the package with these globals, given each name's module."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        return getattr(import_module(f"{package['__name__']}.{modules[name]}"), name)

    return find, lambda: sorted({*package, *modules})
