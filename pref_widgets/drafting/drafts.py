"""A table read under some settings: the task, or what stands in its way.

Each stage is kept until its own inputs change, so that a control costs only what it affects.
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from pref_widgets import codegen, layouts
from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean, in_prose
from pref_widgets.codegen import Traced, import_line
from pref_widgets.drafting.links import Link, suggest_link
from pref_widgets.drafting.plan import Plan
from pref_widgets.drafting.survey import Verdict, survey
from pref_widgets.drafting.tables import UserTable
from pref_widgets.layouts import Candidate, Meanings, Preparation, Reading, Recipe, Sample
from pref_widgets.task import TaskError, without_bad_rows

Result = TypeVar("Result")

MOST_LEVELS = 20

# For a problem that leaving out rows would not mend.
_WAYS_OUT = {
    "features": "Untick it to go on.",
    "link": "Change the keys, or do without this table's features.",
}


@dataclass(frozen=True)
class TaskSettings:
    """The controls that decide the task, as the user left them."""

    reading: Reading
    meanings: Mapping[Any, str]
    features: list[str] | None
    secondary: UserTable | None
    link: Mapping[Any, Any] | None
    drop_incomplete: bool
    one_row_per_game: bool
    split_column: Hashable
    day_first: bool | None
    levels: list[str]


@dataclass
class Draft:
    """As far as the reading got. `problems` are by the control that causes them."""

    meanings: Meanings = field(default_factory=lambda: Meanings({}, []))
    link: Link = field(default_factory=dict)
    matched: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    used: list[Candidate] = field(default_factory=list)
    codable: list[Candidate] = field(default_factory=list)  # Numbers that could be levels.
    task: Traced | None = None
    steps: Preparation | None = None
    lines: list[str] = field(default_factory=list)  # The code that comes before the task.
    code_names: dict[Any, str] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    # The control whose problem would go with the rows that cause it.
    droppable: str | None = None

    def note(self, control: str, error: TaskError) -> None:
        self.problems[control] = error.plain
        if error.bad_rows is not None:
            self.droppable = control
        elif error.column is not None and control in _WAYS_OUT:
            self.problems[control] += f" {_WAYS_OUT[control]}"

    def script(self, plan: Plan | None) -> str:
        """The code that makes the task, and fits the plan's models."""
        assert self.task is not None
        imports = {import_line(type(self.task.value))}
        lines = [*self.lines, f"task = {self.task.source}"]
        if any(line.startswith(f"task = {without_bad_rows.__name__}") for line in lines):
            imports.add(import_line(without_bad_rows))
        fits = plan.code(imports) if plan else []
        return codegen.script(imports, *lines, *fits)


