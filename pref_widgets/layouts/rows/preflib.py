"""The lines of a PrefLib file, as `read_csv` splits them: "3: 7,4,{1,2}"."""

import re
from collections.abc import Hashable, Iterator
from typing import Any

from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import UNRANKED, Guess, Role
from pref_widgets.layouts.sample import Sample
from pref_widgets.task import RankingTask, TaskError

_LINE = r"^\s*(?P<voters>\d+):\s(?P<ranking>[\d{}, ]*[\d}])"


def _guess_lines(sample: Sample) -> Iterator[Guess]:
    if sample.columns and (first := sample.columns[0]).is_text:
        lines = [str(label) for label in first.labels if not str(label).startswith("#")]
        if lines and all(re.fullmatch(_LINE, line.strip()) for line in lines):
            yield Guess("preflib", alternatives=tuple(sample.table.columns))


class PrefLibLines(Layout):
    name = "preflib"
    title = "Lines of a PrefLib file"
    sentence = "each row is a number of voters, and their order, best first"
    roles = (Role("alternatives", "Parts of the line", many=True),)
    options = (UNRANKED,)
    shared_roles = ()
    precedence = 10
    guess = staticmethod(_guess_lines)

    def spread_features(self, recipe: Recipe, free: list[Hashable]) -> dict[str, Any]:
        free.clear()
        return {}

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        """Comments go in `read`."""

    def read(self, recipe: Recipe, steps: Preparation, options: dict[str, Any]) -> Call:
        first, *rest = recipe.reading.columns
        if re.match(_LINE, str(first)):
            message = "The first line was taken for the headings. Read the file with header=None."
            raise TaskError(message, "alternatives")
        lines = steps.frame[first].astype("string")
        if rest:
            # A column with gaps holds 4 as 4.0.
            others = steps.frame[rest].convert_dtypes().astype("string")
            lines = lines.str.cat(others, sep=",", na_rep="")
        steps.replace(lines.str.extract(_LINE).dropna().astype({"voters": "int64"}))
        return Call(RankingTask, "ranking", weights="voters", **recipe.reading.answers, **options)
