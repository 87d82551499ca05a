"""The kinds of control that a model can ask for. js/src/builder/Models.tsx draws them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pref_widgets._names import labels_for
from pref_widgets._problems import listing
from pref_widgets.task import PrefTask


@dataclass
class KnownNames:
    """What a builder has offered so far. A setting may name what the task has since lost."""

    features: set[str] = field(default_factory=set)
    entities: set[str] = field(default_factory=set)
    by_code: Mapping[Any, str] = field(default_factory=dict)  # Alternatives that columns name.


class ControlState(NamedTuple):
    value: Any = None  # For the model's keyword; None leaves its default.
    form: dict[str, Any] | None = None  # None hides the control.
    problem: str = ""


@dataclass(frozen=True)
class ModelControl:
    """`name` is both the builder's trait and the model's keyword."""

    name: str
    label: str
    hint: str

    holds_mapping = False

    def resolve(self, setting: Any, task: PrefTask, known: KnownNames) -> ControlState:
        """What the trait's value amounts to for this task."""
        raise NotImplementedError

    def renamed(self, setting: Any, columns: Mapping[str, str]) -> Any:
        return setting

    def _form(self, kind: str, **parts: Any) -> dict[str, Any]:
        return {"kind": kind, "trait": self.name, "label": self.label, "hint": self.hint, **parts}


@dataclass(frozen=True)
class ModelSwitch(ModelControl):
    """A checkbox in the builder, for a model's true-or-false parameter.

    Parameters
    ----------
    name : str
        The model's keyword, and the builder's trait. The trait is None until the user sets it.
    label, hint : str
        What the builder calls it, and a few words on it.
    propose : callable, optional
        From the task to whether it starts on, or to None where it does not apply. By default off.
    """

    propose: Callable[[PrefTask], bool | None] | None = None

    def resolve(self, setting: Any, task: PrefTask, known: KnownNames) -> ControlState:
        proposed = self.propose(task) if self.propose else False
        if proposed is None:
            return ControlState()
        form = self._form("switch", value=proposed)
        if setting not in (None, True, False):
            return ControlState(None, form, f"{self.name} is True or False, not {setting!r}.")
        return ControlState((proposed or None) if setting is None else setting, form)


@dataclass(frozen=True)
class ModelMenu(ModelControl):
    """A menu in the builder, for a model's parameter.

    Parameters
    ----------
    name : str
        The model's keyword, and the builder's trait. The trait is None until the user sets it.
    label, hint : str
        What the builder calls it, and a few words on it.
    options : mapping
        The words for each value, which is a number or text. The first is the default.
    """

    options: Mapping[Any, str]

    def resolve(self, setting: Any, task: PrefTask, known: KnownNames) -> ControlState:
        values = list(self.options)
        form = self._form("menu", options=[*map(list, self.options.items())], value=values[0])
        if setting is not None and setting not in values:
            return ControlState(None, form, f"Choose one of {listing(values, 10)}.")
        return ControlState(values[0] if setting is None else setting, form)


@dataclass(frozen=True)
class FeatureMenus(ModelControl):
    """A menu for each feature of the alternatives. The first option, None, leaves a feature out."""

    options: Mapping[str | None, str]
    if_empty: str

    holds_mapping = True

    def resolve(self, setting: Any, task: PrefTask, known: KnownNames) -> ControlState:
        given, features = {str(k): v for k, v in setting.items()}, task.features.alternative
        if not features:
            return ControlState()
        value = {name: given[str(name)] for name in features if str(name) in given}
        problem = "" if value else self.if_empty
        if unknown := [name for name in setting if str(name) not in known.features]:
            problem = f"There is no feature {listing(unknown)}."
        options = [*map(list, self.options.items())]
        form = self._form("menus", items=[*map(str, features)], options=options)
        return ControlState(value, form, problem)

    def renamed(self, setting: Any, columns: Mapping[str, str]) -> Any:
        return {columns.get(str(name), name): value for name, value in setting.items()}


class EntityNests(ModelControl):
    """Puts entities into named sets."""

    holds_mapping = True

    def resolve(self, setting: Any, task: PrefTask, known: KnownNames) -> ControlState:
        labels, nests, strays = labels_for(task.entities.tolist()), {}, set()
        by_code = {str(code): name for code, name in known.by_code.items()}
        for name, listed in setting.items():
            wanted = {by_code.get(str(member), str(member)) for member in listed}
            if members := [entity for entity, label in labels.items() if label in wanted]:
                nests[name] = members
            known.entities |= wanted & set(labels.values())
            strays |= wanted - known.entities
        problem = ""
        if strays:
            problem = f"No decision offers {listing(sorted(strays))}."
        elif all(len(members) < 2 for members in nests.values()):
            problem = "Put two or more alternatives in one nest."
        return ControlState(nests, self._form("nests", items=list(labels.values())), problem)
