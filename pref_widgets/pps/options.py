"""The options that every PPS function shares, checked before any work starts."""

import copy
import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from pref_widgets._names import did_you_mean, findable
from pref_widgets._problems import option

MAX_FOLDS = 1_000
DEFAULT_FOLDS = 4
TYPES = ("numeric", "categorical")
_CHOICES = {
    "learner": ("binned", "tree"),
    "metric": ("roc_auc",),
    "missing": ("drop", "category"),
}


@dataclass
class Options:
    """See `pps.score` for the meaning of each option."""

    sample: int | None = 5_000
    cross_validation: Any = DEFAULT_FOLDS
    random_seed: int | None = 123
    invalid_score: Any = 0
    catch_errors: bool = True
    learner: str = "binned"
    metric: str | None = None
    missing: str | None = None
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
        self.sample = whole_number("sample", self.sample, 1) if self.sample else None
        if self.random_seed is None:
            self.random_seed = secrets.randbits(32)
        self.random_seed = whole_number("random_seed", self.random_seed, 0, 2**32 - 1)
        for name, choices in _CHOICES.items():
            if name == "learner" or getattr(self, name) is not None:
                setattr(self, name, option(getattr(self, name), name, choices))
        if not isinstance(self.types, Mapping | None):
            raise TypeError("'types' should be a dict, such as {'zip': 'categorical'}.")
        self.types = {
            findable(name): option(kind, f"types[{name!r}]", TYPES)
            for name, kind in (self.types or {}).items()
        }
        if isinstance(self.cross_validation, str) and self.cross_validation.casefold() == "time":
            from sklearn.model_selection import TimeSeriesSplit

            self.cross_validation = TimeSeriesSplit(DEFAULT_FOLDS)
        if self.has_splitter:
            self._adopt_splitter()
        else:
            folds = self.cross_validation
            self.cross_validation = whole_number("cross_validation", folds, 2, MAX_FOLDS)

    @property
    def has_splitter(self) -> bool:
        return hasattr(self.cross_validation, "get_n_splits")

    @property
    def keeps_missing(self) -> bool:
        """Whether a missing feature value is one more value."""
        return self.missing == "category" or (self.missing is None and self.learner == "binned")

    @property
    def shuffles(self) -> bool:
        """Whether the folds are made of shuffled rows, which are taken to be independent."""
        return self.groups is None and not self.has_splitter

    @property
    def is_default_score(self) -> bool:
        return self.learner == "binned" and self.metric is None and self.keeps_missing

    def require_default_score(self, subject: str) -> None:
        """For work that only the default learner can do. `subject` starts the sentence."""
        if not self.is_default_score:
            raise ValueError(
                f"{subject} by the default score, so leave out learner=, metric= and missing=."
            )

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


def whole_number(name: str, value: Any, lowest: int, highest: int | None = None) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and value % 1 == 0)
    expected = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest:,}"
    if name == "cross_validation":
        expected += ', "time" or a scikit-learn splitter'
    message = f"{name} should be a whole number {expected}, not {value!r}."
    if not is_whole:
        raise (ValueError if isinstance(value, Real) else TypeError)(message)
    if value < lowest or (highest is not None and value > highest):
        raise ValueError(message)
    return int(value)
