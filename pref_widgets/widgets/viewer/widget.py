"""The ranking viewer."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import traitlets

from pref_widgets import codegen
from pref_widgets._names import did_you_mean, in_prose
from pref_widgets._problems import quiet
from pref_widgets.charts.ranking import SCALES
from pref_widgets.charts.spec import Chart, Spec, to_altair
from pref_widgets.codegen import Code, estimator_source
from pref_widgets.evaluation.abilities import has_strengths
from pref_widgets.task import PrefTask
from pref_widgets.widgets.core import action, output, to_csv
from pref_widgets.widgets.fitting import fit_copies
from pref_widgets.widgets.following import FollowingWidget, Origin
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.snapshot import Html, Report, Snapshot, notice
from pref_widgets.widgets.traits import BadValue, Mapped, Name, Names
from pref_widgets.widgets.viewer.carried import carried_settings
from pref_widgets.widgets.viewer.pages import PAGES, SORTS, Listing, Page, Settings, Sources
from pref_widgets.widgets.viewer.subject import Subject
from pref_widgets.widgets.viewer.summary import Shown

CANCELLED = "The work on this view was cancelled."
REPORTED_ROWS = 100


class RankingViewer(FollowingWidget):
    """A fitted model, or a dictionary of them: who is ahead, how surely, and how well it predicts.

    `task` is what the models are judged on, by default the data that they were fitted to.
    `view`, `model_name`, `scale`, `selected`, `search`, `sort`, `top`, `offer` and
    `feature_values` are traits: setting one updates the view.
    `name` and `task_name` are how `.code` refers to the two, by default the caller's variables.
    With `name=None` it includes the fit, which Refresh then repeats on a changed task.
    `title` names a lone model, and `like` is another viewer whose settings this one starts with.
    """

    _kind = traitlets.Unicode("ranking-viewer").tag(sync=True)
    view = traitlets.Enum(list(PAGES), "leaderboard").tag(sync=True, input=True)
    model_name = traitlets.Unicode().tag(sync=True, input=True)
    scale = traitlets.Enum(list(SCALES), "strength").tag(sync=True, input=True)
    selected = Name().tag(input=True)
    offer = Names().tag(input=True)
    feature_values = Mapped().tag(input=True)

    # The browser applies these itself.
    search = traitlets.Unicode().tag(sync=True)
    sort = traitlets.Enum(list(SORTS), "rank").tag(sync=True)
    top = traitlets.Int(20, min=1).tag(sync=True)

    _subtitle = output("")
    _model_names = output([])
    _entities = output([])
    _views = output([])
    _notes = output([])
    _page = output()
    _record = output()
    _cancelled = output(False)

    _refitting = False

    def __init__(
        self,
        model_or_dict_of_models: Any,
        task: PrefTask | Origin | None = None,
        *,
        name: str | None = "",
        task_name: str | None = None,
        title: str | None = None,
        like: "RankingViewer | None" = None,
        **options: Any,
    ) -> None:
        given = model_or_dict_of_models
        usual = "models" if isinstance(given, Mapping) else "model"
        self._includes_fit, self._title = name is None, title
        self._origins = {
            "models": Origin.of_argument(given, name, usual, 0, "model_or_dict_of_models")
        }
        if task is not None:
            self._origins["task"] = Origin.of_argument(task, task_name, "task", 1, "task")
        self._task_name = task_name or "task"
        self._take_subject()
        super().__init__(**{**(carried_settings(like, self._subject) if like else {}), **options})

    def _subject_of(self, origins: dict[str, Origin]) -> Subject:
        models, task = origins["models"].held, origins.get("task")
        if self._title and not isinstance(models, Mapping):
            models = {self._title: models}
        return Subject(models, task.held if task else None)

    def _take_subject(self) -> None:
        self._subject: Any = self._subject_of(self._origins)
        self._labels = self._subject.entities
        self._several = isinstance(self._origins["models"].held, Mapping)
        # The page that the controls ask for, and that page once its work is done.
        self._wanted: Page | None = None
        self._shown: Shown | None = None

    def _adopt(self) -> None:
        chosen = [] if self.selected is None else [self.selected]
        self._take_subject()
        settings = carried_settings(self, self._subject)
        for name, value in {"model_name": self._first_with_strengths(), **settings}.items():
            setattr(self, name, value)
        self._note_lost([entity for entity in chosen if entity != self.selected])

    def refresh(self) -> None:
        """Show the task or models as they are now, with the same settings. Waits for any fit."""
        super().refresh()
        self._wait(until=lambda: not self._refitting)

    @action
    def _renew(self) -> None:
        super().refresh()

    def _switch_to(self, renewed: dict[str, Origin]) -> None:
        if self._includes_fit and renewed.get("task") is not self._origins.get("task"):
            self._refit(renewed)
        else:
            self._abandon_refit()
            super()._switch_to(renewed)

    def _refit(self, renewed: dict[str, Origin]) -> None:
        """The old fit stays on view, as stale, until the new one is whole."""
        subject, given, task = self._subject_of(renewed), renewed["models"], renewed["task"].held
        switch_to = super()._switch_to

        def finish(fits: dict[str, Any]) -> None:
            by_key = {subject.keys[label]: fit for label, fit in fits.items()}
            models = by_key if isinstance(given.held, Mapping) else fits.popitem()[1]
            switch_to({**renewed, "models": Origin(models, given.name)})

        def fail(error: Exception) -> None:
            self._refresh()
            self._show_error(error)

        self._refitting = True
        self._start_fitting(lambda job: fit_copies(subject.models, task, job), finish, fail)

    def _abandon_refit(self) -> None:
        if self._refitting:
            self._refitting = False
            self._resume()

    @traitlets.default("model_name")
    def _first_with_strengths(self) -> str:
        models = self._subject.models
        return min(models, key=lambda label: not has_strengths(models[label]))

    @traitlets.validate("model_name")
    def _known_model(self, proposal: Any) -> str:
        name, known = proposal["value"], self._subject.models
        if name not in known:
            raise BadValue(f"There is no model {name!r}.{did_you_mean(name, known)}")
        return name

    @property
    def model(self) -> Any:
        """The model on view."""
        self._wait(until=lambda: not self._refitting)
        given = self._origins["models"].value
        if not self._origins["models"].changes():
            return given[self._subject.keys[self.model_name]] if self._several else given
        return self._subject.models[self.model_name]

    @property
    def leaderboard(self) -> pd.DataFrame | None:
        """Every entity, on the chosen scale. None for a model with no strengths."""
        if not has_strengths(self.model):
            return None
        self._wait()
        with quiet():
            return self._subject.leaderboard(self.model_name, self.scale).copy()

    @property
    def chart(self) -> Chart:
        """The current view's chart, as a plain Altair chart."""
        return to_altair(self._chart_spec())

    @action
    def _chart_spec(self) -> Spec:
        return self._finished_page().chart(self._listing())

    @action
    def _csv(self) -> str:
        return to_csv(self._finished_page().download(self._listing()))

    def _finished_page(self) -> Page:
        self._wait()
        if self._shown is None:
            raise ValueError(self.error or CANCELLED)
        return self._shown.page

    def _settings(self) -> Settings:
        return Settings(self.model_name, self.scale, self.selected, self.offer, self.feature_values)

    def _listing(self) -> Listing:
        return Listing(self.search, self.sort, self.top)

    def _pages(self) -> dict[str, type[Page]]:
        model = self._subject.models[self.model_name]
        return {view: kind for view, kind in PAGES.items() if kind.suits(model)}

    def _refresh(self) -> None:
        self._refitting &= self._working
        if self._refitting:  # Its end takes up the settings.
            return
        self._stop_job()
        subject, at, pages = self._subject, self._settings(), self._pages()
        view = self.view if self.view in pages else next(iter(pages))
        before, self._shown, self._wanted = self._shown, None, pages[view](subject, at)
        # Selecting one of 10,000 rows sends its record, and not the leaderboard again.
        if before and type(before.page) is pages[view] and before.page.serves(at):
            self._wanted = before.page
        page, trained = self._wanted, subject.trained(at.model)
        decisions = trained.decision_weights.sum()
        self._publish(
            _subtitle=f"{len(trained.entities):,} entities · {decisions:,.0f} decisions",
            _model_names=list(subject.models),
            _views=[[name, kind.title] for name, kind in pages.items()],
            _cancelled=False,
        )
        if view == "what_if":
            self._publish(_entities=list(self._labels.by_name.values()))

        def work(_job: Job) -> Shown:
            with quiet():
                return Shown.computed(page, at)

        def finish(shown: Shown) -> None:
            self._shown = shown
            content = {"view": view, **shown.content}
            self._publish(_page=content, _notes=shown.notes, _record=shown.record)

        self._show_page_code()
        job = self._start_job(work, finish)
        if not job.ends_quickly():
            self._publish(_progress={"label": "Computing", "fraction": None})

    @traitlets.observe("search", "sort")
    def _show_page_code(self, _change: object = None) -> None:
        if self._wanted is not None:
            self._show_code(self._script_for([self._wanted], self._listing()))

    def _script_for(self, pages: list[Page], listing: Listing) -> str:
        subject, given = self._subject, self._origins.get("task")
        source, task = self._origins["models"].source, given.source if given else None
        fit = ""
        if self._includes_fit:
            imports: set[str] = set()
            data = task or codegen.theirs(self._task_name)
            fits = {
                subject.keys[label]: Code(f"{estimator_source(model, imports)}.fit_task({data})")
                for label, model in subject.models.items()
            }
            source = Code("models" if self._several else "model")
            made = codegen.literal(fits) if self._several else fits.popitem()[1]
            fit = codegen.script(imports, f"{source} = {made}")
        key = subject.keys[self.model_name]
        if self._several:
            sources = Sources(Code(f"{source}[{codegen.literal(key)}]"), source, task)
        else:
            sources = Sources(source, Code(codegen.literal({key: source})), task)
        with quiet():
            scripts = [page.code(sources, listing) for page in pages]
        if len(pages) > 1:
            scripts = [f"# {p.title}\n{one}" for p, one in zip(pages, scripts, strict=True)]
        return codegen.joined(fit, *scripts)

    @action
    def _cancel(self) -> None:
        with self._batch():
            if self._refitting:
                self._abandon_refit()
            elif self._working:
                # The page on screen is of other settings.
                self._publish(_cancelled=True, _page=None, _record=None, _notes=[])
            super()._cancel()

    @action
    def _resume(self) -> None:
        with self._batch():
            self._inputs_changed = True

    def _snapshot(self) -> Snapshot:
        shown, page = self._shown, self._wanted
        if shown is not None:
            parts = [*shown.notices(), *shown.parts(self._listing())]
        else:
            unfinished = CANCELLED if self._cancelled else "This view was still being computed."
            parts = [] if self.error else [notice(unfinished)]
        title = self._heading(page.shows_all_models) + f": {page.title}" if page else ""
        return Snapshot(title, self._subtitle, parts)

    def _heading(self, of_all_models: bool) -> str:
        return in_prose(list(self._subject.models) if of_all_models else [self.model_name])

    def _report(self) -> Report:
        at, listing = self._settings(), self._listing()._replace(top=max(self.top, REPORTED_ROWS))
        pages = [kind(self._subject, at) for kind in self._pages().values()]
        views: list[Snapshot] = []
        notices: list[Html] = []
        for page in pages:
            with quiet():
                shown = Shown.computed(page, at)
            several = len(self._subject.models) > 1
            of = self._heading(page.shows_all_models) if several else ""
            views.append(Snapshot(page.title, of, shown.parts(listing)))
            notices += shown.notices()
            if shown.record:
                at = at._replace(selected=None)  # Once is enough.
        return Report(
            Snapshot(
                f"Rankings by {self._heading(True)}", self._subtitle, list(dict.fromkeys(notices))
            ),
            views,
            [page.method for page in pages],
            self._as_shown(self._script_for(pages, listing)).replace("\n# ", "\n\n# "),
        )

    def __repr__(self) -> str:
        if self._subject is None:
            return "RankingViewer (closed)"
        lines = self._shown.lines(self._listing()) if self._shown else [self.error]
        return "\n".join(filter(None, [f"{self.model_name}: {self._subtitle}", *lines]))

    def close(self) -> None:
        """Stop the work, remove the view, and let go of the models and the task."""
        super().close()
        self._subject = self._shown = self._wanted = None
