"""A table read under some settings: the task, or what stands in its way.

Each stage is kept until its own inputs change, so that a control costs only what it affects.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd

from pref_widgets._frames import is_frame
from pref_widgets._names import did_you_mean
from pref_widgets.task import TaskError
from pref_widgets.task.files import as_frame
from pref_widgets.task.guess import LAYOUTS, Roles, Sample
from pref_widgets.task.guess.candidates import Candidate, candidates, unused_name
from pref_widgets.task.guess.links import Link, suggest_link
from pref_widgets.task.guess.roles import LIST_LAYOUTS
from pref_widgets.task.guess.wide import wide_columns
from pref_widgets.task.table import as_list
from pref_widgets.widgets.builder.meanings import SKIP, Meanings, guess_meanings
from pref_widgets.widgets.builder.preparation import Preparation
from pref_widgets.widgets.builder.recipe import Recipe
from pref_widgets.widgets.builder.survey import Verdict, survey
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.name_traits import BadValue, Labels
from pref_widgets.widgets.origin import Origin

Result = TypeVar("Result")


class UserTable:
    """One of the user's tables, and what the code calls it."""

    def __init__(self, origin: Origin) -> None:
        if not is_frame(table := origin.held):
            raise TypeError(
                f"TaskBuilder takes DataFrames, not a {type(table).__name__} such as {origin.name}."
            )
        self.origin, self.name = origin, origin.name
        self.is_pandas = isinstance(table, pd.DataFrame)
        self.frame = as_frame(table, "table", [])
        self.labels = Labels(self.frame.columns)
        self.sample = Sample(self.frame)
        self.traced = Traced(self.frame, origin.source)


@dataclass(frozen=True)
class Wishes:
    """The controls that decide the task, as the user left them."""

    roles: Roles
    meanings: Mapping[Any, str]
    features: list[str] | None
    secondary: UserTable | None
    link: Mapping[Any, Any] | None
    drop_incomplete: bool
    one_row_per_game: bool


@dataclass
class Draft:
    """As far as the reading got. `problems` are by the control that causes them."""

    meanings: Meanings = field(default_factory=lambda: Meanings({}, []))
    link: Link = field(default_factory=dict)
    matched: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    used: list[Candidate] = field(default_factory=list)
    task: Traced | None = None
    steps: Preparation | None = None
    problems: dict[str, str] = field(default_factory=dict)


