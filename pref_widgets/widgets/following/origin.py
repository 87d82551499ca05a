"""An object that a view was made from: what the notebook calls it, and what has become of it."""

import copy
from typing import Any, NamedTuple

from pref_widgets import codegen
from pref_widgets.widgets.following.fingerprints import Fingerprint, fingerprint
from pref_widgets.widgets.notebook import notebook, variable_name, variables_in, written_argument

_SCALARS = (bool, int, float, str, bytes)
DELETED, REPLACED = "has been deleted", "has been replaced"


class Change(NamedTuple):
    name: str
    what: str


class Origin:
    """`value` is the user's own object, and `held` that object as it was, to compute from.

    `name` is how the user knows it: a variable, or an expression. Generated code calls it `source`,
    after running `setup`.
    """

    def __init__(self, value: Any, name: str, setup: str = "") -> None:
        """With `setup`, a script that makes the value, `name` is a variable of that script."""
        self.name, self.setup = name, setup
        self.source = codegen.Code(name) if setup else codegen.theirs(name)
        self._notebook = notebook()
        self._take(value, None if setup else name)

    @classmethod
    def of_argument(
        cls, value: Any, name: str | None, usual: str, position: int, keyword: str
    ) -> "Origin":
        """Of what a widget's constructor got at `position` or as `keyword`, which may be an Origin.

        Unless the user gave a `name`, it goes by its variable, or by the expression in the call.
        """
        if isinstance(value, Origin):
            return value
        if name := name or variable_name(value):
            return cls(value, name)
        if written := written_argument(position, keyword):
            origin = cls(value, usual, f"{usual} = {codegen.theirs(written)}")
            origin._take(value, written)
            return origin
        # Code that fails is better than code that runs on another table of the usual name.
        return cls(value, codegen.unused_variable(usual, notebook()))

    def _take(self, value: Any, expression: str | None) -> None:
        self._own = fingerprint(value)
        self.value, self.held = value, self._own.held
        if expression and expression.isidentifier() and self._notebook.get(expression) is not value:
            expression = None
        self._expression = expression
        self._variables: dict[str, Fingerprint] = {}
        for name in variables_in(expression or ""):
            if name in self._notebook:
                bound = self._notebook[name]
                self._variables[name] = self._own if bound is value else fingerprint(bound)
        # A variable that is rebound in the cell that made the view is a loop's, or a passing one.
        self.outlasted_its_cell = False

    def changes(self, read_values: bool = True) -> list[Change]:
        found = self._changes_of_variables(read_values)
        if found or self._own in self._variables.values():
            return found
        what = self._own.change(read_values)
        return [Change(self.name, what)] if what else []

    def _changes_of_variables(self, read_values: bool) -> list[Change]:
        found = []
        for name, was in self._variables.items():
            now = self._notebook.get(name, DELETED)
            if now is was.value or _same_scalar(now, was.value):
                found.append(Change(name, was.change(read_values)))
            else:
                found.append(Change(name, DELETED if now is DELETED else REPLACED))
        return [change for change in found if change.what]

    def renewed(self) -> "Origin":
        """Of the object that now goes by this name. Itself, if there is no other."""
        changes = self.changes()
        if not changes or any(change.what == DELETED for change in changes):
            return self
        value = self.value
        if self._expression and self._changes_of_variables(read_values=True):
            value = eval(self._expression, self._notebook)
        renewed = copy.copy(self)
        renewed._take(value, self._expression)
        return renewed


def _same_scalar(value: Any, other: Any) -> bool:
    return type(value) in _SCALARS and type(value) is type(other) and value == other
