"""The builder's model section: which models are chosen, and the controls that those declare."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import traitlets

from pref_widgets._problems import listing
from pref_widgets.catalogue import MODELS, KnownNames, ModelEntry, default_entry
from pref_widgets.task import PrefTask
from pref_widgets.widgets.traits import Mapped


@dataclass(frozen=True)
class ModelChoice:
    """What the section amounts to for one task. `states` are by control."""

    suitable: list[ModelEntry]
    chosen: list[ModelEntry]
    states: dict[str, Any]
    refusal: str = ""  # Why the model that was asked for is not among the chosen.

    @property
    def form(self) -> dict[str, Any]:
        return {
            "models": [[entry.name, entry.title, entry.hint] for entry in self.suitable],
            "chosen": [entry.name for entry in self.chosen],
            "controls": [state.form for state in self.states.values() if state.form],
            "tunable": any(entry.grid for entry in self.chosen),
        }

    @property
    def problems(self) -> dict[str, str]:
        if not self.chosen:
            return {"model_names": self.refusal or "Choose at least one model."}
        return {name: state.problem for name, state in self.states.items() if state.problem}

    def models(self, tuned_on: PrefTask | None) -> dict[str, Any]:
        return {entry.title: entry.made(self.states, tuned_on) for entry in self.chosen}


class ModelInputs(traitlets.HasTraits):
    """Each builder gets a trait for every control of the models that were registered by then."""

    model_names: Any

    def _add_model_traits(self) -> None:
        self._known_models, self._known_names = dict(MODELS), KnownNames()
        self._model_controls = {c.name: c for entry in MODELS.values() for c in entry.controls}
        if taken := [name for name in self._model_controls if hasattr(type(self), name)]:
            raise ValueError(f"A model's control cannot be called {listing(taken)}.")
        traits: dict[str, Any] = {
            name: Mapped() if control.holds_mapping else traitlets.Any(None, allow_none=True)
            for name, control in self._model_controls.items()
        }
        traits["model_names"] = traitlets.List(traitlets.Enum([*MODELS]), None, allow_none=True)
        tagged = {name: trait.tag(sync=True, input=True) for name, trait in traits.items()}
        traitlets.HasTraits.add_traits(self, **tagged)

    def _model_choice(self, task: PrefTask) -> ModelChoice:
        suitable = {key: one for key, one in self._known_models.items() if one.offered_for(task)}
        chosen = [suitable[key] for key in self.model_names or [] if key in suitable]
        if not chosen and self.model_names != []:
            asked = (self._known_models.get(key) for key in self.model_names or [])
            if needy := next((one for one in asked if one and one.needs), None):
                refusal = f"{needy.title} needs {needy.needs}. Change the task, or the model."
                return ModelChoice(list(suitable.values()), [], {}, refusal)
            chosen = [default_entry(suitable.values(), task)]
        controls = {control.name: control for entry in chosen for control in entry.controls}
        states = {
            name: control.resolve(getattr(self, name), task, self._known_names)
            for name, control in controls.items()
        }
        return ModelChoice(list(suitable.values()), chosen, states)

    def _rename_in_model_controls(self, columns: Mapping[str, str]) -> None:
        for name, control in self._model_controls.items():
            setattr(self, name, control.renamed(getattr(self, name), columns))
