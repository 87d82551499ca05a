"""The task builder."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

import traitlets

from pref_widgets import codegen
from pref_widgets._problems import quiet
from pref_widgets.codegen import import_line
from pref_widgets.task import PrefTask, TaskError, without_bad_rows
from pref_widgets.task.guess import LAYOUTS
from pref_widgets.widgets.builder import form
from pref_widgets.widgets.builder.catalogue import CATALOGUE
from pref_widgets.widgets.builder.drafts import Draft, Drafter, Wishes
from pref_widgets.widgets.builder.inputs import BuilderInputs, as_traits
from pref_widgets.widgets.builder.plan import Plan
from pref_widgets.widgets.builder.preview import preview
from pref_widgets.widgets.builder.summary import Summary
from pref_widgets.widgets.builder.tables import UserTable
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.core import action, output
from pref_widgets.widgets.following import REPLACED, FollowingWidget, Origin
from pref_widgets.widgets.notebook import frames_in
from pref_widgets.widgets.snapshot import Report, Snapshot
from pref_widgets.widgets.viewer import RankingViewer

NOTHING_FOUND = (
    "No preferences were recognised in this table. If it records games, choices or rankings, "
    "pick its layout and say which column is which."
)


class TaskBuilder(FollowingWidget, BuilderInputs):
    """From a table of games, choices or rankings to a task, a fitted model and their code.

    It opens on its own reading of `df`. Every control is a trait, and may be given as a keyword.
    `name` is how `.code` refers to the table, by default the caller's variable.
    """

    _kind = traitlets.Unicode("task-builder").tag(sync=True)
    problems = output({})
    _subtitle = output("")
    _reading = output()
    _leave_out_at = output()
    _asks_day_first = output(False)
    _layouts = output(form.LAYOUT_FORMS)
    _columns = output([])
    _prompt = output("")
    _form = output()
    _preview = output()
    _choices = output()
    _viewer = output()
    _ready = output(False)
    _stale = output(False)

    viewer: RankingViewer | None = None
    _plan: Plan | None = None

    def __init__(
        self, df: Any, secondary_table: Any = None, *, name: str | None = None, **options: Any
    ) -> None:
        self._origins = {"table": Origin.of_argument(df, name, "df", 0, "df")}
        primary = UserTable(self._origins["table"])
        self._drafter: Any = Drafter(primary)
        self._labels = primary.labels
        self._given: Origin | None = None
        if secondary_table is not None:
            known_as, usual = options.get("secondary_name"), "secondary_table"
            self._given = Origin.of_argument(secondary_table, known_as, usual, 1, usual)
            options.setdefault("secondary_name", self._given.name)
        self._secondary: UserTable | None = None
        self._draft = Draft()
        self._fitted: tuple[object, dict[str, Any]] = (None, {})
        self._making = ""  # The script, up to the fits.
        self._guess = primary.guess(options.get("table_layout"))
        super().__init__(**{**(as_traits(self._guess) if self._guess else {}), **options})
        self.observe(self._fill_new_layout, "table_layout")

    @property
    def task(self) -> PrefTask | None:
        """The whole table as a task. None while the form is incomplete or wrong."""
        return self._draft.task.value if self._draft.task else None

    @property
    def models(self) -> dict[str, Any]:
        """The chosen models by title, fitted now if the controls have changed since Fit."""
        if self._plan is None:
            return {}
        self._wait()
        if not self._is_fitted:
            self._start_fit()
            self._finished_viewer()
        return dict(self._fitted[1])

    @property
    def model(self) -> Any:
        """The first of `models`, or None while there is nothing to fit."""
        return next(iter(self.models.values()), None)

    def fit(self) -> RankingViewer:
        """Press Fit, wait, and return the viewer that appears under the builder."""
        self._fit()
        return self._finished_viewer()

    def refresh(self) -> None:
        """Read the tables as they are now, with the same form, and repeat any fit."""
        wanted = self._working or self.viewer is not None
        super().refresh()
        if wanted and self._plan is not None and not (self._is_fitted or self._working):
            self._start_fit()

    @property
    def _recipe(self) -> object:
        """All that decides a fit."""
        return self._script, dict(self._origins)

    @property
    def _is_fitted(self) -> bool:
        return self._fitted[0] == self._recipe

    def _finished_viewer(self) -> RankingViewer:
        self._wait()
        if self.viewer is None or not self._is_fitted:
            raise ValueError(self._obstacle() or "The fit was cancelled.")
        return self.viewer

    def _fill_new_layout(self, _change: object) -> None:
        unfilled = self.table_layout and self._unfilled()
        if unfilled and (found := self._drafter.primary.guess(self.table_layout)):
            with self._batch():
                for slot in LAYOUTS[found.layout].slots:
                    setattr(self, slot.role, as_traits(found)[slot.role])

    def _take_up(self, roles: Collection[str]) -> None:
        before = self._draft
        with self.hold_sync():
            super()._take_up(roles)
            if self._draft is not before and self._draft.task is not None:
                gone = {str(one.name) for one in before.used}
                gone -= {str(one.name) for one in self._draft.used}
                self._note_lost([name for name in self.features or [] if name in gone])

    def _adopt(self) -> None:
        before, table = self._drafter, self._origins["table"]
        primary = before.primary if before.primary.origin is table else UserTable(table)
        secondary = self._origins.get("secondary")
        if secondary and self._secondary and self._secondary.origin is not secondary:
            picked, self._secondary = self._secondary, UserTable(secondary, secondary=True)
            self._given = secondary if picked.origin is self._given else self._given
        if primary is not before.primary:
            self._drafter = Drafter(primary)
            self._drafter.ever_offered = before.ever_offered
            self._drafter.ever_nested = before.ever_nested
            self._guess = primary.guess()
            self._rename_in_texts(self._relabel(primary.labels))
            if self._guess and (self.table_layout is None or not self._roles_filled()):
                self._publish(_lost="")
                self._start_anew(self._guess)

    def _refresh(self) -> None:
        self._stop_job()
        before, self._draft, self._plan = self._draft, Draft(), None
        primary = self._drafter.primary
        self._publish(
            problems={},
            _ready=False,
            _asks_day_first=self.day_first is not None,
            _subtitle=f"{len(primary.frame):,} rows × {primary.frame.shape[1]:,} columns",
            _columns=list(self._labels.by_name.values()),
        )
        self._show_code("")
        self._pick_secondary()
        if self.table_layout is None or self._unfilled():
            prompt = NOTHING_FOUND
            if self.table_layout is not None:
                prompt = f"Choose a column for: {', '.join(self._unfilled()).lower()}."
            self._publish(_prompt=prompt, _form=None, _preview=None, _choices=None, _reading=None)
        else:
            with quiet():
                self._show(self._drafter.draft(self._wishes()), before)
        self._publish(_ready=self._plan is not None, _stale=not self._is_fitted)

    def _table_choices(self) -> list[str]:
        own = self._origins["table"]
        tables = frames_in(self._notebook)
        others = [k for k, table in tables.items() if table is not own.value and k != own.name]
        kept = [origin.name for origin in (self._given, self._origins.get("secondary")) if origin]
        return list(dict.fromkeys([*others, *kept]))

    def _pick_secondary(self) -> None:
        name = self.secondary_name
        if self._secondary is not None and self._secondary.name == name:
            return
        self._secondary, self._origins = None, {"table": self._origins["table"]}
        if self._given is not None and self._given.name == name:
            self._secondary = UserTable(self._given, secondary=True)
        elif name in (tables := frames_in(self._notebook)):
            self._secondary = UserTable(Origin(tables[name], name), secondary=True)
        elif name is not None:
            raise ValueError(f"The notebook has no table named {name}.")
        if self._secondary is not None:
            self._origins["secondary"] = self._secondary.origin

    def _wishes(self) -> Wishes:
        return Wishes(
            self._roles(),
            dict(self.meanings),
            self.features and list(self.features),
            self._secondary,
            self.link and dict(self.link),
            self.drop_incomplete,
            self.one_row_per_game,
            self._split_column() if self.drop_incomplete else None,
        )

    def _show(self, draft: Draft, before: Draft) -> None:
        self._draft, roles = draft, self._roles()
        self._publish(
            _prompt="",
            _reading=form.reading(roles, self._guess),
            _form=form.controls(draft, roles, self._drafter.primary, self._secondary),
            problems=dict(draft.problems),
        )
        self._offer_to_leave_out(draft.droppable)
        if draft.task is None or draft.steps is None:
            self._publish(_preview=None)
            return
        task = draft.task.value
        if draft is not before:
            self._publish(_preview={**preview(task), "notes": draft.steps.notes})
        self._plan = self._choose_models(task, draft.steps.frame, draft.code_names)
        imports = {import_line(type(task))}
        if draft.task.source.startswith(without_bad_rows.__name__):
            imports.add(import_line(without_bad_rows))
        fits = self._plan.code(imports) if self._plan else []
        script = codegen.script(imports, *draft.lines, f"task = {draft.task.source}", *fits)
        self._making = codegen.joined(*(one.setup for one in self._origins.values()), script)
        self._show_code(codegen.joined(script, self._plan.last_line if self._plan else ""))

    def _choose_models(self, task: PrefTask, table: Traced, names: dict[Any, str]) -> Plan | None:
        suitable = [key for key, entry in CATALOGUE.items() if entry.suits(task)]
        chosen = [key for key in self.model_names or [] if key in suitable]
        chosen = chosen or suitable[: self.model_names != []]
        listed, drafter = self._nest_members(names), self._drafter
        options = self._model_options(task, listed)
        drafter.ever_nested |= {str(one) for nest in options.nests.values() for one in nest}
        strays = sorted(set().union(*listed.values()) - drafter.ever_nested)
        blockers = self._blockers(chosen, options, strays, drafter.ever_offered)
        self._publish(
            problems=self.problems | blockers,
            _choices=form.model_choices(task, suitable, chosen, options),
        )
        try:
            plan = self._planned(chosen, options, task, table)
        except TaskError as error:
            self._show_split_problem(error)
            return None
        return None if blockers else plan

    def _show_split_problem(self, error: TaskError) -> None:
        control = "split" if self.split == "random" else "split_column"
        if error.role == "day_first":
            control = "day_first"
            self._publish(_asks_day_first=True)
        self._publish(problems={**self.problems, control: error.plain}, _progress=None)
        if error.bad_rows is not None:
            self._offer_to_leave_out(control)

    def _offer_to_leave_out(self, control: str | None) -> None:
        """Once it is on, the switch stays where it was turned on."""
        if self.drop_incomplete:
            self._publish(_leave_out_at=self._leave_out_at or "roles")
        else:
            self._publish(_leave_out_at=control and form.section_of(control))

    @action
    def _fit(self) -> None:
        self._take_up([role for role in self._origins if self._follows(role)])
        self._start_fit()

    def _follows(self, role: str) -> bool:
        """Whether Fit takes up a table's changes unasked.

        A name that was rebound may now mean something else, as in a loop. But the secondary table
        is chosen by its name, unless that was a passing one.
        """
        origin = self._origins[role]
        if all(change.what != REPLACED for change in origin.changes()):
            return True
        return role == "secondary" and (origin is not self._given or origin.outlasted_its_cell)

    def _start_fit(self) -> None:
        plan, recipe, making = self._plan, self._recipe, self._making
        if plan is None:
            raise ValueError(self._obstacle())

        def finish(result: tuple[dict[str, Any], PrefTask]) -> None:
            models, test = result
            (title, first), *others = models.items()
            viewer = RankingViewer(
                Origin(models, "models", making) if others else Origin(first, "model", making),
                None if plan.split is None else Origin(test, "test_task", making),
                title=title,
                like=self.viewer,
            )
            self._close_viewer()
            self.viewer = viewer
            self.viewer.observe(self._on_part_changed, "_saved")
            self._fitted = recipe, models
            self._publish(_viewer=f"anywidget:{self.viewer.model_id}", _stale=False)

        def fail(error: Exception) -> None:
            if isinstance(error, TaskError) and error.role in ("split", "day_first"):
                self._show_split_problem(error)
            else:
                self._show_error(error)

        self._start_fitting(plan.run, finish, fail)

    def _obstacle(self) -> str:
        return self.error or " ".join(self.problems.values()) or self._prompt

    def _close_viewer(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
        self.viewer = None

    def _summary(self) -> Summary:
        reading = str(self._roles()) if self._preview else ""
        obstacle = " ".join(self.problems.values()) or self._prompt
        return Summary(
            self._subtitle, reading, self._preview, self._form, obstacle, self.viewer, self._stale
        )

    def _snapshot(self) -> Snapshot:
        return self._summary().snapshot()

    def _report(self) -> Report:
        return self._summary().report(self._as_shown())

    def save(self, path: str | PathLike[str]) -> Path:
        """Write a report of the data and the fit, fitting first if the controls have changed.

        It is one HTML file that opens offline, and holds no row of the table. Returns its path.
        """
        _ = self.models
        return super().save(path)

    def _finish_work(self) -> None:
        super()._finish_work()
        if self.viewer is not None:
            self.viewer._finish_work()

    def __repr__(self) -> str:
        return "TaskBuilder (closed)" if self._drafter is None else self._summary().text()

    def close(self) -> None:
        """Stop the work, remove the views, and let go of the tables, the task and the models."""
        super().close()
        self._close_viewer()
        self._drafter = self._secondary = self._plan = None
        self._draft, self._fitted, self._given = Draft(), (None, {}), None
