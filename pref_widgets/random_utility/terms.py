"""Which coefficients a model has, and the column that each one multiplies."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError
from pref_widgets.random_utility.position import fits_position
from pref_widgets.task import Encoding, PrefTask, require_room

MAX_TERMS = 2000


@dataclass(frozen=True)
class Term:
    """An encoded feature, counted in every row, for the first side only, or for one entity only.

    A family's own parameters are terms too, of other kinds, and multiply no column.
    """

    name: str
    column: str | None = None  # None stands for a decision's 1, or an alternative's players.
    level: Literal["alternative", "decision"] = "decision"
    first_side: bool = False
    entity: int | None = None
    kind: str = "effect"
    no_effect: float = 0.0
    note: str = ""


class Terms:
    """Learned from the training task, and applied alike to any other."""

    def __init__(
        self,
        task: PrefTask,
        encoding: Encoding,
        position_effect: Any,
        per_alternative: Collection[Hashable],
        has_strengths: bool = True,
    ) -> None:
        self.encoding, self.entities = encoding, task.entities
        # An entity that training did not see is this average. Choosing nothing is no part of it.
        products = np.ones(len(task.entities))
        if task.no_choice is not None:
            products[task.entities == task.no_choice] = 0
        self.newcomer = products / products.sum()
        self.terms: list[Term] = []
        if fits_position(task, position_effect, has_strengths):
            first = task.truth.columns[0] if task.truth.columns else "the first side"
            note = f"The advantage of being {first}."
            self.terms.append(Term("position", first_side=True, kind="position", note=note))
        if task.teams is not None and per_alternative:
            raise ValueError("per_alternative needs single entities, and these games have teams.")
        if task.teams is not None and np.diff(_team_sizes(task).reshape(-1, 2)).any():
            note = "What one more player of average strength adds to a side."
            self.terms.append(Term("team size", level="alternative", note=note))
        for feature in per_alternative:
            if feature not in task.features.names:
                hint = did_you_mean(feature, task.features.names)
                raise ValueError(f"per_alternative names {feature!r}, which is no feature.{hint}")
            if task.truth.paired and feature in task.features.decision:
                raise ValueError(
                    f"per_alternative names {feature!r}, which describes the game, not its sides."
                )
        for feature in task.features.names:
            level: Any = "decision" if feature in task.features.decision else "alternative"
            for column in encoding.column_names(feature):
                if level == "decision" and task.truth.paired:
                    self.terms.append(Term(column, column, level, first_side=True))
                elif level == "decision" or feature in per_alternative:
                    self._add_by_entity(column, level, task.entities)
                else:
                    self.terms.append(Term(column, column, level))
        self.names = [term.name for term in self.terms]
        if (repeated := pd.Index(self.names).duplicated()).any():
            name = self.names[repeated.argmax()]
            raise TaskError(
                f"Two terms would be named {name!r}. Rename the column.", "features", name
            )

    def constant_names(self, codes: np.ndarray) -> list[str]:
        """What to call these entities' strengths, where they stand among the terms."""
        labels = map(str, self.entities[codes])
        return [f"{label} (constant)" if label in self.names else label for label in labels]

    def _add_by_entity(self, column: str, level: Any, entities: pd.Index) -> None:
        # What is the same for all alternatives cancels, so the first entity is its baseline.
        numbers = range(1 if level == "decision" else 0, len(entities))
        if len(self.terms) + len(numbers) > MAX_TERMS:
            raise TaskError(
                f"Feature {column!r} needs a coefficient for each of {len(entities):,} entities, "
                f"which passes the limit of {MAX_TERMS:,} terms. Leave it out.",
                "features",
                column,
            )
        self.terms += [Term(f"{column}:{entities[n]}", column, level, entity=n) for n in numbers]

    def matrix(
        self, task: PrefTask, codes: np.ndarray, centres: dict[str, float] | None = None
    ) -> np.ndarray:
        """Terms x rows. `codes` are entity numbers from training, with -1 for an average entity."""
        segments = task.truth.segments
        require_room(len(self.terms), segments.n_rows)
        # Only a game has a first side, so elsewhere its terms are 0 and need no feature.
        used = [term for term in self.terms if task.truth.paired or not term.first_side]
        columns: dict[Any, np.ndarray] = {}
        if any(term.level == "decision" for term in used):
            decision: dict[Any, np.ndarray] = self.encoding.decision_columns(task)
            decision[None] = np.ones(len(task))
            for name, values in decision.items():
                columns["decision", name] = segments.spread(values - (centres or {}).get(name, 0))
        for name, values in self.encoding.alternative_columns(task).items():
            columns["alternative", name] = values
        if any(term.column is None and not term.first_side for term in used):
            columns["alternative", None] = _team_sizes(task)
        matrix = np.zeros((len(self.terms), segments.n_rows))
        for row, term in zip(matrix, self.terms, strict=True):
            if term.first_side:
                if task.truth.paired:
                    row[::2] = columns[term.level, term.column][::2]
            elif term.entity is None:
                row[:] = columns[term.level, term.column]
            else:
                share = np.where(codes < 0, self.newcomer[term.entity], codes == term.entity)
                row[:] = columns[term.level, term.column] * share
        return matrix


def _team_sizes(task: PrefTask) -> np.ndarray:
    if task.teams is None:
        return np.ones(len(task.truth.codes))
    return np.diff(task.teams.members.indptr)[task.truth.codes]
