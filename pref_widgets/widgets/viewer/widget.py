"""The ranking viewer."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import traitlets

from pref_widgets._names import did_you_mean
from pref_widgets._problems import quiet
from pref_widgets.charts import ranking_intervals
from pref_widgets.charts.ranking_intervals import SCALES
from pref_widgets.charts.spec import Chart, Spec, to_altair
from pref_widgets.evaluation.abilities import has_strengths
from pref_widgets.task import PrefTask
from pref_widgets.widgets import codegen, export, still
from pref_widgets.widgets.base import action, output
from pref_widgets.widgets.estimator_code import estimator_source
from pref_widgets.widgets.following import FollowingWidget
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.mapping_trait import Mapped
from pref_widgets.widgets.name_traits import BadValue, Name, Names
from pref_widgets.widgets.origin import Origin
from pref_widgets.widgets.viewer import summary
from pref_widgets.widgets.viewer.carried import carried_settings
from pref_widgets.widgets.viewer.pages import PAGES, Page, Settings, notes, record_card
from pref_widgets.widgets.viewer.subject import VIEWS, Subject

SORTS = {"rank": True, "entity": True, "comparisons": False}  # Whether each ascends.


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
    view = traitlets.Enum(list(VIEWS), "leaderboard").tag(sync=True, input=True)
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

    def _take_subject(self) -> None:
        models, task = self._origins["models"].held, self._origins.get("task")
        several = isinstance(models, Mapping)
        titled = {self._title: models} if self._title and not several else models
        self._subject: Any = Subject(titled, task.held if task else None)
        self._labels, self._several = self._subject.entities, several
        self._current: Page | None = None
        self._shown: tuple[Any, ...] = ()

    def _adopt(self) -> None:
        task = self._origins.get("task")
        if self._includes_fit and task and task.held is not self._subject.task:
            self._origins["models"] = self._refitted(task.held)
        chosen = [] if self.selected is None else [self.selected]
        self._take_subject()
        settings = carried_settings(self, self._subject)
        for name, value in {"model_name": self._first_with_strengths(), **settings}.items():
            setattr(self, name, value)
        self._note_lost([entity for entity in chosen if entity != self.selected])

    def _refitted(self, task: PrefTask) -> Origin:
        from sklearn.base import clone

        origin = self._origins["models"]
        with quiet():
            fits = {
                self._subject.keys[label]: clone(model).fit_task(task, progress=False)
                for label, model in self._subject.models.items()
            }
        return Origin(fits if self._several else fits.popitem()[1], origin.name)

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
        page = self._finished_page()
        if self._page["view"] != "leaderboard":
            return page.draw()
        table, wanted = page.table, self.search.strip().lower()
        table = table[[wanted in str(entity).lower() for entity in table["entity"]]]
        table = table.sort_values(
            self.sort,
            ascending=SORTS[self.sort],
            kind="stable",
            key=lambda column: column.map(str).str.lower() if self.sort == "entity" else column,
        )
        return ranking_intervals.leaderboard(table, scale=self.scale, top=self.top)

    def _finished_page(self) -> Page:
        self._wait()
        if self._current is None:
            raise ValueError(self.error or "The work on this view was cancelled.")
        return self._current

    def _refresh(self) -> None:
        subject, label = self._subject, self.model_name
        views, trained = subject.views(label), subject.trained(label)
        view = self.view if self.view in views else views[0]
        at = Settings(view, label, self.scale, self.selected, self.offer, self.feature_values)
        decisions = trained.decision_weights.sum()
        self._show_code(self._code())
        self._publish(
            _subtitle=f"{len(trained.entities):,} entities · {decisions:,.0f} decisions",
            _model_names=list(subject.models),
            _views=[[name, VIEWS[name]] for name in views],
        )
        if view == "what_if":
            self._publish(_entities=list(self._labels.by_name.values()))
        # Selecting one of 10,000 rows sends its record, and not the leaderboard again.
        wanted = (view, label, self.scale)
        kept = self._current if view == "leaderboard" and wanted == self._shown else None

        def work(_job: Job) -> tuple[Page, dict[str, Any]]:
            with quiet():
                beside = {"_record": record_card(subject, at), "_notes": notes(subject, at)}
                return kept or PAGES[view](subject, at), beside

        def finish(result: tuple[Page, dict[str, Any]]) -> None:
            (self._current, beside), self._shown = result, wanted
            self._publish(**beside, _page={"view": view, **result[0].content})

        self._current = kept
        job = self._start_job(work, finish)
        if not job.ends_quickly():
            self._publish(_progress={"label": "Computing", "fraction": None})

    def _code(self) -> str:
        imports: set[str] = set()
        lines: list[str] = []
        model: str = self._origins["models"].source
        given = self._origins.get("task")
        task = given.source if given else codegen.theirs(self._task_name)
        if self._includes_fit:
            source = estimator_source(self.model, imports)
            lines, model = [f"model = {source}.fit_task({task})"], "model"
        elif self._several:
            model += f"[{codegen.literal(self._subject.keys[self.model_name])}]"
        if has_strengths(self.model):
            options = {} if self.scale == "strength" else {"scale": self.scale}
            lines.append(codegen.call(f"{model}.leaderboard", **options))
        else:
            judged = task if given else f"{model}.task_"
            imports.add("from pref_widgets import evaluation")
            lines.append(f'evaluation.compare({{"model": {model}}}, {judged})')
        return codegen.script(imports, *lines)

    @action
    def _csv(self) -> str:
        return export.to_csv(self._finished_page().table)

    def _ready_leaderboard(self) -> pd.DataFrame | None:
        return None if self._working or self._current is None else self.leaderboard

    def _still_parts(self) -> list[object]:
        """Also shown by the builder."""
        if not has_strengths(self.model):
            return ["This model has no strengths, so it has no leaderboard."]
        if (table := self._ready_leaderboard()) is None:
            return ["The leaderboard is not ready."]
        return [*(text for _, text in self._notes), *summary.as_html(table, self.scale)]

    def _still(self) -> str:
        return still.page(self.model_name, self._subtitle, self.error, *self._still_parts())

    def __repr__(self) -> str:
        if self._subject is None:
            return "RankingViewer (closed)"
        table, remarks = self._ready_leaderboard(), [text for _, text in self._notes]
        rows = [] if table is None else [summary.as_text(table, self.scale)]
        return "\n".join([f"{self.model_name}: {self._subtitle}", *remarks, *rows])

    def close(self) -> None:
        """Stop the work, remove the view, and let go of the models and the task."""
        super().close()
        self._subject = self._current = None
