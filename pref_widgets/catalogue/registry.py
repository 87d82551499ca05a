"""The one list of models."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pref_widgets import model_selection
from pref_widgets.catalogue.controls import ControlState, KnownNames, ModelControl
from pref_widgets.task import PrefTask

FOLDS = 5


@dataclass(frozen=True)
class ModelEntry:
    """A model as the builder offers it.

    Parameters
    ----------
    name : str
        Its key in the builder's `model_names`.
    title, hint : str
        What the builder calls it, and a few words on it.
    make : callable
        Gives an unfitted model, from a keyword for each control. A `Model` subclass serves.
    suits : callable, optional
        From a task to whether the model is offered for it. By default, for every task.
    controls : sequence of ModelSwitch or ModelMenu, default=()
        Shown while the model is chosen. Models may share one.
    grid : callable, optional
        Gives the parameter grid that the builder's `tune` searches. Without it, nothing is tuned.
    preferred : callable, optional
        From a task that it suits to whether the builder starts with it, before all other models.
    needs : str, optional
        What a task must have, in words. The builder says so where the model is asked for and is
        not offered. Without it, the builder falls back on the usual model.
    """

    name: str
    title: str
    hint: str
    make: Callable[..., Any]
    suits: Callable[[PrefTask], bool] | None = None
    controls: Sequence[ModelControl] = ()
    grid: Callable[[], Mapping[str, list[Any]]] | None = None
    preferred: Callable[[PrefTask], bool] | None = None
    needs: str = ""

    def offered_for(self, task: PrefTask) -> bool:
        return self.suits is None or self.suits(task)

    def made(self, states: Mapping[str, ControlState], tuned_on: PrefTask | None = None) -> Any:
        """The unfitted model, or a grid search over it for the task `tuned_on`."""
        values = {control.name: states[control.name].value for control in self.controls}
        model = self.make(**{name: value for name, value in values.items() if value is not None})
        if tuned_on is None or self.grid is None:
            return model
        return model_selection.GridSearchCV(model, self.grid())


MODELS: dict[str, ModelEntry] = {}


def register_model(entry: ModelEntry) -> None:
    """Offer a model in every builder that is made from now on, after the package's own.

    Parameters
    ----------
    entry : ModelEntry
        It replaces any entry of the same name, so a cell that registers one can be run again.
    """
    if any(other.title == entry.title for other in MODELS.values() if other.name != entry.name):
        raise ValueError(f"Another model already has the title {entry.title!r}.")
    MODELS[entry.name] = entry


def unregister_model(name: str) -> None:
    """Stop offering a model in new builders.

    Parameters
    ----------
    name : str
        Its entry's name.
    """
    del MODELS[name]


def default_entry(suitable: Iterable[ModelEntry], task: PrefTask) -> ModelEntry:
    """The first of these that is preferred for the task, or else the first."""
    return max(suitable, key=lambda entry: bool(entry.preferred and entry.preferred(task)))


def usual_model(task: PrefTask) -> Any:
    """The builder's default for a task, unfitted."""
    entry = default_entry((one for one in MODELS.values() if one.offered_for(task)), task)
    return entry.made({one.name: one.resolve(None, task, KnownNames()) for one in entry.controls})
