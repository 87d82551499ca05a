"""Cross-validation folds, in one form for shuffled, stratified, grouped and custom splits."""

import copy
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from pref_widgets._problems import ignoring_warnings
from pref_widgets._ragged import bounds_of
from pref_widgets.pps.arrays import Array, stable_order, tally
from pref_widgets.pps.columns import Coded, Rows, Table
from pref_widgets.pps.options import MAX_FOLDS, is_from_scikit_learn

_ABOUT_RARE_CLASSES = "The least populated class|The number of unique classes"


@dataclass(frozen=True)
class Scheme:
    """Fold k is tested on part k of the rows, and trained on the parts that `training[k]` marks.

    There may be more parts than folds; those are only ever trained on.
    """

    n_folds: int
    n_parts: int
    marks: bytes  # `training` in a form that can be hashed, so that like pairs can be batched

    @classmethod
    def of(cls, training: Array) -> "Scheme":
        n_folds, n_parts = training.shape
        square = np.zeros((n_parts, n_parts), bool)
        square[:n_folds] = training
        return cls(n_folds, n_parts, square.tobytes())

    @property
    def training(self) -> Array:
        return np.frombuffer(self.marks, bool).reshape(self.n_parts, self.n_parts)


@dataclass(eq=False)
class Folds:
    scheme: Scheme
    parts: Array  # the part of each entry
    entries: Array | None = None  # each entry's row, if rows are repeated; otherwise one each

    def spread(self, of_rows: Array) -> Array:
        return of_rows if self.entries is None else of_rows.take(self.entries)

    @cached_property
    def splits(self) -> list[tuple[Array, Array]]:
        """Each fold's training and test entries."""
        return [
            (marks.take(self.parts).nonzero()[0], (self.parts == fold).nonzero()[0])
            for fold, marks in enumerate(self.scheme.training[: self.scheme.n_folds])
        ]

    @cached_property
    def last_known(self) -> list[int]:
        """Each fold's latest training entry. Empty unless every fold is tested on later rows."""
        row = np.arange(len(self.parts)) if self.entries is None else self.entries
        latest = []
        for train, test in self.splits:
            latest.append(train[row[train].argmax()])
            if row[latest[-1]] >= row[test].min():
                return []
        return latest


class FoldMaker:
    """Makes each pair's folds, and hands out the same object wherever they are the same."""

    def __init__(self, table: Table, holdout: bool) -> None:
        self._holdout = holdout
        self._table = table
        self._options = table.options
        self._made: dict[int | Rows, Folds] = {}
        self.is_dealt = self._options.shuffles and self._options.learner == "binned"
        splitter = self._options.cross_validation
        name = type(splitter).__name__
        is_custom = self._options.has_splitter and not is_from_scikit_learn(splitter)
        self._reads_target = is_custom or "Stratified" in name
        self._reads_rows = table.groups is not None or name == "PredefinedSplit"

    def folds(self, rows: Rows, truth: Array, class_sizes: Array | None) -> Folds:
        if not self._holdout:
            return Folds(Scheme.of(np.ones((1, 1), bool)), np.zeros(len(rows), np.intp))
        if self.is_dealt:
            return _dealt(truth, self._options.cross_validation)
        if self._options.shuffles and class_sizes is not None:
            return _stratified(truth, class_sizes, self._options.cross_validation)
        if self._reads_target:
            return self._make(rows, truth)
        key = rows if self._reads_rows else len(rows)
        if key not in self._made:
            self._made[key] = self._make(rows, truth)
        return self._made[key]

    def _make(self, rows: Rows, truth: Array) -> Folds:
        splitter = self._options.cross_validation
        groups = self._table.groups and self._table.groups.coded(rows)
        if not self._options.has_splitter:
            return _grouped(groups, splitter) if groups else _consecutive(len(rows), splitter)
        if groups and type(splitter).__name__ == "GroupKFold" and not splitter.shuffle:
            return _grouped(groups, splitter.n_splits)
        splitter = copy.deepcopy(splitter)  # a RandomState in it must start afresh for each pair
        if type(splitter).__name__ == "PredefinedSplit":
            row_numbers = self._table.sampling.row_numbers(rows.positions)
            splitter = type(splitter)(splitter.test_fold[row_numbers])
        with ignoring_warnings(_ABOUT_RARE_CLASSES):  # which would come once for every pair
            splits = splitter.split(np.empty((len(rows), 1)), truth, groups and groups.codes)
            return _from_splits(list(islice(splits, MAX_FOLDS + 1)), len(rows))


@cache
def _each_against_the_rest(n_folds: int) -> Scheme:
    return Scheme.of(~np.eye(n_folds, dtype=bool))


