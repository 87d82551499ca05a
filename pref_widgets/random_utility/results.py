"""A finished fit: the solver's scaled parameters as terms and strengths, with their uncertainty."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import listing
from pref_widgets.base import Note
from pref_widgets.random_utility.family import Family
from pref_widgets.random_utility.inference import Inference, estimates_table
from pref_widgets.random_utility.solver import Estimate, centred
from pref_widgets.task import DataCheck, PrefTask


class FitResults:
    """What a `UtilityModel` holds as `results_`.

    Functions of the scaled parameters take one set per column, and return one per column.
    """

    def __init__(
        self, task: PrefTask, family: Family, estimate: Estimate, check: DataCheck
    ) -> None:
        self.task, self.family, self.estimate, self.check = task, family, estimate, check
        self.entities = task.entities
        self.scaling = scaling = family.scaling
        self.inference = Inference(estimate, task, family.likelihood_of)
        self.terms = scaling.terms.terms + family.extra_terms
        self.names = np.array([term.name for term in self.terms], dtype=object)
        self.rest = estimate.params[scaling.n_strengths :, None]
        self.values = family.values(self.rest)[:, 0]
        # The term that each scaled parameter beyond the strengths stands for.
        self.solved = np.append(scaling.kept, np.arange(family.n_features, len(self.terms)))
        self.collinear = self.solved[estimate.null_space[scaling.n_strengths :].any(axis=1)]
        self.identified = np.isin(range(len(self.terms)), np.setdiff1d(self.solved, self.collinear))
        params = estimate.params[:, None]
        self.standings = centred(self.total_strengths(params), estimate.components)[:, 0]
        self.strengths = self.standings
        if scaling.n_strengths:
            self.strengths = centred(self.own_strengths(params), estimate.components)[:, 0]

    def own_strengths(self, params: np.ndarray) -> np.ndarray:
        n, shift = self.scaling.n_strengths, self.scaling.shift
        return params[:n] + shift @ params[n : n + shift.shape[1]]

    def total_strengths(self, params: np.ndarray) -> np.ndarray:
        """With what features that are constant for an entity add to it."""
        n = self.scaling.n_strengths
        added = self.scaling.profiles @ self.family.mean_effects(params[n:])
        return added + self.own_strengths(params) if n else added

    def strength_root(self, errors: str | None, anchor: int | None) -> np.ndarray:
        """A root of the covariance of `standings`."""
        root, profiles = self.inference.root(errors, anchor), self.scaling.profiles
        total = self.own_strengths(root) if self.scaling.n_strengths else np.zeros(1)
        if profiles.any() or not self.scaling.n_strengths:
            total = total + profiles @ self.inference.delta(self.family.mean_effects, root)
        return centred(total, self.estimate.components)

    def table_of(
        self, function: Callable[[np.ndarray], np.ndarray], errors: str | None, level: float
    ) -> pd.DataFrame:
        """Estimates and errors for a function with a value for each of the first terms."""
        values = function(self.rest)[:, 0]
        self.inference.kind(errors)
        error, known = np.full(len(values), np.nan), self.identified[: len(values)]
        if len(self.solved):
            root = self.inference.delta(function, self.inference.root(errors))
            error[known] = np.linalg.norm(root[known], axis=1)
        null = np.array([term.no_effect for term in self.terms[: len(values)]])
        return estimates_table(self.names[: len(values)], values, error, level, null)

    def willingness_to_pay(self, price: str, errors: str | None, level: float) -> pd.DataFrame:
        names = self.scaling.terms.names
        if price not in names:
            raise ValueError(f"The model has no term {price!r}.{did_you_mean(price, names)}")
        cost = names.index(price)
        if not self.identified[cost]:
            raise ValueError(f"The data do not identify the coefficient of {price!r}.")

        def worth(rest: np.ndarray) -> np.ndarray:
            effects = self.family.mean_effects(rest)
            return -effects / effects[cost]

        return self.table_of(worth, errors, level).drop(price)

    def entity_numbers(self, entities: Sequence[Any]) -> np.ndarray:
        known = self.entities
        codes = positions_in(known, list(entities))
        if (codes < 0).any():
            name = list(entities)[codes.argmin()]
            raise ValueError(f"The model has no entity {name!r}.{did_you_mean(name, known)}")
        return codes

    def described_terms(self) -> pd.DataFrame:
        notes = [term.note for term in self.scaling.terms.terms] + self.family.describe(self.values)
        no_effect = np.array([term.no_effect for term in self.terms], dtype=float)
        table = {"kind": [term.kind for term in self.terms], "no_effect": no_effect, "note": notes}
        return pd.DataFrame(table, pd.Index(self.names, name="term", dtype=object))

    def notes(self) -> list[Note]:
        """What the data left open, and what was done about it."""
        fit, notes = self.estimate, [Note(text) for text in self.check.messages]
        if len(separated := self.names[self.solved[fit.separated]]):
            text = f"The likelihood has no maximum in {listing(separated)} (separation)."
            notes.append(Note(text, "separation", terms=separated))
            if fit.automatic:
                notes.append(Note("A weak prior keeps the coefficients finite.", "prior"))
        if fit.prior_entities is not None:
            whose = "every strength"
            if not fit.prior_entities.all():
                whose = f"only {listing(self.entities[fit.prior_entities])}"
            text = (
                "A prior learnt from the data, with a standard deviation of "
                f"{np.sqrt(fit.prior_variance):.2g}, steadies {whose}."
            )
            notes.append(Note(text, "prior", "info"))
        if len(unused := np.delete(self.names, self.solved)):
            text = f"Held at 0, since the data cannot identify an effect: {listing(unused)}."
            notes.append(Note(text, "constant", terms=unused))
        if len(collinear := self.names[self.collinear]):
            text = (
                "Not identified, being collinear with other terms or with the strengths, so given "
                f"no standard error: {listing(collinear, 10)}."
            )
            notes.append(Note(text, "collinearity", terms=collinear))
        return notes + self.family.notes(self.values, self.identified)
