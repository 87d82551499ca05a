"""The builder's controls, and the roles, models and split that they amount to."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

import traitlets

from pref_widgets._problems import listing
from pref_widgets.charts.data import labels_for
from pref_widgets.task import PrefTask
from pref_widgets.task.guess import LAYOUTS, Roles
from pref_widgets.task.guess.roles import LIST_ROLES
from pref_widgets.widgets.builder.catalogue import CATALOGUE, ModelOptions, searching
from pref_widgets.widgets.builder.plan import Split
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.mapping_trait import Mapped
from pref_widgets.widgets.name_traits import Labels, Name, Names

ROLE_TRAITS = [field.name for field in fields(Roles) if field.name != "layout"]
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

    def _roles(self) -> Roles:
        """Only those of the layout: the others keep their values, for a change of mind."""
        layout = self.table_layout
        names = [slot.role for slot in LAYOUTS[layout].slots] + ["groups"]
        names += ["ascending", "unranked_last"] * (layout in WITH_RANKS)
        names += ["weights"] * (layout != "counts")
        values: dict[str, Any] = {name: getattr(self, name) for name in names}
        values |= {name: tuple(values[name]) for name in LIST_ROLES if name in values}
        return Roles(layout, **values)

    def _model_options(self, task: PrefTask) -> ModelOptions:
        """Random coefficients are kept only for the features in use."""
        listed = {name: set(map(str, members)) for name, members in self.nests.items()}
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

    def _unfitted(self, chosen: list[str], options: ModelOptions, task: PrefTask) -> dict[str, Any]:
        models = {}
        for entry in map(CATALOGUE.__getitem__, chosen):
            model = entry.make(options)
            models[entry.title] = searching(model, entry, task) if self.tune else model
        return models

    def _split_column(self) -> Any:
        by_groups = self.split == "group" and self.split_column is None
        return self.groups if by_groups else self.split_column

    def _split(self, table: Traced) -> Split | None:
        if self.split in (None, "random"):
            return self.split and Split(self.test_share)
        by = "groups" if self.split == "group" else "time"
        return Split(self.test_share, by, table[self._split_column()])

    def _blockers(
        self, chosen: list[str], options: ModelOptions, features: Collection[str]
    ) -> dict[str, str]:
        """What the chosen models and the split still need, by control."""
        found = {}
        if not chosen:
            found["model_names"] = "Choose at least one model."
        if "nested_logit" in chosen:
            nested = {str(member) for members in options.nests.values() for member in members}
            listed = {str(member) for members in self.nests.values() for member in members}
            if strays := sorted(listed - nested):
                found["nests"] = f"No decision offers {listing(strays)}."
            elif all(len(members) < 2 for members in options.nests.values()):
                found["nests"] = "Put two or more alternatives in one nest."
        if "mixed_logit" in chosen:
            if strays := [name for name in self.random if str(name) not in features]:
                found["random"] = f"There is no feature {listing(strays)}."
            elif not options.random:
                found["random"] = "Give at least one feature a distribution."
        if self.split in ("group", "time") and self._split_column() is None:
            found["split_column"] = f"Choose the column that holds the {self.split}."
        return found


def as_traits(roles: Roles) -> dict[str, Any]:
    values = {name: getattr(roles, name) for name in ROLE_TRAITS}
    lists = {name: list(values[name]) or None for name in LIST_ROLES}
    return {"table_layout": roles.layout, **values, **lists}