class Drafter:
    def __init__(self, primary: UserTable) -> None:
        self.primary = primary
        self._kept: dict[str, tuple[Any, Any]] = {}
        # Settings that name these are passed over, and not refused, once they no longer apply.
        self.ever_offered: set[str] = set()

    def draft(self, settings: TaskSettings) -> Draft:
        return self._keep("draft", settings, lambda: self._draft(settings))

    def _keep(self, stage: str, inputs: Any, compute: Callable[[], Result]) -> Result:
        if stage not in self._kept or self._kept[stage][0] != inputs:
            self._kept[stage] = inputs, compute()
        return self._kept[stage][1]

    def _draft(self, settings: TaskSettings) -> Draft:
        draft = Draft()
        try:
            self._fill(draft, settings)
        except TaskError as error:
            draft.note(_control_at_fault(error, settings.reading), error)
            if error.role == "link":
                draft.matched = self._matched(error)
        return draft

    def _fill(self, draft: Draft, settings: TaskSettings) -> None:
        sample, reading, secondary = self.primary.sample, settings.reading, settings.secondary
        _require_usable(sample, reading)
        guessed = self._keep("meanings", reading, lambda: reading.layout.meanings(sample, reading))
        draft.meanings = guessed  # Still on view if a correction is refused.
        draft.meanings = meanings = guessed.corrected(settings.meanings)
        draft.link = self._link(settings)
        code_names = reading.layout.names_of_codes(meanings)
        if not _linked_by_codes(settings, draft.link, code_names):
            draft.code_names = code_names
        recipe = Recipe(
            sample,
            reading,
            meanings,
            draft.code_names,
            link=draft.link,
            day_first=settings.day_first,
        )
        offered = recipe.candidates
        linked, namesakes = None, {}
        if secondary and draft.link:
            namesakes = self._namesakes(secondary, draft.link, offered)
            linked = Traced(secondary.frame.rename(columns=namesakes), secondary.name)
            others = [c.name for c in secondary.sample.columns if c.name not in draft.link]
            offered = [Candidate(namesakes.get(n, n), secondary=True) for n in others] + offered
        trial = replace(recipe, secondary=linked)
        draft.verdicts = self._keep("survey", (recipe, secondary), lambda: survey(trial, offered))
        draft.used = self._used(draft.verdicts, settings)
        draft.codable = [one for one in draft.used if _has_few_numbers(sample, one)]
        recipe = replace(recipe, one_row_per_game=settings.one_row_per_game)
        final = replace(
            recipe,
            features=draft.used,
            levels=self._levels(draft, settings),
            drop_incomplete=settings.drop_incomplete,
            split_column=settings.split_column,
        )
        if secondary and draft.link:
            steps = secondary.preparation("secondary")
            names = {one.name for one in draft.used}
            if needed := {old: new for old, new in namesakes.items() if names & {old, new}}:
                steps.replace(steps.frame.rename(columns=needed))
            final, draft.lines = replace(final, secondary=steps.table), steps.lines
        draft.task, draft.steps = self._build(final)
        draft.lines = [*draft.lines, *draft.steps.lines]
        missed = [f"“{v.candidate.name}” ({v.note})" for v in draft.verdicts if v.is_missed]
        if missed and settings.features is None:
            draft.steps.notes.append(f"Not among the features: {in_prose(missed)}.")
        if secondary and draft.link:
            self._check_link(draft, recipe, settings)

    def _namesakes(
        self, secondary: UserTable, link: Link, offered: list[Candidate]
    ) -> dict[Hashable, str]:
        """A name of its own for each secondary column that is called like a primary feature."""
        taken = {*self.primary.frame.columns, *(one.name for one in offered)}
        names = [name for name in secondary.frame.columns if name in taken and name not in link]
        taken |= set(secondary.frame.columns)
        return {name: layouts.unused_name(f"{name} ({secondary.name})", taken) for name in names}

    def _build(self, recipe: Recipe) -> tuple[Traced, Preparation]:
        return layouts.build_task(recipe, lambda: self.primary.preparation("prepared"))

    def _check_link(self, draft: Draft, recipe: Recipe, settings: TaskSettings) -> None:
        secondary, error = settings.secondary, None
        assert secondary is not None
        if settings.drop_incomplete or not any(one.secondary for one in draft.used):
            inputs = recipe, secondary
            error = self._keep("link", inputs, lambda: self._link_error(recipe, secondary))
        draft.matched = self._matched(error)
        if error and not (settings.drop_incomplete and error.bad_rows):
            draft.note("link", error)

    def _used(self, verdicts: list[Verdict], settings: TaskSettings) -> list[Candidate]:
        """A feature that has since been given another role is passed over."""
        by_label = {str(verdict.candidate.name): verdict.candidate for verdict in verdicts}
        self.ever_offered |= by_label.keys()
        if settings.features is None:
            return [
                verdict.candidate
                for verdict in verdicts
                if verdict.proposed and verdict.candidate.name not in self.primary.index_columns
            ]
        for name in settings.features:
            if name not in self.ever_offered:
                message = f"{name!r} is not among the features.{did_you_mean(name, by_label)}"
                raise TaskError(message, "features")
        return [candidate for label, candidate in by_label.items() if label in settings.features]

    def _levels(self, draft: Draft, settings: TaskSettings) -> list[Candidate]:
        """A feature that is not in use, or is made of categories anyway, is passed over."""
        for name in settings.levels:
            if name not in self.ever_offered:
                hint = did_you_mean(name, self.ever_offered)
                raise TaskError(f"levels names {name!r}, which is no feature.{hint}", "features")
        wanted = [one for one in draft.used if str(one.name) in settings.levels]
        for one in wanted:
            if one.secondary or (
                _holds_numbers(self.primary.sample, one) and one not in draft.codable
            ):
                raise TaskError(
                    f"{one.name!r} cannot be levels. That takes numbers in the main table with 3 "
                    f"to {MOST_LEVELS} values.",
                    "features",
                    one.name,
                )
        return [one for one in wanted if one in draft.codable]

    def _link(self, settings: TaskSettings) -> Link:
        """A key that names no primary column is linked to the alternatives."""
        primary, secondary, reading = self.primary, settings.secondary, settings.reading
        if secondary is None:
            return {}
        if settings.link is None:
            suggest = partial(suggest_link, primary.sample, secondary.sample, reading)
            return self._keep("suggestion", (reading, secondary), suggest)
        return {
            secondary.key(key): [*map(primary.key, as_list(names))] or reading.entity_columns
            for key, names in settings.link.items()
        }

    def _link_error(self, recipe: Recipe, secondary: UserTable) -> TaskError | None:
        """A task looks up the secondary table only for a feature, so this asks for a blank one."""
        blank = layouts.unused_name(
            "blank", [*secondary.frame.columns, *self.primary.frame.columns]
        )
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


