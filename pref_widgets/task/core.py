"""What every task is, whichever table it was read from."""

import copy
import uuid
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from pref_widgets._labels import sorted_codes
from pref_widgets._problems import BadRows, TaskError, listing, warn
from pref_widgets._ragged import ForgetsCaches, Segments, chunks
from pref_widgets.data_processing import PosetVector, RankingPosetVec
from pref_widgets.task import scenarios
from pref_widgets.task.arguments import SharedArguments
from pref_widgets.task.check import DataCheck, check_data, similar_labels
from pref_widgets.task.features import Features, read_features
from pref_widgets.task.linking import Link
from pref_widgets.task.offers import Offers

TaskKind = Literal["pairwise", "choice", "subset", "ranking"]


class PrefTask(ForgetsCaches):
    """Decisions with their outcomes, features, weights and groups.

    This is the base of all tasks, whose own constructors read tables.

    Parameters
    ----------
    truth : PosetVector
        The offers and outcomes.
    features : Features, optional
        `.alternative` has a value per offered alternative, and `.decision` one per decision.
    weights : ndarray of shape (n_decisions,), optional
        How many times each decision counts.
    groups : ndarray of shape (n_decisions,), optional
        Each decision's group number. Decisions of a group may depend on each other.
    """

    target_name: Hashable = None
    left_out: Sequence[str] = ()  # What `without_bad_rows` left out, and why.
    positive_position = 0  # In a pair, the side that a target of 1 stands for.
    secondary_table: pd.DataFrame | None = None
    origin: uuid.UUID | None = None  # Shared by the tasks that were taken from one reading.
    _table: pd.DataFrame | None = None
    _long_rows: np.ndarray | None = None  # The table's row for each alternative, if it is long.
    _taken: np.ndarray | None = None  # After `take`, each decision's number in the whole task.

    def __init__(
        self,
        truth: PosetVector,
        features: Features | None = None,
        weights: np.ndarray | None = None,
        groups: np.ndarray | None = None,
    ) -> None:
        self.truth = truth
        self.features = Features() if features is None else features
        self.weights = weights
        self.groups = groups

    def _read(
        self,
        offers: Offers,
        truth: PosetVector,
        target_name: Hashable,
        features_to_use: Any,
        arguments: dict[str, Any],
    ) -> Self:
        """Finish any layout: everything but the offers and outcomes is read the same way."""
        shared, link = SharedArguments(**arguments), None
        if shared.secondary_table is not None:
            link = Link(offers, shared.secondary_table, shared.secondary_to_primary_link)
            self.secondary_table = link.table.frame
        elif shared.secondary_to_primary_link:
            raise TaskError("There is a link, but no secondary table.", "secondary_table")
        self.truth, self.target_name, self.origin = truth, target_name, uuid.uuid4()
        self.weights = None if shared.weights is None else _read_weights(offers, shared.weights)
        self.groups = None if shared.groups is None else _read_groups(offers, shared.groups)
        self.features = read_features(offers, link, features_to_use)
        if alike := DataCheck(similar_labels=similar_labels(self)):
            warn(" ".join(alike.messages))
        self._table, self._long_rows = offers.table.frame, offers.long_rows
        return self

    def __len__(self) -> int:
        return len(self.truth)

    def __repr__(self) -> str:
        features = f", features {listing(self.features.names)}" if self.features else ""
        counts = f"{len(self):,} decisions, {len(self.entities):,} entities"
        return f"{type(self).__name__}({counts}{features})"

    @property
    def subset_vec(self) -> PosetVector:
        """`truth`, under skpref's name."""
        return self.truth

    @property
    def entities(self) -> pd.Index:
        """The labels of everything that was offered, sorted."""
        return self.truth.entities

    @property
    def decision_weights(self) -> np.ndarray:
        """Each decision's weight: 1 where the task has none."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def table_rows(self) -> np.ndarray:
        """For each decision, the position of its (first) row in the table that was read."""
        if self._long_rows is not None:
            return self._long_rows[self.truth.segments.starts]
        return np.arange(len(self)) if self._taken is None else self._taken

    @property
    def primary_table(self) -> pd.DataFrame | None:
        """The table that was read; after `take`, its rows that remain."""
        if self._table is None or self._taken is None:
            return self._table
        return self._table.iloc[self._taken if self._long_rows is None else self._long_rows]

    @cached_property
    def constant_winner(self) -> bool:
        """Whether one column holds the winner of every decided game, as a winner column does."""
        levels, head = self.truth.levels, self.truth.levels[:1024]  # Most tables tell early.
        if not self.truth.paired or (head[::2].any() and head[1::2].any()):
            return False
        return bool(levels[::2].any()) != bool(levels[1::2].any())

    @property
    def has_sides(self) -> bool:
        """Whether being a game's first side means something, as playing at home does."""
        return self.truth.paired and not self.constant_winner

    @cached_property
    def kind(self) -> TaskKind:
        """ "pairwise", "choice", "subset" or "ranking"."""
        truth = self.truth
        if truth.paired:
            return "pairwise"
        if isinstance(truth, RankingPosetVec):
            return "ranking"
        known = truth.levels[truth.segments.starts] >= 0
        return "choice" if (truth.segments.sum(truth.chosen)[known] == 1).all() else "subset"

    @cached_property
    def check(self) -> DataCheck:
        """What in these data would spoil a fit."""
        known = np.delete(np.arange(len(self)), self.truth.unknown_decisions())
        task = (self if len(known) == len(self) else self.take(known)).counted()
        return check_data(task, task.merged(), task.groups is not None)

    def require_outcomes(self) -> None:
        """Outcomes may be missing for prediction, but not for fitting or scoring.

        Raises
        ------
        TaskError
            If a decision has no outcome.
        """
        unknown = self.truth.unknown_decisions()
        if len(unknown) and self.target_name is None:
            raise TaskError("The task has no target, so it serves only for prediction.", "target")
        if len(unknown):
            positions = self.table_rows[unknown]
            rows = positions if self._table is None else self._table.index[positions]
            bad = BadRows(positions, f"{self.target_name!r} has no value")
            raise TaskError(
                f"Column {self.target_name!r} has a missing value (NaN) in rows {listing(rows)}.",
                "target",
                self.target_name,
                rows,
                in_code="Such rows can be predicted, but not fitted or scored.",
                bad_rows=bad if len(unknown) < len(self) else None,
            )

    def among(self, table: pd.DataFrame, positions: np.ndarray) -> Self:
        """This task as a part of a larger table.

        Parameters
        ----------
        table : DataFrame
            The whole table.
        positions : ndarray of int
            The rows of it that this task was read from.

        Returns
        -------
        PrefTask
            A task whose `table_rows` refer to the whole table.
        """
        if self._long_rows is None:
            return self.replace(_table=table, _taken=positions)
        rows = positions[self._long_rows]
        return self.replace(_table=table, _long_rows=rows, _taken=np.arange(len(self)))

    def take(self, indices: Any) -> Self:
        """Select whole decisions.

        Parameters
        ----------
        indices : array of int, mask or slice
            The positions of the decisions.

        Returns
        -------
        PrefTask
            Those decisions, with only the entities that they offer.
        """
        decisions = _positions(indices, len(self))
        rows = self.truth.segments.take(decisions)[1]
        return self.replace(
            truth=self.truth.take(decisions),
            features=self.features.take(decisions, rows),
            weights=None if self.weights is None else self.weights[decisions],
            groups=None if self.groups is None else self.groups[decisions],
            _long_rows=None if self._long_rows is None else self._long_rows[rows],
            _taken=decisions if self._taken is None else self._taken[decisions],
        )

    def replace(self, **attributes: Any) -> Self:
        """A copy with other attributes.

        Parameters
        ----------
        **attributes
            The new values, by name.

        Returns
        -------
        PrefTask
            A copy that forgets whatever was computed from the old values.
        """
        task = copy.copy(self)
        vars(task).update(attributes)
        return task

    def without_tables(self) -> Self:
        """The task alone, so that a model does not keep, or pickle, the user's other columns.

        Returns
        -------
        PrefTask
            A copy with no primary or secondary table.
        """
        return self.replace(_table=None, secondary_table=None)

    def counted(self) -> Self:
        """Leave out the decisions whose weight is 0.

        Returns
        -------
        PrefTask
            The decisions that count.
        """
        return self if self.weights is None or self.weights.all() else self.take(self.weights > 0)

    def merged(self) -> "PrefTask":
        """Identical games as one weighted decision, where that saves work. Groups are dropped.

        Returns
        -------
        PrefTask
            The distinct games, or this task itself.
        """
        return self if self._merged is None else self._merged

    @cached_property
    def _merged(self) -> "PrefTask | None":
        truth, n = self.truth, len(self.entities)
        is_plain = truth.paired and not self.features and truth.shares is None
        if not is_plain or n * n > min(2 * len(self), 1 << 29):
            return None
        counts = np.zeros(3 * n * n)
        for rows in chunks(len(truth.codes)):
            # The key is (first * n + second) * 3 + outcome; whole rows are faster than halves.
            codes, levels = 3 * truth.codes[rows], truth.levels[rows]
            keys = np.add((n * codes + (1 - levels))[::2], (codes + levels)[1::2], dtype=np.intp)
            games = slice(rows.start // 2, rows.stop // 2)
            np.add.at(counts, keys, 1.0 if self.weights is None else self.weights[games])
        keys = np.flatnonzero(counts > 0)
        pairs, first = keys // 3, keys // (3 * n)
        outcomes = keys - 3 * pairs
        codes = np.column_stack([first, pairs - n * first]).ravel()
        levels = np.column_stack([outcomes == 0, outcomes == 2]).ravel().view(np.int8)
        distinct = truth.from_arrays(self.entities, Segments(len(keys), 2), codes, levels)
        distinct.paired, distinct.columns = True, truth.columns
        return PrefTask(distinct, weights=counts[keys])

    def with_feature(self, name: Hashable, value: Any, alternative: Any = None) -> Self:
        """A scenario: the task with one feature changed.

        Parameters
        ----------
        name : column name
            The feature.
        value : scalar, array or callable
            The new value, or a function from the old values to the new.
        alternative : label, optional
            The one alternative to change it for. By default, all.

        Returns
        -------
        PrefTask
            The same decisions with the changed feature.
        """
        return self.replace(features=scenarios.change_feature(self, name, value, alternative))

    def offer(
        self, entities: Sequence[Any], features: Mapping[Hashable, Any] | None = None
    ) -> "PrefTask":
        """One imagined decision, for prediction.

        Parameters
        ----------
        entities : list
            What is offered. In a game, the first takes the first column's side.
        features : dict, optional
            For a feature, a value, or a value by entity. The others take their typical values.

        Returns
        -------
        PrefTask
            One decision, with no outcome.
        """
        return PrefTask(*scenarios.imagine_offer(self, entities, features or {}))


def _positions(indices: Any, count: int) -> np.ndarray:
    """As `np.arange(count)[indices]`, at a cost that grows only with the result."""
    if isinstance(indices, slice):
        return np.arange(*indices.indices(count))
    indices = np.ravel(indices)
    if indices.dtype == bool and len(indices) == count:
        return np.flatnonzero(indices)
    if len(indices) and (
        indices.dtype.kind not in "iu" or not -count <= indices.min() <= indices.max() < count
    ):
        raise IndexError(
            f"Select from {count:,} decisions by position, by a slice or by a full mask."
        )
    return indices.astype(np.intp) % max(count, 1)


def _read_weights(offers: Offers, name: Hashable) -> np.ndarray:
    weights = offers.table.numbers(name, "weights")
    if (missing := np.isnan(weights)).any():
        raise offers.table.error("weights", name, "has no value", missing)
    if (bad := ~np.isfinite(weights) | (weights < 0)).any():
        raise offers.table.bad_values("weights", name, bad, "A weight is a number, 0 or more.")
    if not weights.any():
        raise TaskError(f"Every weight in column {name!r} is 0.", "weights", name)
    return offers.per_decision(weights, name, "weights")


def _read_groups(offers: Offers, name: Hashable) -> np.ndarray:
    return offers.per_decision(sorted_codes(offers.table.labels(name, "groups"))[0], name, "groups")


def require_task(task: Any) -> PrefTask:
    if not isinstance(task, PrefTask):
        raise TypeError(
            f"Expected a task, such as ChoiceTask(table, ...), not {type(task).__name__}."
        )
    return task
