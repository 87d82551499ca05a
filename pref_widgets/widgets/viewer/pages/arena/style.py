"""The ranks with and without style control."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from pref_widgets import codegen, evaluation, layouts
from pref_widgets._names import in_prose
from pref_widgets.charts import ranking
from pref_widgets.widgets.traits import LabelList
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import IMPORT_EVALUATION, Page
from pref_widgets.widgets.viewer.subject import TaskChange, Variables

# Other pairs of numbers, such as goals, are as likely to be the result itself.
STYLE_WORDS = (
    "len length lengths token tokens word words char chars characters sentences lines paragraphs "
    "header headers heading headings bold list lists bullets emoji emojis markdown citations"
)
MOST_DRAWN, MOST_MOVERS = 20, 10


class Style(Page):
    name, title = "style", "Style"
    method = (
        "Style control adds the relative difference of each measure of style, (a - b) / (a + b), "
        "to the model. Strengths are then those of answers alike in style. Whether a longer answer "
        "is also a better one, the data cannot say."
    )
    settings = {"styles": LabelList(), "style_control": traitlets.Bool(False)}
    changes_task = True

    def suits(self) -> bool:
        return self.model.tags.uncertainty and bool(self._found)

    def cache_key(self) -> Any:
        return self._style

    @property
    def _found(self) -> dict[str, Any]:
        """By name, each measure of style: a paired feature, or two columns."""

        def find() -> dict[str, Any]:
            data = self.data
            if not data.truth.paired:
                return {}
            found: dict[str, Any] = {str(name): name for name in data.features.alternative}
            if data.truth.columns:
                pairs = layouts.paired_columns(data.table_columns, *data.truth.columns)
                found |= {name: list(pair) for name, pair in pairs.items()}
            vocabulary = STYLE_WORDS.split()
            named = {name: one for name, one in found.items() if layouts.says(name, vocabulary)}
            usable = {name: one for name, one in named.items() if _is_usable(data, one)}
            # With only lengths that have gaps, the page says where those are.
            return usable or {name: one for name, one in named.items() if _is_numeric(data, one)}

        return self.subject.cached(("styles", self.at.model_name), find)

    @property
    def _style(self) -> dict[str, Any]:
        chosen = {name: one for name, one in self._found.items() if name in self.at.styles}
        return chosen or self._found

    def change(self) -> TaskChange | None:
        if not self.at.style_control:
            return None
        return TaskChange(
            "styled",
            f"Fitted with style control for {in_prose(list(self._style))}.",
            evaluation.with_style,
            (self._style,),
            "Turn style control off",
            {"style_control": False},
            adds_features=True,
        )

    def controls(self) -> list[Block]:
        everywhere = controls.field("style_control", "Use style control in every view", "checkbox")
        chips = controls.chips("styles", "Control for", self._found, self._found, fewest=1)
        return [chips, everywhere]

    @cached_property
    def _fits(self) -> list[Any]:
        return evaluation.style_fits(self.model, self.data, self._style)

    @cached_property
    def table(self) -> pd.DataFrame:
        return evaluation.ranks_side_by_side(*self._fits)

    def blocks(self) -> list[Block]:
        table = self.table.assign(entity=[self.labels[e] for e in self.table["entity"].tolist()])
        leaders = table[(table[["rank", "plain_rank"]] <= MOST_DRAWN).any(axis=1)].head(40)
        moves = leaders.rename(columns={"plain_rank": "Without", "rank": "With control"}).melt(
            "entity", ["Without", "With control"], "model", "rank"
        )
        movers = table.loc[table["rise"].abs().nlargest(MOST_MOVERS).index].query("rise != 0")
        lines = blocks.chart(ranking.rank_moves(moves), _spelt(leaders))
        unmoved = blocks.paragraph("No rank changes.")
        return [
            *self._effects(),
            blocks.columns(
                blocks.section("The strongest", lines),
                blocks.section("Largest moves", _spelt(movers) if len(movers) else unmoved),
            ),
        ]

    def _effects(self) -> list[Block]:
        terms, said = self._fits[0].coefficients(), []
        for name in self._style:
            term = terms.loc[name]
            if np.isnan(term["std_error"]):
                words = "Its effect cannot be told from the strengths."
            else:
                # Twice as much is a relative difference of a third.
                unit = self._fits[0].results_.family.log_odds_per_strength / 3
                odds = np.exp(unit * term[["estimate", "lower", "upper"]].to_numpy(float))
                words = (
                    "Twice as much as the opponent multiplies the odds of winning by "
                    "{:.2f} (95% interval {:.2f} to {:.2f}).".format(*odds)
                )
            said.append(blocks.paragraph(words, name))
        return said

    def code(self, variables: Variables) -> str:
        given = variables.model, variables.data, self._style
        line = codegen.call("evaluation.style_control", *given)
        return codegen.script([IMPORT_EVALUATION], line)


def _is_usable(task: Any, source: Any) -> bool:
    try:
        evaluation.with_style(task, {"style": source})
    except ValueError:
        return False
    return True


def _is_numeric(task: Any, source: Any) -> bool:
    is_pair = isinstance(source, list) and task.primary_table is not None
    return is_pair and all(task.primary_table[name].dtype.kind in "iuf" for name in source)


def _spelt(table: pd.DataFrame) -> Block:
    cells = {
        "Entity": table["entity"],
        "Without": table["plain_rank"],
        "With control": table["rank"],
        "Rise": spelling.each(table["rise"].replace(0, np.nan), "+.0f"),
    }
    return blocks.table(pd.DataFrame(cells))
