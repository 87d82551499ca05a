"""Tables with a row per offered alternative, and columns that say which rows belong together."""

from collections.abc import Iterator

import pandas as pd

from pref_widgets.layouts import names
from pref_widgets.layouts.long.choices import (
    best_worst,
    choices,
    coded_best_worst,
    subsets,
    unlabelled_choices,
)
from pref_widgets.layouts.long.grouping import groupings
from pref_widgets.layouts.long.rankings import marks, rankings
from pref_widgets.layouts.roles import Guess
from pref_widgets.layouts.sample import SAMPLE_ROWS, Sample

MOST_GATHERED_KEYS = 3


def guess_long(sample: Sample) -> Iterator[Guess]:
    if sample.holds_all:
        yield from _guesses(sample.rows)
        return
    # The first rows suggest a key. Whole groups confirm it, wherever in the table their rows are.
    hint = next(_guesses(sample.table.iloc[:SAMPLE_ROWS]), None)
    keys = [(c.name,) for c in sample.columns if c.is_label and c.says(names.DECISIONS)]
    for key in [*([hint.values["decision"]] if hint else []), *keys[:MOST_GATHERED_KEYS]]:
        yield from _guesses(sample.whole(key).iloc[: 30 * SAMPLE_ROWS])


def _guesses(rows: pd.DataFrame) -> Iterator[Guess]:
    found = []
    for grouping in groupings(Sample(rows, most_rows=len(rows))):
        found.append(grouping)
        yield from best_worst(grouping)
        yield from coded_best_worst(grouping)
        yield from choices(grouping)
    for rule in (unlabelled_choices, rankings, subsets, marks):
        for grouping in found:
            yield from rule(grouping)
