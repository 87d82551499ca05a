"""Dated decisions as a sparse design.

Its vector holds the entities' knots, then those of the home effect, then two terms for newcomers:
where they stand for good, and how much lower at first.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility.dynamics.chains import Careers, Knots, Places, Tridiagonal
from pref_widgets.random_utility.likelihoods import Design
from pref_widgets.task import PrefTask

_GAMES_TO_SETTLE = 10
_HOME_KNOTS = 24
_NOT_CANCELLED = 0.3  # Of a newcomer term's information, roughly, as newcomers meet each other.


def lineups(task: PrefTask) -> tuple[np.ndarray, np.ndarray]:
    """The row and the entity, or player, of each appearance."""
    codes = task.truth.codes.astype(np.intp)
    if task.teams is None:
        return np.arange(len(codes)), codes
    members = task.teams.members[codes]
    return np.arange(len(codes)).repeat(np.diff(members.indptr)), members.indices.astype(np.intp)


def newcomer_terms(is_newcomer: np.ndarray, played: np.ndarray) -> np.ndarray:
    """Appearances x the two terms. The second halves as a newcomer settles in."""
    return np.column_stack([is_newcomer, is_newcomer / (1 + played / _GAMES_TO_SETTLE)])


class TimedDesign:
    """`times` and `edges` are per decision. An edge is the first side's advantage, roughly."""

    def __init__(
        self,
        task: PrefTask,
        times: np.ndarray,
        weights: np.ndarray,
        edges: np.ndarray | None,
        moving: bool,
        newcomer_start: float | None,
    ) -> None:
        self.segments, self.newcomer_start = task.truth.segments, newcomer_start
        self.rows, entities = lineups(task)
        decisions = self.segments.owner[self.rows]
        self.careers, order = Careers.of(entities, times[decisions], weights[decisions])
        self.knots, places = Knots.along(self.careers, moving=moving)
        self.places, self.scales = Places(*(it[order] for it in places)), np.ones(len(order))
        debuts = self.knots.times[self.knots.is_first]
        self.is_newcomer = debuts > _settled_at(debuts, times[decisions], weights[decisions]) + 1e-9
        self.n_newcomer_terms = 2 if self.is_newcomer.any() and newcomer_start is None else 0
        newcomers = np.flatnonzero(self.is_newcomer[entities])
        played = self.careers.played_before()[order[newcomers]]
        self._newcomers = newcomers, newcomer_terms(np.ones(len(played)), played)
        self.home_knots: Knots | None = None
        if edges is not None and moving:
            self._add_home_effect(times, weights, edges)
        self.size = len(self.knots) + len(self.home_knots or ()) + self.n_newcomer_terms

    def _add_home_effect(self, times: np.ndarray, weights: np.ndarray, edges: np.ndarray) -> None:
        """A chain that runs back from 0 at the last time, so that the terms are those of today."""
        careers, order = Careers.of(np.zeros(len(times), np.intp), 1 - times, weights)
        self.home_knots, (left, right, share) = Knots.along(careers, _HOME_KNOTS)
        added = left[order] + len(self.knots), right[order] + len(self.knots), share[order]
        self.places = Places(*map(np.append, self.places, added))
        self.rows = np.append(self.rows, self.segments.starts)
        self.scales = np.append(self.scales, edges)

    def applied_to(self, design: Design, weights: np.ndarray) -> Design:
        """`design`, with each row as an entity of its own that loads on this vector."""
        (left, right, share), n_rows = self.places, self.segments.n_rows
        cells = [
            (self.rows, left, self.scales * (1 - share)),
            (self.rows, right, self.scales * share),
        ]
        rows, terms = self.rows[self._newcomers[0]], self._newcomers[1]
        for number, column in enumerate(range(self.size - self.n_newcomer_terms, self.size)):
            cells.append((rows, np.full(len(rows), column), terms[:, number]))
        rows, columns, values = zip(*cells, strict=True)
        indices = np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32)
        loadings = sparse.csr_array((np.concatenate(values), indices), (n_rows, self.size))
        old = design.truth
        truth = PosetVector.from_arrays(
            pd.RangeIndex(n_rows),
            self.segments,
            np.arange(n_rows),
            old.levels,
            paired=old.paired,
            shares=old.shares,
        )
        return Design(truth, design.features, self.size, weights, None, loadings)

    @property
    def offsets(self) -> np.ndarray:
        """What a given `newcomer_start` adds to each row's utility."""
        counts = np.bincount(self.rows[self._newcomers[0]], minlength=self.segments.n_rows)
        return (self.newcomer_start or 0.0) * counts

    def joint_moves(self) -> np.ndarray:
        """Columns: moves of many chains at once that the games hardly see.

        The whole field can rise, early or late, and newcomers can make up for their terms.
        """
        knots, count = self.knots, self.n_newcomer_terms
        moves = np.zeros((self.size, 2 + count), order="F")
        moves[: len(knots), :2] = np.column_stack([knots.times, 1 - knots.times])
        if count:
            played = self.careers.played_until(knots.chains, knots.times) - 1
            terms = newcomer_terms(self.is_newcomer[knots.chains], played.clip(0))
            moves[: len(knots), 2:], moves[-count:, 2:] = -terms, np.eye(count)
        return moves

    def observed(self, information: np.ndarray) -> Tridiagonal:
        """Each chain's precision, from the information in each appearance."""
        found = Tridiagonal.of_observations(self.places, information * self.scales**2, self.size)
        if self.n_newcomer_terms:
            newcomers, terms = self._newcomers
            found.diagonal[-2:] = information[newcomers] @ terms**2 * _NOT_CANCELLED
        return found

    def discounted(self, information: np.ndarray, covariance: Tridiagonal) -> np.ndarray:
        """What each appearance learns of its `information`, given the doubt in the others."""
        segments = self.segments
        own = covariance.variances_at(self.places) * self.scales**2
        side = np.bincount(self.rows, own, segments.n_rows)
        n_rivals = segments.spread(np.maximum(segments.sizes - 1, 1))
        rivals = (segments.spread(segments.sum(side)) - side) / n_rivals**2
        return information / (1 + information * ((side + rivals)[self.rows] - own))


def _settled_at(debuts: np.ndarray, times: np.ndarray, weights: np.ndarray) -> float:
    """When the first entities have had a few games each, or a quarter of all games are played."""
    moments = np.sort(debuts)
    played = np.cumsum(np.bincount(np.searchsorted(moments, times - 1e-9), weights, len(moments)))
    enough = np.minimum(_GAMES_TO_SETTLE * np.arange(1, len(moments) + 1), weights.sum() / 4)
    late = np.flatnonzero(played[1 : len(moments)] > enough[:-1])
    return moments[late[0] if len(late) else -1]
