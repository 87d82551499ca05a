"""Is one entity better than another?"""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen
from pref_widgets._names import in_prose
from pref_widgets.charts.ranking import AXES
from pref_widgets.widgets.traits import Name
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.moments import (
    MOMENT,
    carried_moment,
    moment_control,
    moment_label,
    moment_option,
)
from pref_widgets.widgets.viewer.page import MOST_ROWS, Page
from pref_widgets.widgets.viewer.slice_menu import (
    SLICE,
    carried_slice,
    slice_menu,
    slice_option,
    slices_of,
)
from pref_widgets.widgets.viewer.subject import Variables

# Beyond this many times the data so far, a count of further comparisons means nothing.
OUT_OF_REACH = 100


class Compare(Page):
    name, title = "compare", "Compare"
    method = (
        "A difference is tested with its own standard error, which is smaller than two overlapping "
        "intervals suggest. It rests on all the decisions, so the two need not have met."
    )
    settings = {"opponent": Name(), **SLICE, **MOMENT}

    def suits(self) -> bool:
        has_names = not self.model.tags.unlabelled
        return has_names and self.model.tags.uncertainty and len(self.model.entities_) > 1

    def cache_key(self) -> Any:
        return self._pair, self._options

    def carried(self) -> dict[str, Any]:
        return super().carried() | carried_slice(self) | carried_moment(self)

    @property
    def _ranked(self) -> list[Any]:
        return self.subject.best_first(self.at.model_name)

    @cached_property
    def _pair(self) -> tuple[Any, Any]:
        """The selected entity or the strongest, against its opponent or the next in rank."""
        ranked, first, second = self._ranked, self.at.selected, self.at.opponent
        if first not in ranked:
            first = ranked[1 if second == ranked[0] else 0]
        if second not in ranked or second == first:
            place = ranked.index(first)
            second = ranked[place + 1 if place + 1 < len(ranked) else place - 1]
        return first, second

    @property
    def _options(self) -> dict[str, Any]:
        scale = {"scale": "elo"} if self.at.scale == "elo" else {}
        return scale | moment_option(self) | slice_option(self)

    def controls(self) -> list[Block]:
        listed = dict.fromkeys([*self._ranked[:MOST_ROWS], *self._pair])
        first, second = (self.labels[entity] for entity in self._pair)
        names = {self.labels[entity]: self.labels[entity] for entity in listed}
        others = {name: name for name in names if name != first}
        return [
            controls.choice("selected", "Is", names, first),
            controls.choice("opponent", "better than", others, second),
            slice_menu(self),
            moment_control(self),
        ]

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.model.difference(*self._pair, **self._options).to_frame().T

    def blocks(self) -> list[Block]:
        found, (first, second) = self.table.iloc[0], (self.labels[e] for e in self._pair)
        is_elo = "scale" in self._options
        axis = "elo difference" if is_elo else "difference"
        digits = AXES[axis].digits
        cells = {
            "Difference": [f"{first} − {second}"],
            "Elo" if is_elo else "Strength": spelling.each([found["estimate"]], digits),
            "95% interval": spelling.spans([found["lower"]], [found["upper"]], digits),
            "p": [spelling.p_value(found["p_value"])],
        }
        row = {
            "name": cells["Difference"],
            "at": found["estimate"],
            "from": found["lower"],
            "to": found["upper"],
            "faint": not found["p_value"] < 0.05,
        }
        errors = "the posterior's" if "slice" in self._options else self.model.describe_errors()
        return [
            *self._verdict(found, first, second),
            blocks.intervals(pd.DataFrame(row), pd.DataFrame(cells), axis),
            blocks.caption(f"Errors: {errors}. p is for this pair alone, unlike the tiers."),
        ]

    def _verdict(self, found: pd.Series, first: str, second: str) -> list[Block]:
        chosen = slice_option(self)
        where = f" in {slices_of(self)[chosen['slice']]}" if chosen else ""
        if self.model.tags.over_time:
            where += f" as of {moment_label(self)}"
        chance = f"{first} would win {found['win_probability']:.0%} of their comparisons."
        if found["p_value"] < 0.05:
            lead, word = ("Yes.", "better") if found["estimate"] > 0 else ("No.", "worse")
            return [blocks.paragraph(f"{first} is {word} than {second}{where}. {chance}", lead)]
        unsettled = f"The data do not separate {first} from {second}{where}. {chance}"
        more = found["more_comparisons"]
        if more > OUT_OF_REACH * self.trained.decision_weights.sum():
            remedy = "They are too close for any likely number of comparisons to settle it."
        else:
            groups = [f"“{name}”" for name in self.trained.column_names.get("groups", [])]
            fresh = f", with new values of {in_prose(groups)}," if groups else ""
            count = spelling.count(float(f"{more:.2g}"), "more comparison")
            remedy = f"If that gap is real, about {count} of the two{fresh} would settle it."
        return [blocks.paragraph(unsettled, "Not settled."), blocks.paragraph(remedy)]

    def code(self, variables: Variables) -> str:
        found = codegen.call(f"{variables.model}.difference", *self._pair, **self._options)
        return codegen.script([], f"{found}.to_frame().T")
