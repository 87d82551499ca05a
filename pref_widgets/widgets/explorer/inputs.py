"""The explorer's controls, and the engine options that they amount to."""

from collections.abc import Hashable
from numbers import Integral
from typing import Any

import traitlets

from pref_widgets.charts.pps import MEASURES, ORDERS
from pref_widgets.widgets.traits import (
    BadValue,
    ByName,
    Labels,
    Name,
    NamePair,
    Names,
)

FOLDS = 4


def _folds_to_json(folds: Any, _widget: object) -> int | str:
    if isinstance(folds, str):
        return folds
    return int(folds) if isinstance(folds, Integral) else type(folds).__name__


def _whole_number(default: int) -> Any:
    return traitlets.Int(default, allow_none=True).tag(sync=True, input=True, option=True)


class ExplorerInputs(traitlets.HasTraits):
    """Traits tagged `option` go to the engine under their own names."""

    _labels: Labels

    target = Name().tag(input=True)
    columns = Names().tag(input=True)
    selected = NamePair().tag(input=True)
    pinned = Names().tag(input=True)
    dropped = Names().tag(input=True)
    interaction = NamePair().tag(input=True)
    measure = traitlets.Enum(list(MEASURES), "ppscore").tag(sync=True, input=True)
    compare_with = traitlets.Any(None).tag(input=True)
    compare_name = traitlets.Unicode(None, allow_none=True).tag(sync=True, input=True)

    # The browser applies these itself.
    order = traitlets.Enum(ORDERS, "table").tag(sync=True)
    threshold = traitlets.Float(0, min=0, max=1).tag(sync=True)
    search = traitlets.Unicode().tag(sync=True)

    sample = _whole_number(5000)
    cross_validation = traitlets.Any(FOLDS).tag(
        sync=True, input=True, option=True, to_json=_folds_to_json, label="number of folds"
    )
    random_seed = _whole_number(123).tag(label="seed")
    invalid_score = traitlets.Any(0).tag(input=True, option=True)
    catch_errors = traitlets.Bool(True).tag(input=True, option=True)
    learner = traitlets.Unicode("binned").tag(sync=True, input=True, option=True)
    metric = traitlets.Unicode(None, allow_none=True).tag(sync=True, input=True, option=True)
    missing = traitlets.Unicode(None, allow_none=True).tag(sync=True, input=True, option=True)
    types = ByName().tag(input=True, option=True)
    groups = Name().tag(input=True, option=True)
    split = traitlets.Enum(["shuffled", "time"], "shuffled").tag(sync=True, input=True)
    n_jobs = traitlets.Int(None, allow_none=True)

    @traitlets.validate("learner", "metric", "missing")
    def _spelt_as_the_menus_do(self, proposal: Any) -> str | None:
        """A value that is no choice is left for the engine to refuse."""
        value = proposal["value"]
        return value and value.casefold().replace("-", "_").replace(" ", "_")

    def _options(self) -> dict[str, Any]:
        """Those that differ from the engine's defaults."""
        names = self.trait_names(option=True)
        options = {
            name: getattr(self, name)
            for name, trait in vars(ExplorerInputs).items()
            if name in names and getattr(self, name) != trait.default(self)
        }
        if self.split == "time":
            from sklearn.model_selection import TimeSeriesSplit

            if self.groups is not None or not isinstance(self.cross_validation, Integral):
                raise BadValue('split="time" cannot be combined with groups or with a splitter.')
            options["cross_validation"] = TimeSeriesSplit(self.cross_validation)
        return options

    def _chosen_columns(self) -> tuple[Hashable, ...]:
        return tuple(self._labels.by_name if self.columns is None else self.columns)

    def _apply_fix(self, fix: dict[str, Any]) -> None:
        """Take on the options that a finding suggests."""
        if fix.keys() & {"cross_validation", "groups"} and not isinstance(
            self.cross_validation, Integral
        ):
            self.cross_validation = FOLDS
        for name, value in fix.items():
            if name == "types":
                self.types = {**self.types, **value}
            elif (name, value) == ("cross_validation", "time"):
                self.groups, self.split = None, "time"
            else:
                setattr(self, name, value)
                if name == "groups":
                    self.split = "shuffled"
