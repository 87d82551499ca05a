"""A table read under some settings: the task, or what stands in its way.

Each stage is kept until its own inputs change, so that a control costs only what it affects.
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean
from pref_widgets.task import TaskError
from pref_widgets.task.guess import LAYOUTS, Roles, Sample
from pref_widgets.task.guess.candidates import Candidate, candidates, unused_name
from pref_widgets.task.guess.links import Link, suggest_link
from pref_widgets.task.guess.roles import LIST_LAYOUTS
from pref_widgets.task.guess.wide import names_of_codes, wide_columns
from pref_widgets.widgets.builder.meanings import SKIP, Meanings, guess_meanings
from pref_widgets.widgets.builder.preparation import Preparation
from pref_widgets.widgets.builder.recipe import Recipe
from pref_widgets.widgets.builder.survey import Verdict, survey
from pref_widgets.widgets.builder.tables import UserTable
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.traits import BadValue

Result = TypeVar("Result")

# For a problem that leaving out rows would not mend.
_WAYS_OUT = {
    "features": "Untick it to go on.",
    "link": "Change the keys, or do without this table's features.",
}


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
    split_column: Hashable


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
    lines: list[str] = field(default_factory=list)  # The code that comes before the task.
    code_names: dict[Any, str] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    # The control whose problem would go with the rows that cause it.
    droppable: str | None = None

    def note(self, control: str, error: TaskError) -> None:
        stuck = error.bad_rows is None and error.column is not None
        self.problems[control] = (
            f"{error.plain} {_WAYS_OUT.get(control, '') if stuck else ''}".strip()
        )
        if error.bad_rows is not None:
            self.droppable = control


class Drafter:
    def __init__(self, primary: UserTable) -> None:
        self.primary = primary
        self._kept: dict[str, tuple[Any, Any]] = {}
        # Settings that name these are passed over, and not refused, once they no longer apply.
        self.ever_offered: set[str] = set()
        self.ever_nested: set[str] = set()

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
            draft.note(_control_at_fault(error, wishes.roles), error)
            if error.role == "link":
                draft.matched = self._matched(error)
        return draft

    def _fill(self, draft: Draft, wishes: Wishes) -> None:
        sample, roles, secondary = self.primary.sample, wishes.roles, wishes.secondary
        _require_usable(sample, roles)
        guessed = self._keep("meanings", roles, lambda: guess_meanings(sample, roles))
        draft.meanings = guessed  # Still on view if a correction is refused.
        draft.meanings = meanings = guessed.corrected(wishes.meanings)
        draft.link = self._link(wishes)
        recipe = self._recipe(wishes, meanings, draft.link)
        draft.code_names = recipe.code_names
        offered = candidates(sample, roles, recipe.wide)
        linked, namesakes = None, {}
        if secondary and draft.link:
            namesakes = self._namesakes(secondary, draft.link, offered)
            linked = Traced(secondary.frame.rename(columns=namesakes), secondary.name)
            others = [c.name for c in secondary.sample.columns if c.name not in draft.link]
            offered = [Candidate(namesakes.get(n, n), secondary=True) for n in others] + offered
        draft.verdicts = self._keep(
            "survey",
            (recipe, secondary),
            lambda: survey(
                sample,
                Sample(linked.value) if linked else None,
                replace(recipe, secondary=linked),
                offered,
            ),
        )
        draft.used = self._used(draft.verdicts, wishes)
        recipe = replace(recipe, one_row_per_game=wishes.one_row_per_game)
        final = replace(
            recipe.using(draft.used),
            drop_incomplete=wishes.drop_incomplete,
            split_column=wishes.split_column,
        )
        if secondary and draft.link:
            steps = secondary.preparation("secondary")
            names = {one.name for one in draft.used}
            if needed := {old: new for old, new in namesakes.items() if names & {old, new}}:
                steps.replace(steps.frame.rename(columns=needed))
            final, draft.lines = replace(final, secondary=steps.table), steps.lines
        draft.task, draft.steps = self._build(final)
        draft.lines = [*draft.lines, *draft.steps.lines]
        if secondary and draft.link:
            self._check_link(draft, recipe.using([]), wishes)

    def _recipe(self, wishes: Wishes, meanings: Meanings, link: Link) -> Recipe:
        """As far as it does not depend on the features."""
        sample, roles = self.primary.sample, wishes.roles
        texts = [column.name for column in sample.columns if column.is_numbers_as_text]
        recipe = Recipe(roles, meanings, link=link, numbers_as_text=texts)
        if roles.layout == "wide":
            tags = {label: None if tag == SKIP else tag for label, tag in meanings.by_label.items()}
            names = {} if _linked_by_codes(wishes, link, tags) else names_of_codes(tags)
            tags = {names[code]: tags[code] for code in names} or tags
            return replace(recipe, wide=wide_columns(sample, roles.outcome, tags), code_names=names)
        if roles.layout in LIST_LAYOUTS and len(roles.alternatives) < 2:
            marks = {name: sample[name].separator for name in roles.columns}
            return replace(recipe, separators={name: m for name, m in marks.items() if m})
        return recipe

    def _namesakes(
        self, secondary: UserTable, link: Link, offered: list[Candidate]
    ) -> dict[Hashable, str]:
        """A name of its own for each secondary column that is called like a primary feature."""
        taken = {*self.primary.frame.columns, *(one.name for one in offered)}
        names = [name for name in secondary.frame.columns if name in taken and name not in link]
        taken |= set(secondary.frame.columns)
        return {name: unused_name(f"{name} ({secondary.name})", taken) for name in names}

    def _build(self, recipe: Recipe) -> tuple[Traced, Preparation]:
        return recipe.build(lambda: self.primary.preparation("prepared"))

    def _check_link(self, draft: Draft, recipe: Recipe, wishes: Wishes) -> None:
        secondary, error = wishes.secondary, None
        assert secondary is not None
        if wishes.drop_incomplete or not any(one.secondary for one in draft.used):
            inputs = recipe, secondary
            error = self._keep("link", inputs, lambda: self._link_error(recipe, secondary))
        draft.matched = self._matched(error)
        if error and not (wishes.drop_incomplete and error.bad_rows):
            draft.note("link", error)

    def _used(self, verdicts: list[Verdict], wishes: Wishes) -> list[Candidate]:
        """A feature that has since been given another role is passed over."""
        by_label = {str(verdict.candidate.name): verdict.candidate for verdict in verdicts}
        self.ever_offered |= by_label.keys()
        if wishes.features is None:
            sample, index = self.primary.sample, self.primary.index_columns
            proposed = [
                v.candidate for v in verdicts if v.proposed and v.candidate.name not in index
            ]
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


def _linked_by_codes(wishes: Wishes, link: Link, codes: Collection[Any]) -> bool:
    """Whether the secondary table knows the alternatives by their codes, which must then stay."""
    if (secondary := wishes.secondary) is None:
        return False
    keys = [key for key, primary in link.items() if primary == wishes.roles.entity_columns]
    known = {str(label) for key in keys for label in secondary.sample.all_labels(key)}
    return not known.isdisjoint(map(str, codes))


def _require_usable(sample: Sample, roles: Roles) -> None:
    seen: dict[Hashable, str] = {}
    for slot in LAYOUTS[roles.layout].slots:
        for name in roles.columns_of(slot.role):
            if name in seen:
                raise TaskError(already_serves(name, seen[name]), slot.role)
            seen[name] = slot.label
            column = sample[name]
            if name in roles.entity_columns and column.values.dtype.kind in "mM":
                raise TaskError(f"Column {name!r} holds dates, not alternatives.", slot.role)
            listing = column.lists and roles.layout in LIST_LAYOUTS
            if not (column.labels or listing) and column.values.notna().any():
                raise TaskError(
                    f"Column {name!r} must hold one name or number per cell.", slot.role
                )
    if roles.layout == "counts" and roles.groups in set(seen) - set(roles.entity_columns):
        raise TaskError(already_serves(roles.groups, seen[roles.groups]), "groups")


def already_serves(column: Hashable, role: str) -> str:
    return f"Column {column!r} already serves as “{role}”. Choose another."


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
