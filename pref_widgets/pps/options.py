"""The options that every PPS function shares, checked before any work starts."""

import copy
import secrets
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from pref_widgets._names import did_you_mean, findable

MAX_FOLDS = 1_000
TYPES = ("numeric", "categorical")
_CHOICES = {
    "learner": ("tree", "binned"),
    "metric": (None, "roc_auc"),
    "missing": ("drop", "category"),
}


@dataclass
class Options:
    """See `pps.score` for the meaning of each option."""

    sample: int | None = 5_000
    cross_validation: Any = 4
    random_seed: int | None = 123
    invalid_score: Any = 0
    catch_errors: bool = True
    learner: str = "tree"
    metric: str | None = None
    missing: str = "drop"
    types: Mapping[Hashable, str] | None = None
    groups: Hashable | None = None

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Options":
        if "task" in keywords:
            raise AttributeError(
                "There is no 'task' option: the target's type decides. To change it, "
                "pass types={column: 'numeric'} or types={column: 'categorical'}."
            )
        known = [field.name for field in fields(cls)]
        for keyword in keywords:
            if keyword not in known:
                raise TypeError(f"Unknown option {keyword!r}.{did_you_mean(keyword, known)}")
        return cls(**keywords)

    def __post_init__(self) -> None:
        self.sample = _whole_number("sample", self.sample, 1) if self.sample else None
        if self.random_seed is None:
            self.random_seed = secrets.randbits(32)
        self.random_seed = _whole_number("random_seed", self.random_seed, 0, 2**32 - 1)
        for option, choices in _CHOICES.items():
            check_choice(option, getattr(self, option), choices)
        if not isinstance(self.types, Mapping | None):
            raise TypeError("'types' should be a dict, such as {'zip': 'categorical'}.")
        self.types = {findable(name): kind for name, kind in (self.types or {}).items()}
        for name, kind in self.types.items():
            check_choice(f"types[{name!r}]", kind, TYPES)
        if self.has_splitter:
            self._adopt_splitter()
        else:
            folds = self.cross_validation
            self.cross_validation = _whole_number("cross_validation", folds, 2, MAX_FOLDS)

    @property
    def has_splitter(self) -> bool:
        return hasattr(self.cross_validation, "get_n_splits")

    @property
    def shuffles(self) -> bool:
        """Whether the folds are ppscore's: shuffled rows, with a baseline taken on all of them."""
        return self.groups is None and not self.has_splitter

    def _adopt_splitter(self) -> None:
        splitter = self.cross_validation = copy.deepcopy(self.cross_validation)
        if getattr(splitter, "random_state", 0) is None:
            splitter.random_state = self.random_seed  # or no two runs would agree
        name = type(splitter).__name__
        if "Group" in name and self.groups is None:
            raise ValueError(f"{name} needs groups=, the name of the column that holds the groups.")
        if "Group" not in name and self.groups is not None and is_from_scikit_learn(splitter):
            raise ValueError(
                f"{name} ignores groups={self.groups!r}. Use GroupKFold or a number of folds."
            )


def is_from_scikit_learn(splitter: object) -> bool:
    return type(splitter).__module__.startswith("sklearn.")


def check_choice(option: str, value: Any, choices: Sequence[Any]) -> None:
    if value not in choices:
        hint = did_you_mean(value, choices) if isinstance(value, str) else ""
        raise ValueError(f"{option} should be one of {list(choices)}, not {value!r}.{hint}")


def _whole_number(option: str, value: Any, lowest: int, highest: int | None = None) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and value % 1 == 0)
    expected = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest:,}"
    if option == "cross_validation":
        expected += " or a scikit-learn splitter"
    message = f"{option} should be a whole number {expected}, not {value!r}."
    if not is_whole:
        raise (ValueError if isinstance(value, Real) else TypeError)(message)
    if value < lowest or (highest is not None and value > highest):
        raise ValueError(message)
    return int(value)