def _holds_numbers(sample: Sample, candidate: Candidate) -> bool:
    return all(sample[name].is_number or sample[name].is_amounts for name in candidate.columns)


def _has_few_numbers(sample: Sample, candidate: Candidate) -> bool:
    if candidate.secondary or not _holds_numbers(sample, candidate):
        return False
    values = {value for name in candidate.columns for value in sample[name].labels}
    return 2 < len(values) <= MOST_LEVELS


def _linked_by_codes(settings: TaskSettings, link: Link, codes: Collection[Any]) -> bool:
    """Whether the secondary table knows the alternatives by their codes, which must then stay."""
    if (secondary := settings.secondary) is None or not codes:
        return False
    keys = [key for key, primary in link.items() if primary == settings.reading.entity_columns]
    known = {str(label) for key in keys for label in secondary.sample.all_labels(key)}
    return not known.isdisjoint(map(str, codes))


def _require_usable(sample: Sample, reading: Reading) -> None:
    seen: dict[Hashable, str] = {}
    for role in reading.layout.roles:
        for name in reading.columns_of(role.name):
            column, problem = sample[name], ""
            if name in seen:
                problem = f"already serves as “{seen[name]}”. Choose another."
            elif name in reading.entity_columns and column.kind == "datetime":
                problem = "holds dates, not alternatives."
            elif not (column.labels or (role.lists and column.lists) or column.values.isna().all()):
                problem = "must hold one name or number per cell."
            if problem:
                raise TaskError(f"Column {name!r} {problem}", role.name)
            seen[name] = role.label


def _control_at_fault(error: TaskError, reading: Reading) -> str:
    if error.role in ("link", "secondary_table"):
        return "link"
    own = [role.name for role in reading.layout.roles]
    options = [option.name for option in reading.layout.options]
    if error.role in ("features", "day_first", *options):
        return error.role
    if error.role not in own and reading.columns_of(error.role):
        return error.role
    if holders := [role for role in own if error.column in reading.columns_of(role)]:
        return holders[0]
    named = "outcome" if error.role in ("target", "correspondence") else error.role
    return named if named in own else "table_layout"
