"""The task builder."""

from collections.abc import Sequence
from typing import Any

import traitlets

from pref_widgets._frames import is_frame
from pref_widgets._problems import quiet
from pref_widgets.evaluation.screening import screened_check
from pref_widgets.task import PrefTask, TaskError
from pref_widgets.task.guess import LAYOUTS, guess
from pref_widgets.widgets import codegen, still
from pref_widgets.widgets.base import PrefWidget, action, output
from pref_widgets.widgets.builder import form
from pref_widgets.widgets.builder.catalogue import CATALOGUE
from pref_widgets.widgets.builder.drafts import Draft, Drafter, UserTable, Wishes
from pref_widgets.widgets.builder.inputs import BuilderInputs, as_traits
from pref_widgets.widgets.builder.plan import Plan, merged_imports
from pref_widgets.widgets.builder.preview import preview
from pref_widgets.widgets.estimator_code import import_line
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.namespace import caller_scopes, frames_in, variable_name
from pref_widgets.widgets.viewer import RankingViewer

NOTHING_FOUND = (
    "No preferences were recognised in this table. If it records games, choices or rankings, "
    "pick its layout and say which column is which."
)


class TaskBuilder(PrefWidget, BuilderInputs):
    """From a table of games, choices or rankings to a task, a fitted model and their code.

    It opens on its own reading of `df`. Every control is a trait, and may be given as a keyword.
    `name` is how `.code` refers to the table, by default the caller's variable.
    """

    _kind = traitlets.Unicode("task-builder").tag(sync=True)
    code = output("")
    problems = output({})
    _subtitle = output("")
    _reading = output("")
    _layouts = output(form.LAYOUT_FORMS)
    _columns = output([])
    _other_tables = output([])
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
        for table in (df, *[secondary_table] * (secondary_table is not None)):
            if not is_frame(table):
                raise TypeError(f"TaskBuilder takes DataFrames, not a {type(table).__name__}.")
        primary = UserTable(df, name or variable_name(df, "df"))
        self._drafter: Any = Drafter(primary)
        self._labels = primary.labels
        self._namespace = caller_scopes()[-1]
        self._given: dict[str, Any] = {}
        if secondary_table is not None:
            known_as = variable_name(secondary_table, "secondary_table")
            options.setdefault("secondary_name", known_as)
            self._given = {options["secondary_name"]: secondary_table}
        self._secondary: UserTable | None = None
        self._draft = Draft()
        self._fitted: tuple[str, dict[str, Any]] = ("", {})
        self._guess = guess(primary.sample, options.get("table_layout"))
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
        if self._fitted[0] != self.code:
            self.fit()
        return dict(self._fitted[1])

    @property
    def model(self) -> Any:
        """The first of `models`, or None while there is nothing to fit."""
        return next(iter(self.models.values()), None)

    def fit(self) -> RankingViewer:
        """Press Fit, wait, and return the viewer that appears under the builder."""
        self._fit()
        self._wait()
        if self.viewer is None or self._fitted[0] != self.code:
            raise ValueError(self._obstacle() or "The fit was cancelled.")
        return self.viewer

    def _fill_new_layout(self, _change: object) -> None:
        unfilled = self.table_layout and self._unfilled()
        if unfilled and (found := guess(self._drafter.primary.sample, self.table_layout)):
            with self._batch():
                for slot in LAYOUTS[found.layout].slots:
                    setattr(self, slot.role, as_traits(found)[slot.role])

    def _refresh(self) -> None:
        self._stop_job()
        before, self._draft, self._plan = self._draft, Draft(), None
        primary = self._drafter.primary
        self._publish(
            code="",
            problems={},
            _ready=False,
            _subtitle=f"{len(primary.frame):,} rows × {primary.frame.shape[1]:,} columns",
            _reading=str(self._guess or ""),
            _columns=list(self._labels.by_name.values()),
        )
        self._list_tables()
        if self.table_layout is None or self._unfilled():
            prompt = NOTHING_FOUND
            if self.table_layout is not None:
                prompt = f"Choose a column for: {', '.join(self._unfilled()).lower()}."
            self._publish(_prompt=prompt, _form=None, _preview=None, _choices=None)
        else:
            with quiet():
                self._show(self._drafter.draft(self._wishes()), before)
        self._publish(_ready=self._plan is not None, _stale=self._fitted[0] != self.code)

    @action
    def _list_tables(self) -> None:
        """The view asks again when the pointer returns, since later cells may have made more."""
        self._publish(_other_tables=list(self._tables()))

    def _tables(self) -> dict[str, Any]:
        """Those that could be the secondary table."""
        own = self._drafter.primary.original
        return {k: v for k, v in frames_in(self._namespace).items() if v is not own} | self._given

    def _wishes(self) -> Wishes:
        name = self.secondary_name
        if name is None:
            self._secondary = None
        elif self._secondary is None or self._secondary.name != name:
            if name not in (tables := self._tables()):
                raise ValueError(f"The notebook has no table named {name}.")
            self._secondary = UserTable(tables[name], name)
        return Wishes(
            self._roles(),
            dict(self.meanings),
            self.features and list(self.features),
            self._secondary,
            self.link and dict(self.link),
            self.drop_incomplete,
            self.one_row_per_game,
        )

    def _show(self, draft: Draft, before: Draft) -> None:
        self._draft, problems = draft, dict(draft.problems)
        self._publish(
            _prompt="",
            _form=form.controls(draft, self._roles(), self._drafter.primary, self._secondary),
        )
        if draft.task is None or draft.steps is None:
            self._publish(problems=problems, _preview=None)
            return
        task = draft.task.value
        if draft is not before:
            self._publish(_preview={**preview(task), "notes": draft.steps.notes})
        suitable = [key for key, entry in CATALOGUE.items() if entry.suits(task)]
        chosen = [key for key in self.model_names or [] if key in suitable]
        chosen = chosen or suitable[: self.model_names != []]
        options = self._model_options(task)
        blockers = self._blockers(chosen, options, self._drafter.ever_offered)
        imports = {import_line(type(task))}
        lines = [*draft.steps.lines, f"task = {draft.task.source}"]
        if not blockers:
            self._plan = Plan(
                task, self._unfitted(chosen, options, task), self._split(draft.steps.frame)
            )
            lines += self._plan.code(imports)
        self._publish(
            problems=problems | blockers,
            code=codegen.script(merged_imports(imports), *lines),
            _choices=form.model_choices(task, suitable, chosen, options),
        )

    @action
    def _fit(self) -> None:
        plan, code = self._plan, self.code
        if plan is None:
            raise ValueError(self._obstacle())

        def work(job: Job) -> tuple[dict[str, Any], PrefTask]:
            with quiet():
                return plan.run(lambda label, part: job.report({"label": label, "fraction": part}))

        def finish(result: tuple[dict[str, Any], PrefTask]) -> None:
            models, test = result
            self._close_viewer()
            several, held_out = len(models) > 1, plan.split is not None
            self.viewer = RankingViewer(
                models if several else next(iter(models.values())),
                test if held_out else None,
                name="models" if several else "model",
                task_name="test_task",
            )
            self.viewer.observe(lambda _: self._update_still(), "_page")
            self._fitted = code, models
            self._publish(_viewer=f"anywidget:{self.viewer.model_id}", _stale=False)

        def show_progress(reports: list[Any]) -> None:
            self._publish(_progress=reports[-1])

        def fail(error: Exception) -> None:
            if isinstance(error, TaskError) and error.role in ("split", "split_column"):
                self._publish(problems={**self.problems, error.role: str(error)}, _progress=None)
            else:
                self._show_error(error)

        with self._batch():
            self._publish(error="")
            job = self._start_job(work, finish, show_progress, on_error=fail)
            if not job.ends_quickly() and self._progress is None:
                self._publish(_progress={"label": "Fitting", "fraction": None})

    def _obstacle(self) -> str:
        return self.error or " ".join(self.problems.values()) or self._prompt

    def _close_viewer(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
        self.viewer = None

    def _in_words(self) -> list[str]:
        if self._preview is None:
            return [self._obstacle()]
        counts = ", ".join(f"{number} {label}" for label, number in self._preview["counts"])
        examples = "; ".join(map("".join, self._preview["sentences"][:3]))
        return [str(self._roles()), f"{counts}. {examples}…", *self._preview["notes"]]

    def _still(self) -> str:
        rest: Sequence[object]
        if self.viewer is None or self._stale:
            rest = screened_check(self.task).messages if self.task else []
        else:
            title = still.page(self.viewer.model_name, self.viewer._subtitle)
            rest = [title, *self.viewer._still_parts()]
        return still.page("Task builder", self._subtitle, *self._in_words(), *rest)

    def __repr__(self) -> str:
        fitted = "" if self.viewer is None or self._stale else repr(self.viewer)
        return "\n".join(
            filter(None, [f"TaskBuilder: {self._subtitle}", *self._in_words(), fitted])
        )

    def close(self) -> None:
        """Stop the work, remove the views, and let go of the tables, the task and the models."""
        super().close()
        self._close_viewer()
        self._drafter = self._secondary = self._plan = None
        self._draft, self._fitted, self._given = Draft(), ("", {}), {}