class Drafter:
    def __init__(self, primary: UserTable) -> None:
        self.primary = primary
        self._kept: dict[str, tuple[Any, Any]] = {}
        self.ever_offered: set[str] = set()

    def draft(self, wishes: Wishes) -> Draft:
        return self._keep("draft", wishes, lambda: self._draft(wishes))

    def _keep(self, stage: str, inputs: Any, compute: Callable[[], Result]) -> Result:
        if stage not in self._kept or self._kept[stage][0] != inputs:
            self._kept[stage] = inputs, compute()
        return self._kept[stage][1]

    def _draft(self, wishes: Wishes) -> Draft:
        draft = Draft()
        try:
            self._fill(draft, wishes)
        except TaskError as error:
            draft.problems[_control_at_fault(error, wishes.roles)] = str(error)
            if error.role == "link":
                draft.matched = self._matched(error)
        return draft

    def _fill(self, draft: Draft, wishes: Wishes) -> None:
        sample, roles, secondary = self.primary.sample, wishes.roles, wishes.secondary
        _require_usable(sample, roles)
        guessed = self._keep("meanings", roles, lambda: guess_meanings(sample, roles))
        draft.meanings = guessed  # Still on view if a correction is refused.
        draft.meanings = meanings = guessed.corrected(wishes.meanings)
        wide = None
        if roles.layout == "wide":
            tags = {label: None if tag == SKIP else tag for label, tag in meanings.by_label.items()}
            wide = wide_columns(sample, roles.outcome, tags)
        draft.link = self._link(wishes)
        recipe = Recipe(
            roles, meanings, wide, [], secondary.traced if secondary else None, draft.link
        )
        if roles.layout in LIST_LAYOUTS and len(roles.alternatives) < 2:
            marks = {name: sample[name].separator for name in roles.columns}
            recipe = replace(recipe, separators={name: m for name, m in marks.items() if m})
        offered = candidates(sample, roles, wide)
        if secondary and draft.link:
            taken = {*draft.link, *self.primary.frame.columns, *(one.name for one in offered)}
            others = [c.name for c in secondary.sample.columns if c.name not in taken]
            offered = [Candidate(name, secondary=True) for name in others] + offered
        draft.verdicts = self._keep(
            "survey",
            recipe,
            lambda: survey(sample, secondary.sample if secondary else None, recipe, offered),
        )
        draft.used = self._used(draft.verdicts, wishes)
        recipe = replace(recipe, one_row_per_game=wishes.one_row_per_game)
        draft.task, draft.steps = self._build(
            replace(recipe, features=draft.used, drop_incomplete=wishes.drop_incomplete)
        )
        if any(one.secondary for one in draft.used):
            draft.matched = self._matched(None)
        elif secondary and draft.link:
            error = self._keep("link", recipe, lambda: self._link_error(recipe, secondary))
            draft.matched = self._matched(error)
            draft.problems |= {"link": str(error)} if error else {}

    def _build(self, recipe: Recipe) -> tuple[Traced, Preparation]:
        return recipe.build(
            lambda: Preparation(self.primary.traced, self.primary.is_pandas, "prepared")
        )

    def _used(self, verdicts: list[Verdict], wishes: Wishes) -> list[Candidate]:
        """A feature that has since been given another role is passed over."""
        by_label = {str(verdict.candidate.name): verdict.candidate for verdict in verdicts}
        self.ever_offered |= by_label.keys()
        if wishes.features is None:
            sample = self.primary.sample
            proposed = [verdict.candidate for verdict in verdicts if verdict.proposed]
            return [c for c in proposed if c.secondary or not any(map(sample.has_gaps, c.columns))]
        for name in wishes.features:
            if name not in self.ever_offered:
                message = f"{name!r} is not among the features.{did_you_mean(name, by_label)}"
                raise TaskError(message, "features")
        return [candidate for label, candidate in by_label.items() if label in wishes.features]

    def _link(self, wishes: Wishes) -> Link:
        """A key that names no primary column is linked to the alternatives."""
        primary, secondary, roles = self.primary, wishes.secondary, wishes.roles
        if secondary is None:
            return {}
        if wishes.link is None:
            return self._keep(
                "suggestion",
                (roles, secondary),
                lambda: suggest_link(primary.sample, secondary.sample, roles),
            )
        try:
            return {
                secondary.labels.name(key): [primary.labels.name(name) for name in as_list(names)]
                or roles.entity_columns
                for key, names in wishes.link.items()
            }
        except BadValue as error:
            raise TaskError(str(error), "secondary_table") from error

    def _link_error(self, recipe: Recipe, secondary: UserTable) -> TaskError | None:
        """A task looks up the secondary table only for a feature, so this asks for a blank one."""
        blank = unused_name("blank", [*secondary.frame.columns, *self.primary.frame.columns])
        table = Traced(secondary.frame.assign(**{blank: 0.0}), secondary.name)
        try:
            self._build(replace(recipe, secondary=table, features=[Candidate(blank, None, True)]))
        except TaskError as error:
            return error
        return None

    def _matched(self, error: TaskError | None) -> str:
        total = len(self.primary.frame)
        if error is None:
            return f"All {total:,} rows matched."
        return f"{max(total - error.n_rows, 0):,} of {total:,} rows matched." if error.rows else ""


def _require_usable(sample: Sample, roles: Roles) -> None:
    seen: dict[Hashable, str] = {}
    for slot in LAYOUTS[roles.layout].slots:
        for name in roles.columns_of(slot.role):
            if name in seen:
                message = f"Column {name!r} already serves as “{seen[name]}”. Choose another."
                raise TaskError(message, slot.role)
            seen[name] = slot.label
            column = sample[name]
            if name in roles.entity_columns and column.values.dtype.kind in "mM":
                raise TaskError(f"Column {name!r} holds dates, not alternatives.", slot.role)
            listing = column.lists and roles.layout in LIST_LAYOUTS
            if not (column.labels or listing) and column.values.notna().any():
                raise TaskError(
                    f"Column {name!r} must hold one name or number per cell.", slot.role
                )


def _control_at_fault(error: TaskError, roles: Roles) -> str:
    if error.role in ("link", "secondary_table"):
        return "link"
    if error.role == "features" or (
        error.role in ("weights", "groups") and roles.columns_of(error.role)
    ):
        return error.role
    slots = [slot.role for slot in LAYOUTS[roles.layout].slots]
    holders = [role for role in slots if error.column in roles.columns_of(role)]
    named = "outcome" if error.role in ("target", "correspondence") else error.role
    return holders[0] if holders else named if named in slots else "table_layout"
