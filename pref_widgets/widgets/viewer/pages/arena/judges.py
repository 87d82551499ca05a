"""Whose judgement the order rests on."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets import codegen, evaluation, layouts
from pref_widgets._names import in_prose, labels_for
from pref_widgets.widgets.traits import Label, LabelList, known
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import IMPORT_EVALUATION, Page
from pref_widgets.widgets.viewer.subject import TaskChange, Variables

JUDGE_WORDS = "judge judges worker annotator rater labeler labeller evaluator reviewer grader voter"
MOST_JUDGES, MOST_FLAGGED = 25, 200
CAPTION = (
    "Reliability is how sharply a judge follows the consensus of the others: 1 is usual here, and "
    "0 is guessing. Agreement is the share of its picks that went the same way. Draws do not count."
)


class Judges(Page):
    name, title = "judges", "Judges"
    method = (
        "Each judge is held against a leaderboard fitted to the other judges. One is flagged if it "
        "follows that consensus under 0.4 times as sharply as is usual, or favours one side by "
        "more than 0.5 in log-odds, and if chance cannot explain that among so many judges."
    )
    settings = {"judge_column": Label(), "left_out_judges": LabelList()}
    changes_task = True

    def suits(self) -> bool:
        return self.model.tags.leaderboard and bool(self._columns)

    def cache_key(self) -> Any:
        return self._column

    def carried(self) -> dict[str, Any]:
        column = known(self.at.judge_column, self._columns)
        if not self._columns or (column is None and self.at.judge_column is not None):
            return {"judge_column": None, "left_out_judges": []}
        kept = [one for one in self.at.left_out_judges if known(one, self._judges) is not None]
        return {"judge_column": column, "left_out_judges": kept}

    @property
    def _columns(self) -> dict[Any, str]:
        """The columns that name judges, each of whom made a few decisions. The coarsest first."""

        def find() -> dict[Any, str]:
            data = self.data
            names = [*data.column_names.get("groups", []), *data.table_columns]
            sides = data.truth.columns or ()
            named = [n for n in dict.fromkeys(names) if layouts.says(n, JUDGE_WORDS.split())]
            sizes = {n: len(evaluation.judge_labels(data, n).categories) for n in named}
            most = data.decision_weights.sum() / 2
            fitting = sorted((n for n in sizes if 1 < sizes[n] <= most), key=sizes.__getitem__)
            return labels_for(name for name in fitting if name not in sides)

        return self.subject.cached(("judge columns", self.at.model_name), find)

    @property
    def _column(self) -> Any:
        wanted = self.at.judge_column
        if wanted is None:
            return next(iter(self._columns))
        return known(wanted, self._columns, "column of judges")

    @property
    def _judges(self) -> dict[Any, str]:
        def find() -> dict[Any, str]:
            names = evaluation.judge_labels(self.data, self._column).categories
            return labels_for(names.tolist())

        return self.subject.cached(("judges", self.at.model_name, self._column), find)

    @property
    def _left_out(self) -> list[Any]:
        found = (known(one, self._judges) for one in self.at.left_out_judges)
        return [judge for judge in found if judge is not None]

    def change(self) -> TaskChange | None:
        if not (judges := self._left_out):
            return None
        names = in_prose([self._judges[judge] for judge in judges])
        return TaskChange(
            "trusted",
            f"Fitted without the {'judge' if len(judges) == 1 else 'judges'} {names}.",
            evaluation.without_judges,
            (self._column, judges),
            "Use all judges",
            {"left_out_judges": []},
        )

    def controls(self) -> list[Block]:
        columns = {label: label for label in self._columns.values()}
        # Labels of one column must not be taken for those of another.
        is_free = len(columns) > 1 and not self._left_out
        menu = controls.choice("judge_column", "Judges in", columns, self._columns[self._column])
        chips = controls.chips("left_out_judges", "Left out", self._judges.values())
        return [menu, chips] if is_free else [chips]

    @cached_property
    def table(self) -> pd.DataFrame:
        key = "judge table", self.at.model_name, self._column
        return self.subject.cached(key, lambda: evaluation.judges(self.data, self._column))

    def blocks(self) -> list[Block]:
        flagged = int(self.table["flagged"].sum())
        shown = self.table.head(np.clip(flagged + 5, MOST_JUDGES, MOST_FLAGGED))
        names = [self._judges[judge] for judge in shown["judge"].tolist()]
        cells = {
            "Judge": names,
            "Reliability": spelling.each(shown["reliability"], ".2f"),
            "Agreement": self._with_interval(shown, "agreement", ".0%"),
            "Position bias": self._with_interval(shown, "position_bias", ".2f"),
            "Decisions": shown["decisions"].map(spelling.tally),
        }
        caption, total = CAPTION, len(self.table)
        if self.data.has_sides:
            side = (self.data.truth.columns or ["the first side"])[0]
            caption += f" A position bias above 0 favours {side}, in log-odds."
        else:
            del cells["Position bias"]
        if total > len(shown):
            caption += f" Showing {len(shown)} of {total:,}: the flagged, then the busiest."
        left_out = shown["judge"].isin(self._left_out).to_numpy()
        rows = pd.DataFrame(
            {
                "name": names,
                "at": shown["reliability"],
                "from": shown["reliability_lower"].clip(-1.5, 3),
                "to": shown["reliability_upper"].clip(-1.5, 3),
                "faint": left_out,
                "tag": shown["reason"],
                "tone": "warning",
            }
        )
        rows["at"] = np.clip(rows["at"], -1.5, 3)
        return [
            *self._verdict(),
            blocks.intervals(rows, pd.DataFrame(cells), "reliability"),
            blocks.caption(caption),
        ]

    def _verdict(self) -> list[Block]:
        table, total = self.table, spelling.count(len(self.table), "judge")
        flagged = [self._judges[judge] for judge in table.loc[table["flagged"], "judge"].tolist()]
        if not flagged:
            unshared = table["reliability"].isna().all()
            words = " They share no opinion to hold one against." if unshared else ""
            return [blocks.paragraph(f"None of the {total} stands out beyond chance.{words}")]
        share = table.loc[table["flagged"], "decisions"].sum() / table["decisions"].sum()
        verb = "is" if len(flagged) == 1 else "are"
        said = f"{len(flagged):,} of {total} {verb} flagged, with {share:.0%} of the decisions."
        already = [self._judges[judge] for judge in self._left_out]
        everyone = list(dict.fromkeys([*already, *flagged]))
        offer = controls.link("Leave out the flagged", left_out_judges=everyone)
        return [blocks.paragraph(said), offer if everyone != already else Block(None)]

    @staticmethod
    def _with_interval(table: pd.DataFrame, name: str, digits: str) -> list[str]:
        spans = spelling.spans(table[f"{name}_lower"], table[f"{name}_upper"], digits)
        values = spelling.each(table[name], digits)
        return [value and f"{value} ({span})" for value, span in zip(values, spans, strict=True)]

    def code(self, variables: Variables) -> str:
        line = codegen.call("evaluation.judges", variables.data, self._column)
        return codegen.script([IMPORT_EVALUATION], line)