def _check_rows(n_rows: int, n_folds: int) -> None:
    if n_rows < n_folds:
        raise ValueError(f"{n_folds} folds need at least {n_folds} rows, and there are {n_rows}.")


def _dealt(codes: Array, n_folds: int) -> Folds:
    """Shuffled rows, lined up by their target's value and dealt out to the folds in turn."""
    _check_rows(len(codes), n_folds)
    parts = np.empty(len(codes), np.intp)
    turns = np.tile(np.arange(n_folds), -(-len(codes) // n_folds))
    parts[stable_order(codes)] = turns[: len(codes)]
    return Folds(_each_against_the_rest(n_folds), parts)


def _consecutive(n_rows: int, n_folds: int) -> Folds:
    """The folds of scikit-learn's KFold."""
    _check_rows(n_rows, n_folds)
    size, larger = divmod(n_rows, n_folds)
    sizes = [size + (fold < larger) for fold in range(n_folds)]
    return Folds(_each_against_the_rest(n_folds), np.arange(n_folds).repeat(sizes))


def _stratified(classes: Array, sizes: Array, n_folds: int) -> Folds:
    """The folds of scikit-learn's StratifiedKFold.

    It lines the classes up in order of appearance and deals that line out to the folds in turn.
    Each class then fills its share of the first fold with its first rows, and so on.
    """
    if sizes.max() < n_folds:
        raise ValueError(
            f"{n_folds} folds need a class with at least {n_folds} rows, "
            f"and the largest has {sizes.max()}."
        )
    by_class = stable_order(classes)
    appearance = by_class.take(bounds_of(sizes)[:-1]).argsort()
    ends = np.empty_like(sizes)
    ends[appearance] = sizes.take(appearance).cumsum()
    lead = np.arange(n_folds - 1, -1, -1)
    shares = (ends[:, None] + lead) // n_folds - ((ends - sizes)[:, None] + lead) // n_folds
    parts = np.empty(len(classes), np.intp)
    parts[by_class] = (np.arange(shares.size) % n_folds).repeat(shares.ravel())
    return Folds(_each_against_the_rest(n_folds), parts)


def _grouped(groups: Coded, n_folds: int) -> Folds:
    """The folds of scikit-learn's GroupKFold: the largest group left joins the lightest fold."""
    sizes = np.bincount(groups.codes)
    n_groups = np.count_nonzero(sizes)
    if n_groups < n_folds:
        raise ValueError(f"{n_folds} folds need at least {n_folds} groups; there are {n_groups}.")
    loads, chosen = [0] * n_folds, []
    distinct, counts = tally(sizes[sizes > 0], sizes.max() + 1)
    for size, count in zip(distinct[::-1].tolist(), counts[::-1].tolist(), strict=True):
        while count:
            # Folds that are within one group of each other take turns until these groups run out.
            lightest_first = sorted(range(n_folds), key=loads.__getitem__)
            is_level = max(loads) - min(loads) < size
            takers = lightest_first[: count if is_level else 1]
            turns = count // len(takers) if is_level else 1
            chosen += takers * turns
            count -= len(takers) * turns
            for fold in takers:
                loads[fold] += turns * size
    fold_of_group = np.zeros_like(sizes)
    fold_of_group[sizes.argsort(kind="stable")[::-1][:n_groups]] = chosen
    return Folds(_each_against_the_rest(n_folds), fold_of_group.take(groups.codes))


def _from_splits(splits: list[tuple[Array, Array]], n_rows: int) -> Folds:
    n_folds = len(splits)
    if not 0 < n_folds <= MAX_FOLDS:
        raise ValueError(f"The splitter should make between 1 and {MAX_FOLDS:,} folds.")
    if not all(len(train) and len(test) for train, test in splits):
        raise ValueError("The splitter made a fold with no training rows or no test rows.")
    parts = np.full(n_rows, n_folds)
    for fold, (_, test) in enumerate(splits):
        parts[test] = fold
    sizes = np.bincount(parts)
    used = np.array([np.bincount(parts[train], minlength=len(sizes)) for train, _ in splits])
    tests_are_disjoint = sizes[:n_folds].tolist() == [len(test) for _, test in splits]
    if tests_are_disjoint and ((used == 0) | (used == sizes)).all():
        return Folds(Scheme.of(used > 0), parts)
    # No partition of the rows describes these folds, so each gets its own copy of its rows.
    copies = [test for _, test in splits] + [train for train, _ in splits]
    parts = np.arange(2 * n_folds).repeat([len(rows) for rows in copies])
    training = np.eye(n_folds, 2 * n_folds, n_folds, dtype=bool)
    return Folds(Scheme.of(training), parts, np.concatenate(copies))
