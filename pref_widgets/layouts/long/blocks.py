"""Choices whose rows have no key: each few rows, in the table's order, are one decision."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets.codegen import Traced
from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import Guess, Role
from pref_widgets.layouts.sample import SAMPLE_ROWS, Sample, SampledColumn
from pref_widgets.task import ChoiceTask, TaskError

FEWEST_BLOCKS = 20


def _guess_blocks(sample: Sample) -> Iterator[Guess]:
    for column in sample.columns:
        named = column.says(names.CHOICES | {"resp", "response"})
        if named and column.is_flag and (size := _size(sample, column.name)):
            picks = _picks(sample, column.name).reshape(-1, size)
            # A winner's row that always comes first is as good as a label.
            if len(picks) >= FEWEST_BLOCKS and len(set(picks.argmax(axis=1))) > 1:
                first = Sample(sample.table.iloc[: size * (SAMPLE_ROWS // size)], len(sample.table))
                labels = (c.name for c in first.columns if _names_the_rows(c, size))
                yield Guess("blocks", alternative=next(labels, None), outcome=column.name)


def _picks(sample: Sample, name: Hashable) -> np.ndarray:
    return sample.kept(
        ("picks", name), lambda: SampledColumn(name, sample.table[name]).numbers == 1
    )


def _size(sample: Sample, name: Hashable) -> int:
    """The number of rows in each of which exactly one is picked, or 0."""
    picks = _picks(sample, name)
    size, odd = divmod(len(picks), max(1, int(picks.sum())))
    return 0 if odd or size < 2 or (picks.reshape(-1, size).sum(axis=1) != 1).any() else size


def _names_the_rows(column: SampledColumn, size: int) -> bool:
    if not (column.is_text and column.says(names.ENTITIES)) or len(column.codes) % size:
        return False
    return bool(np.diff(np.sort(column.codes.reshape(-1, size))).all())


class ChoiceBlocks(Layout):
    name = "blocks"
    title = "Choices, in blocks of rows"
    sentence = "the rows come in blocks of one size, and {outcome} marks the pick of each"
    roles = (
        Role("alternative", "Alternative", required=False, entities=True),
        Role("outcome", "Chosen"),
    )
    precedence = 35
    proposes_features = is_survey = True
    guess = staticmethod(_guess_blocks)

    def trial_rows(self, sample: Sample, reading: Reading) -> pd.DataFrame:
        size = _size(sample, reading["outcome"]) or 1
        return sample.table.iloc[: size * max(3, SAMPLE_ROWS // size)]

    def unexplained(self, sample: Sample, reading: Reading) -> list[Hashable]:
        """Any other alternative has a row of its own."""
        return []

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        """Dropping a row would shift every later block."""

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        alternative, chosen = recipe.reading["alternative"], recipe.reading["outcome"]
        if not (size := _size(recipe.sample, chosen)):
            message = f"Column {chosen!r} does not mark one row in each block of a fixed size."
            raise TaskError(message, "outcome")
        numbers = Traced(pd, "pd").RangeIndex(Traced.named(len)(steps.frame))
        block = steps.add("block", numbers.to_series().floordiv(size).to_numpy())
        return Call(ChoiceTask.from_long, block, alternative, chosen, **options)
