"""A square table of how often each entity beat each other."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import folded, words
from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import Guess, Option, Role
from pref_widgets.layouts.sample import Sample
from pref_widgets.task import PairwiseComparisonTask

FEWEST_ENTITIES = 3
MOST_NAME_COLUMNS = 3
MOSTLY = 0.75


def _guess_matrix(sample: Sample) -> Iterator[Guess]:
    table = sample.table
    if not FEWEST_ENTITIES <= len(table) <= table.shape[1] / MOSTLY:
        return
    named = [column.name for column in sample.columns[:MOST_NAME_COLUMNS] if column.is_label]
    for name in [*named, None]:
        labels = table.index if name is None else table[name]
        others = [n for n in table.columns if n != name and not _is_total(n)]
        own = _own_columns(labels, others)
        if len(own) < max(FEWEST_ENTITIES, MOSTLY * max(len(labels) - 1, len(others) - 2)):
            continue
        if _holds_wins(table.iloc[list(own)][list(own.values())]):
            # One who never won has no row in a crosstab.
            is_crosstab = table.columns.name is not None
            columns = [n for n in others if is_crosstab or n in own.values()]
            turned = names.says(labels.name, names.LOSERS)
            yield Guess("matrix", alternative=name, alternatives=columns, rows_win=not turned)


def _is_total(name: Hashable) -> bool:
    return folded(name) in ("total", "totals", "sum", "all")


def _own_columns(labels: Any, columns: list[Hashable]) -> dict[int, Hashable]:
    """By row, the column of the same entity, whatever a reader did to its heading."""
    by_words = {words(name): name for name in columns}
    exact = {name: name for name in columns}
    found = [exact.get(label, by_words.get(words(label))) for label in labels]
    if any(name is not None for name in found):
        return {row: name for row, name in enumerate(found) if name is not None}
    # The rows are only numbered, or the columns are.
    numbered = [name for name in columns if str(name).isdecimal()]
    if isinstance(labels, pd.RangeIndex):
        numbered = columns
    return dict(enumerate(numbered)) if len(numbered) == len(labels) else {}


def _holds_wins(square: pd.DataFrame) -> bool:
    """Distances and correlations are symmetric, and a confusion matrix has a diagonal."""
    wins = square.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    unread = np.isnan(wins) & square.notna().to_numpy() & ~np.eye(len(wins), dtype=bool)
    wins = np.nan_to_num(wins)
    both_ways = (wins + wins.T)[np.triu(wins + wins.T, 1) > 0]
    # Rates are recognised, so that the task can say what it needs instead.
    add_up = any(np.allclose(both_ways, whole, 0.1) for whole in (1, 100))
    if add_up and (wins % 0.5).any() and not np.allclose(wins, wins.T):
        return True
    counts = wins.min() >= 0 and not (wins % 0.5).any() and unread.mean() < 0.1
    return bool(counts and not wins.diagonal().any() and (wins != wins.T).any())


class WinMatrix(Layout):
    name = "matrix"
    title = "A square table of wins"
    sentence = "each cell counts the wins of its row over its column"
    roles = (
        Role("alternative", "Names, if not the index", required=False),
        Role("alternatives", "Columns of wins", many=True, entities=True),
    )
    options = (Option("rows_win", "Cells count wins of", {True: "The row", False: "The column"}),)
    shared_roles = ()
    precedence = 25
    guess = staticmethod(_guess_matrix)

    def describe(self, reading: Reading) -> str:
        turned = "each cell counts the wins of its column over its row"
        return self.sentence if reading["rows_win"] else turned

    def entities(self, sample: Sample, reading: Reading) -> set[Any]:
        return set(reading["alternatives"])

    def spread_features(self, recipe: Recipe, free: list[Hashable]) -> dict[str, Any]:
        free.clear()
        return {}

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        """A gap is a pair that never met."""

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        reading, wins = recipe.reading, steps.frame
        if reading["alternative"] is not None:
            wins = wins.set_index(reading["alternative"])
        labels, columns = wins.value.index, list(reading["alternatives"])
        if columns != list(wins.value.columns):
            wins = wins[columns]
        own = _own_columns(labels, columns)
        if isinstance(labels, pd.RangeIndex) and list(own.values()) != list(labels):
            wins = wins.set_axis(columns) if len(columns) == len(labels) else wins
        elif renamed := {name: labels[row] for row, name in own.items() if name != labels[row]}:
            wins = wins.rename(columns=renamed)
        if not reading["rows_win"]:
            wins = wins.T
        if wins.source != steps.frame.source:
            steps.replace(wins)
        link = options.get("secondary_to_primary_link", {})
        link |= {key: ["winner", "loser"] for key in link}
        return Call(PairwiseComparisonTask.from_matrix, **options)
