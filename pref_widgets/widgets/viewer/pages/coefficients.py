"""What each feature, and each other term of the model, does."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen, evaluation
from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec
from pref_widgets.evaluation.abilities import has_strengths, unwrapped
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.core import pack
from pref_widgets.widgets.viewer import spelling
from pref_widgets.widgets.viewer.pages.page import (
    IMPORT_EVALUATION,
    MOST_ROWS,
    ROWS,
    Listing,
    Page,
    Sources,
)


class Coefficients(Page):
    title = "Coefficients"
    method = (
        "A feature's coefficient is how much one more unit of it adds to an entity's strength. It "
        "shows what goes with winning in these data, which need not be a cause."
    )
    name_columns = ("Term",)

    @staticmethod
    def suits(model: Any) -> bool:
        return has_strengths(model) and unwrapped(model).tags.coefficients

    @cached_property
    def _terms(self) -> pd.DataFrame:
        return evaluation.explained_coefficients(self.model)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._terms.reset_index()

    @cached_property
    def content(self) -> dict[str, Any]:
        rows = ranking.coefficient_rows(self._terms).drop(columns="text")
        rows = pd.concat([rows, self._terms.reset_index(drop=True)], axis=1)
        return {
            "spec": ranking.intervals(ROWS, 1, None, labelled=False),
            "rows": pack(rows),
        }

    def caption(self) -> str:
        return (
            "The line marks no effect, and an interval that crosses it is grey. Each term has its "
            "own unit, so each row has its own scale."
        )

    def code(self, sources: Sources, listing: Listing) -> str:
        line = f"evaluation.explained_coefficients({sources.model}).reset_index()"
        return codegen.script([IMPORT_EVALUATION], line)

    def chart(self, listing: Listing) -> Spec:
        return ranking.coefficients(self._terms.head(MOST_ROWS))

    def readable(self, listing: Listing) -> pd.DataFrame:
        terms = self._terms.head(MOST_ROWS)
        known = terms["estimate"].where(terms["lower"].notna())
        spans = spelling.spans(terms["lower"], terms["upper"], spelling.SIGNIFICANT)
        return pd.DataFrame(
            {
                "Term": terms.index,
                "Estimate": spelling.each(known, spelling.SIGNIFICANT),
                "95% interval": [span or "not identified" for span in spans],
                "p": [spelling.p_value(value) for value in terms["p_value"]],
            }
        )

    def left_out(self, listing: Listing) -> str:
        total = len(self._terms)
        return f"Showing {MOST_ROWS:,} of {total:,}." if total > MOST_ROWS else ""

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        notes = self._terms.dropna(subset="lower")["note"]
        explained = (snapshot.paragraph(note, str(term)) for term, note in notes.items() if note)
        return [*super().parts(listing), *explained]
