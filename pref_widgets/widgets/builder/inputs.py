"""The builder's controls, and the roles, models and split that they amount to."""

from collections.abc import Mapping
from typing import Any

import traitlets

from pref_widgets._labels import as_list
from pref_widgets._problems import listing
from pref_widgets.codegen import Traced
from pref_widgets.drafting import Plan, Split, TaskSettings, UserTable
from pref_widgets.layouts import LAYOUTS, Reading
from pref_widgets.task import PrefTask
from pref_widgets.widgets.builder.model_controls import ModelChoice, ModelInputs
from pref_widgets.widgets.traits import Labels, Mapped, Name, NameOrNames, Names

# With fewer decisions or groups, what a split leaves to fit may limit the number of folds.
FEW = 500


def _control(trait: Any) -> Any:
    return trait.tag(sync=True, input=True)


class BuilderInputs(ModelInputs):
    """Where None is allowed for a list or a dictionary, it stands for the builder's proposal.

    Each builder also gets a trait for every role and option of the layouts that it offers.
    """

    _labels: Labels

    table_layout: Any
    groups: Any
    time: Any

    meanings = _control(Mapped())
    one_row_per_game = _control(traitlets.Bool(False))

    features = _control(traitlets.List(default_value=None, allow_none=True))
    levels = _control(traitlets.List())
    drop_incomplete = _control(traitlets.Bool(False))
    secondary_name = _control(traitlets.Unicode(None, allow_none=True))
    link = _control(Mapped(default_value=None, allow_none=True))

    split = _control(traitlets.Enum(["random", "group", "time"], None, allow_none=True))
    split_column = _control(Name())
    day_first = _control(traitlets.Bool(None, allow_none=True))
    test_share = _control(traitlets.Float(0.2, min=0.01, max=0.99))

    tune = _control(traitlets.Bool(False))

    @traitlets.validate("features", "levels")
    def _features_as_text(self, proposal: Any) -> list[str] | None:
        return proposal["value"] and [str(name) for name in proposal["value"]]

    def _add_layout_traits(self) -> None:
        self._known_layouts = dict(LAYOUTS)
        layouts = LAYOUTS.values()
        traits: dict[str, Any] = {"table_layout": traitlets.Enum([*LAYOUTS], None, allow_none=True)}
        for role in (role for one in layouts for role in (*one.roles, *one.shared_roles)):
            traits[role.name] = Names() if role.many else Name()
        traits["groups"] = NameOrNames()
        options = [option for layout in layouts for option in layout.options]
        for name in {option.name for option in options}:
            values = {value: None for one in options if one.name == name for value in one.choices}
            traits[name] = traitlets.Enum(list(values), None, allow_none=True)
        if taken := [name for name in traits if hasattr(type(self), name)]:
            raise ValueError(f"A layout's role or option cannot be called {listing(taken)}.")
        # The widget's own `add_traits` would send them to a view that is not there yet.
        traitlets.HasTraits.add_traits(self, **{k: _control(t) for k, t in traits.items()})

    def _rename_in_texts(self, kept: Mapping[Any, Any]) -> None:
        """Follow renamed columns in the settings that hold their names as text."""
        new = {str(old): str(name) for old, name in kept.items()}
        self.features = self.features and [new.get(name, name) for name in self.features]
        self.levels = [new.get(name, name) for name in self.levels]
        self._rename_in_model_controls(new)
        self.link = self.link and {
            key: [new.get(str(name), name) for name in as_list(names)]
            for key, names in self.link.items()
        }

    def _start_anew(self, reading: Reading) -> None:
        self.meanings, self.features, self.levels, self.link = {}, None, [], None
        for name, value in as_traits(reading).items():
            setattr(self, name, value)

    def _as_read(self) -> Reading | None:
        """Only the layout's own roles: the others keep their values, for a change of mind."""
        if self.table_layout is None:
            return None
        return Reading(self._known_layouts[self.table_layout], self.trait_values(input=True))

    def _task_settings(self, reading: Reading, secondary: UserTable | None) -> TaskSettings:
        return TaskSettings(
            reading,
            dict(self.meanings),
            self.features and list(self.features),
            secondary,
            self.link and dict(self.link),
            self.drop_incomplete,
            self.one_row_per_game,
            self._split_column() if self.drop_incomplete else None,
            self.day_first,
            list(self.levels),
        )

    def _planned(self, choice: ModelChoice, task: PrefTask, table: Traced) -> Plan:
        column, train = self._split_column(), task
        split = self.split and Split.of(
            self.split, self.test_share, column, self.day_first, table, task
        )
        if self.tune and split and (len(task) if task.groups is None else task.groups.max()) < FEW:
            train = split.apply(task)[0]
        return Plan(task, choice.models(train if self.tune else None), split)

    def _split_column(self) -> Any:
        if self.split not in ("group", "time"):
            return None
        if self.split_column is not None:
            return self.split_column
        return self.time if self.split == "time" else next(iter(as_list(self.groups)), None)


def as_traits(reading: Reading) -> dict[str, Any]:
    lists = {name: list(reading[name]) or None for name, role in reading.roles.items() if role.many}
    if "groups" in lists:
        lists["groups"] = reading.argument("groups") if lists["groups"] else None
    return {"table_layout": reading.layout.name, **reading.values, **lists}


def agrees_with(reading: Reading, settings: Mapping[str, Any]) -> bool:
    """Whether the reading has these values, for those of them that it knows."""
    shared = {role.name for role in reading.layout.shared_roles}
    return reading.replace(**{k: v for k, v in settings.items() if k not in shared}) == reading
