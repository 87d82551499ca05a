"""The solver's view of the terms: centred, and of one size whatever their units."""

from typing import Any

import numpy as np

from pref_widgets.random_utility.likelihoods import Design
from pref_widgets.random_utility.terms import Terms
from pref_widgets.task import PrefTask, entity_values


class Scaling:
    """Learns the map between raw and scaled parameters. For scaled coefficients `w`:

    raw coefficients = units @ w, and raw strengths = scaled strengths + shift @ w.

    `kept` says which terms the solver sees; the others cannot move any probability, and stay 0.
    `profiles` (entities x terms) holds what of each term belongs to an entity's total strength.
    """

    def __init__(self, terms: Terms, n_strengths: int) -> None:
        self.terms, self.n_strengths = terms, n_strengths

    def learn(self, task: PrefTask) -> Design:
        """Find the scales, and return the task's scaled design."""
        self.centres = self._centres(task)
        matrix = self.terms.matrix(task, task.truth.codes, self.centres)
        self.profiles = self._profiles(task, matrix)
        self.scales = np.zeros(len(matrix))
        weights = task.truth.segments.spread(task.decision_weights) if len(matrix) else np.empty(0)
        for number, row in enumerate(matrix):
            if not self._gives_winner_away(task, number, row):
                row[:] = task.truth.segments.centre(row)
                self.scales[number] = _typical_gap(row, weights)
        self.kept = np.flatnonzero(self.scales)
        self.units = np.eye(len(matrix))[:, self.kept] / self.scales[self.kept]
        self.shift = np.zeros((self.n_strengths, len(self.kept)))
        for place, number in enumerate(self.kept.tolist()):
            term = self.terms.terms[number]
            if term.level == "decision" and term.column in self.centres:
                # What centring took from the term, the position effect or a strength took up.
                carrier = self.units[0] if term.first_side else self.shift[term.entity]
                carrier[place] -= self.centres[term.column] / self.scales[number]
        return self._design(task, matrix)

    def apply(self, task: PrefTask) -> Design:
        """The scaled design of another task with the same entities."""
        matrix = self.terms.matrix(task, task.truth.codes, self.centres)
        for row in matrix:
            row[:] = task.truth.segments.centre(row)
        return self._design(task, matrix)

    def write_scaled(self, initial_params: Any, params: np.ndarray) -> None:
        """Put raw strengths, and any raw coefficients that follow them, into `params`."""
        given, n, n_terms = np.asarray(initial_params, float), self.n_strengths, len(self.units)
        if given.shape not in ((n,), (n + n_terms,)) or not np.isfinite(given).all():
            raise ValueError(
                f"initial_params needs {n} finite strengths, in sorted order of entity, then "
                f"optionally {n_terms} coefficients. It has the shape {given.shape}."
            )
        coefficients = params[n : n + len(self.kept)]
        if len(given) > n:
            coefficients[:] = np.linalg.solve(self.units[self.kept], given[n:][self.kept])
        params[:n] = given[:n] - self.shift @ coefficients

    def _design(self, task: PrefTask, centred: np.ndarray) -> Design:
        features = centred if len(self.kept) == len(centred) else centred[self.kept]
        features /= self.scales[self.kept, None]
        loadings = task.teams.members if task.teams and self.n_strengths else None
        weights, sampling = task.decision_weights, task.sampling_weights
        return Design(
            task.truth, features, self.n_strengths, weights, task.groups, loadings, sampling
        )

    def _centres(self, task: PrefTask) -> dict[str, float]:
        """Decision features are centred wherever another parameter can take up the difference."""
        has_position = any(term.kind == "position" for term in self.terms.terms)
        if not (has_position if task.truth.paired else self.n_strengths):
            return {}
        return {
            name: values[0] + np.average(values - values[0], weights=task.weights)
            for name, values in self.terms.encoding.decision_columns(task).items()
        }

    def _gives_winner_away(self, task: PrefTask, number: int, row: np.ndarray) -> bool:
        """Beside a winner column, a decision feature of one sign only says which column won."""
        one_sided = self.terms.terms[number].first_side and not row.min() < 0 < row.max()
        return one_sided and task.constant_winner

    def _profiles(self, task: PrefTask, matrix: np.ndarray) -> np.ndarray:
        if task.teams and self.n_strengths:
            return np.zeros((self.n_strengths, len(matrix)))
        codes, n = task.truth.codes, len(task.entities)
        profiles = np.zeros((n, len(matrix)))
        for term, row, profile in zip(self.terms.terms, matrix, profiles.T, strict=True):
            if term.first_side:
                continue
            if not self.n_strengths:
                # With no strength of its own, an entity is its usual features.
                weights = task.truth.segments.spread(task.decision_weights)
                profile[:] = np.bincount(codes, row * weights, n) / np.bincount(codes, weights, n)
            elif (
                term.level == "alternative" and (values := entity_values(codes, n, row)) is not None
            ):
                profile[:] = values
        return profiles


def _typical_gap(centred: np.ndarray, weights: np.ndarray) -> float:
    """For pairs, the root mean square of the difference between the two sides."""
    largest = max(centred.max(), -centred.min())
    if largest == 0:
        return 0.0
    relative = centred / largest  # So that squares neither overflow nor vanish.
    return 2 * largest * np.sqrt((relative * weights) @ relative / weights.sum())
