"""The builder's controls, and the roles, models and split that they amount to."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any

import pandas as pd
import traitlets

from pref_widgets._labels import as_list
from pref_widgets._names import labels_for
from pref_widgets._problems import BadRows, TaskError, listing
from pref_widgets.task import PrefTask
from pref_widgets.task.guess import LAYOUTS, Roles
from pref_widgets.task.guess.roles import LIST_ROLES
from pref_widgets.widgets.builder.catalogue import CATALOGUE, ModelOptions, searching
from pref_widgets.widgets.builder.plan import Plan, Split
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.traits import Labels, Mapped, Name, Names

ROLE_TRAITS = [field.name for field in fields(Roles) if field.name != "layout"]
# With fewer decisions or groups, what a split leaves to fit may limit the number of folds.
FEW = 500
WITH_RANKS = ("ranking_long", "ranking_wide")


def _control(trait: Any) -> Any:
    return trait.tag(sync=True, input=True)


class BuilderInputs(traitlets.HasTraits):
    """Where None is allowed for a list or a dictionary, it stands for the builder's proposal."""

    _labels: Labels

    table_layout = _control(traitlets.Enum(list(LAYOUTS), None, allow_none=True))
    first = _control(Name())
    second = _control(Name())
    outcome = _control(Name())
    first_score = _control(Name())
    second_score = _control(Name())
    draws = _control(Name())
    alternative = _control(Name())
    alternatives = _control(Names())
    decision = _control(Names())
    meanings = _control(Mapped())
    ascending = _control(traitlets.Bool(True))
    unranked_last = _control(traitlets.Bool(True))
    weights = _control(Name())
    groups = _control(Name())
    one_row_per_game = _control(traitlets.Bool(False))

    features = _control(traitlets.List(default_value=None, allow_none=True))
    drop_incomplete = _control(traitlets.Bool(False))
    secondary_name = _control(traitlets.Unicode(None, allow_none=True))
    link = _control(Mapped(default_value=None, allow_none=True))

    split = _control(traitlets.Enum(["random", "group", "time"], None, allow_none=True))
    split_column = _control(Name())
    day_first = _control(traitlets.Bool(None, allow_none=True))
    test_share = _control(traitlets.Float(0.2, min=0.01, max=0.99))

    model_names = _control(
        traitlets.List(traitlets.Enum(list(CATALOGUE)), default_value=None, allow_none=True)
    )
    position_effect = _control(traitlets.Bool(None, allow_none=True))
    nests = _control(Mapped())
    random = _control(Mapped())
    tune = _control(traitlets.Bool(False))

    @traitlets.validate("features")
    def _features_as_text(self, proposal: Any) -> list[str] | None:
        return proposal["value"] and [str(name) for name in proposal["value"]]

    def _unfilled(self) -> list[str]:
        """The labels of the roles that the layout needs and lacks."""
        slots = LAYOUTS[self.table_layout].slots
        return [s.label for s in slots if s.required and getattr(self, s.role) in (None, [])]

    def _roles_filled(self) -> bool:
        """Whether any is."""
        return any(
            getattr(self, s.role) not in (None, []) for s in LAYOUTS[self.table_layout].slots
        )

    def _rename_in_texts(self, kept: Mapping[Any, Any]) -> None:
        """Follow renamed columns in the settings that hold their names as text."""
        new = {str(old): str(name) for old, name in kept.items()}
        self.features = self.features and [new.get(name, name) for name in self.features]
        self.random = {new.get(str(name), name): kind for name, kind in self.random.items()}
        self.link = self.link and {
            key: [new.get(str(name), name) for name in as_list(names)]
            for key, names in self.link.items()
        }

    def _start_anew(self, roles: Roles) -> None:
        self.meanings, self.features, self.link = {}, None, None
        for name, value in as_traits(roles).items():
            setattr(self, name, value)

    def _roles(self) -> Roles:
        """Only those of the layout: the others keep their values, for a change of mind."""
        layout = self.table_layout
        names = [slot.role for slot in LAYOUTS[layout].slots] + ["groups"]
        names += ["ascending", "unranked_last"] * (layout in WITH_RANKS)
        names += ["weights"] * (layout != "counts")
        values: dict[str, Any] = {name: getattr(self, name) for name in names}
        values |= {name: tuple(values[name]) for name in LIST_ROLES if name in values}
        return Roles(layout, **values)

    def _nest_members(self, code_names: Mapping[Any, str]) -> dict[Any, set[str]]:
        """As labels. An alternative that its columns name may still be given by its code."""
        names = {str(code): name for code, name in code_names.items()}
        return {
            nest: {names.get(str(member), str(member)) for member in members}
            for nest, members in self.nests.items()
        }

    def _model_options(self, task: PrefTask, listed: Mapping[Any, set[str]]) -> ModelOptions:
        """Random coefficients are kept only for the features in use."""
        entities = labels_for(task.entities.tolist()) if listed else {}
        nests = {
            name: [entity for entity, label in entities.items() if label in members]
            for name, members in listed.items()
        }
        random = {str(name): kind for name, kind in self.random.items()}
        is_set = task.has_sides and self.position_effect is not None
        return ModelOptions(
            self.position_effect if is_set else "auto",
            {name: members for name, members in nests.items() if members},
            {name: random[str(name)] for name in task.features.alternative if str(name) in random},
        )

    def _planned(
        self, chosen: list[str], options: ModelOptions, task: PrefTask, table: Traced
    ) -> Plan:
        self._require_split(table.value, task)
        split, train = self._split(table), task
        if self.tune and split and (len(task) if task.groups is None else task.groups.max()) < FEW:
            train = split.apply(task)[0]
        models = {}
        for entry in map(CATALOGUE.__getitem__, chosen):
            model = entry.make(options)
            models[entry.title] = searching(model, entry, train) if self.tune else model
        return Plan(task, models, split)

    def _split_column(self) -> Any:
        if self.split not in ("group", "time"):
            return None
        by_groups = self.split == "group" and self.split_column is None
        return self.groups if by_groups else self.split_column

    def _split(self, table: Traced) -> Split | None:
        if self.split in (None, "random"):
            return self.split and Split(self.test_share)
        if self.split == "group":
            return Split(self.test_share, "groups", table[self._split_column()])
        return Split(self.test_share, "time", table[self._split_column()], self.day_first)

    def _blockers(
        self, chosen: list[str], options: ModelOptions, strays: list[str], features: Collection[str]
    ) -> dict[str, str]:
        """What the chosen models still need, by control. `strays` are unknown members of nests."""
        found = {}
        if not chosen:
            found["model_names"] = "Choose at least one model."
        if "nested_logit" in chosen:
            if strays:
                found["nests"] = f"No decision offers {listing(strays)}."
            elif all(len(members) < 2 for members in options.nests.values()):
                found["nests"] = "Put two or more alternatives in one nest."
        if "mixed_logit" in chosen:
            if unknown := [name for name in self.random if str(name) not in features]:
                found["random"] = f"There is no feature {listing(unknown)}."
            elif not options.random:
                found["random"] = "Give at least one feature a distribution."
        return found

    def _require_split(self, table: pd.DataFrame, task: PrefTask) -> None:
        """What can be told of the split's column without sorting it."""
        if self.split not in ("group", "time"):
            return
        if (name := self._split_column()) is None:
            raise TaskError(f"Choose the column that holds the {self.split}.", "split")
        if name not in table:
            raise TaskError(f"Column {name!r} holds counts of wins. Choose another.", "split")
        if (gaps := table[name].isna().to_numpy()[task.table_rows]).any():
            rows = task.table_rows[gaps]
            where = f"row{'s' * (len(rows) > 1)} {listing(table.index[rows])}"
            bad = None if gaps.all() else BadRows(rows, "")
            raise TaskError(f"Column {name!r} has no value in {where}.", "split", bad_rows=bad)


def as_traits(roles: Roles) -> dict[str, Any]:
    values = {name: getattr(roles, name) for name in ROLE_TRAITS}
    lists = {name: list(values[name]) or None for name in LIST_ROLES}
    return {"table_layout": roles.layout, **values, **lists}
