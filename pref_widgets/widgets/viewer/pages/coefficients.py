"""What each feature, and each other term of the model, does."""

from functools import cached_property

import pandas as pd

from pref_widgets import codegen, evaluation
from pref_widgets.charts import ranking
from pref_widgets.widgets.viewer import blocks, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import IMPORT_EVALUATION, MOST_ROWS, Page, Variables

CAPTION = (
    "The line marks no effect, and an interval that crosses it is grey. Each term has its own "
    "unit, so each row has its own scale."
)


class Coefficients(Page):
    name, title = "coefficients", "Coefficients"
    method = (
        "A feature's coefficient is how much one more unit of it adds to an entity's strength. It "
        "shows what goes with winning in these data, which need not be a cause."
    )

    def suits(self) -> bool:
        return self.model.tags.coefficients and self.model.tags.uncertainty

    @cached_property
    def table(self) -> pd.DataFrame:
        return evaluation.explained_coefficients(self.model).reset_index()

    def blocks(self) -> list[Block]:
        terms = self.table.set_index(self.table.columns[0]).head(MOST_ROWS)
        known = terms["lower"].notna()
        spans = spelling.spans(terms["lower"], terms["upper"], spelling.SIGNIFICANT)
        cells = {
            "Term": terms.index,
            "Estimate": spelling.each(terms["estimate"].where(known), spelling.SIGNIFICANT),
            "95% interval": [span or "not identified" for span in spans],
            "p": [spelling.p_value(value) for value in terms["p_value"]],
        }
        tags = terms["kind"].replace("effect", "").to_numpy()
        total = len(self.table)
        left_out = f" Showing {MOST_ROWS:,} of {total:,}." if total > MOST_ROWS else ""
        return [
            blocks.intervals(ranking.coefficient_rows(terms).assign(tag=tags), pd.DataFrame(cells)),
            *(blocks.paragraph(n, str(term)) for term, n in terms.loc[known, "note"].items() if n),
            blocks.caption(f"{CAPTION} Errors: {self.model.describe_errors()}.{left_out}"),
        ]

    def code(self, variables: Variables) -> str:
        line = f"evaluation.explained_coefficients({variables.model}).reset_index()"
        return codegen.script([IMPORT_EVALUATION], line)
