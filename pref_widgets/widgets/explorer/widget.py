"""The PPS explorer."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd
import traitlets

from pref_widgets import charts, pps
from pref_widgets._frames import column_names, is_explorable, is_matrix, is_vector
from pref_widgets.charts import pps as pps_charts
from pref_widgets.charts.pps import MEASURES, marked, score_cells
from pref_widgets.charts.spec import Chart
from pref_widgets.widgets.core import action, output, pack, to_csv
from pref_widgets.widgets.explorer import second_table, summary, together
from pref_widgets.widgets.explorer.later import LaterWork
from pref_widgets.widgets.explorer.limits import WIDEST_OPENING_MATRIX, count, obstacle
from pref_widgets.widgets.explorer.method import method
from pref_widgets.widgets.explorer.pair import pair_detail
from pref_widgets.widgets.explorer.scoring import Scope, Scoring, no_scores
from pref_widgets.widgets.explorer.together import Together
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import Origin
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.snapshot import Html, Report, Snapshot, heading, notice
from pref_widgets.widgets.traits import Labels


@cache
def _specs(measure: str) -> dict[str, Any]:
    templates = (pps_charts.heatmap, pps_charts.overview, pps_charts.bars)
    return {draw.__name__: draw({"name": "cells"}, measure) for draw in templates}


class PPSExplorer(LaterWork):
    """Which columns of `df` predict which: a heatmap, or ranked bars for one `target`.

    Each parameter from `target` on, except `name`, is a trait: set it later and the view follows.

    Parameters
    ----------
    df : DataFrame or ndarray
        A pandas, Polars, Arrow or Dask frame, or a 2-D array. It is never changed.
    target : column name, Series or array, optional
        What to predict. Without one, the view is the matrix of every pair.
    name : str, optional
        How `code` refers to the table. The default is the caller's variable.
    columns : list of column names, optional
        The columns to score. The default is all of them.
    selected : (feature, target), optional
        The pair whose plot is open.
    pinned, dropped : list of column names, optional
        Features that the Keep list must start with, and that it may not use.
    interaction : (feature, feature), optional
        The two whose two-way plot is open.
    measure : {"ppscore", "pearson", "spearman", "difference"}, default="ppscore"
        What the chart shows. With `compare_with`, the default is "difference".
    compare_with : DataFrame or (DataFrame, target), optional
        The second table of a difference, with its target if that is a Series or an array.
    compare_name : str, optional
        That table's variable. Alone, it picks the table from the notebook.
    order : {"table", "strength", "cluster"}, default="table"
        The order of the matrix's columns.
    threshold : float, default=0
        Hides weaker scores.
    search : str, default=""
        Keeps the matrix's targets, or the bars, whose names hold this text.
    split : {"shuffled", "time"}, default="shuffled"
        "time" tests each fold on rows that come after its training rows.
    **options
        `sample`, `cross_validation`, `random_seed`, `invalid_score`, `catch_errors`, `learner`,
        `metric`, `missing`, `types`, `groups` and `n_jobs`, as for `pps.matrix`.

    Attributes
    ----------
    scores : DataFrame
        The scores on view.
    chart : altair.Chart
        The heatmap or the bars.
    findings : list of pps.Finding
        What the scores may hide or invent.
    features : list
        The target view's kept columns, in order of entry.
    selection, interactions : DataFrame
        Its Keep and Interactions lists, as from `pps.select` and `pps.interactions`.
    drift : DataFrame
        What `pps.drift` gives for the two tables of a difference.
    code : str
        A script that gives these without the widget, and the pipeline step that keeps `features`.
    error : str
        Why a value that was set later could not be used, or "".
    stale : bool
        Whether the table has changed since the view was made. `refresh` takes that up.

    Examples
    --------
    >>> explorer = PPSExplorer(customers, "churn")
    >>> explorer.selected = ("tenure", "churn")
    >>> explorer.scores.head()
    """

    _kind = traitlets.Unicode("pps-explorer").tag(sync=True)
    _subtitle = output("")
    _column_info = output({})
    _measures = output([item for item in MEASURES.items() if item[0] != "difference"])
    _specs = output({})
    _cells = output({})
    _pair = output()
    _bars_shown = traitlets.Int(20, min=1).tag(sync=True)

    _scoring: Scoring | None = None
    _failure: Exception | None = None
    _table: Any
    _last_scene: summary.Scene | None = None

    def __init__(
        self, df: Any, target: Any = None, *, name: str | None = None, **options: Any
    ) -> None:
        if not is_explorable(df) and not is_matrix(df):
            raise TypeError(
                f"PPSExplorer takes a DataFrame or a 2-D array, not a {type(df).__name__}."
            )
        self._origins = {"table": Origin.of_argument(df, name, "df", 0, "df")}
        if is_vector(target):
            self._origins["target"] = Origin.of_argument(target, None, "y", 1, "target")
        self._table, given = self._opened()
        if given:
            (target,) = given
            if self._table is self._origins["table"].held:  # It is one of the table's own columns.
                del self._origins["target"]
        self._labels = Labels(column_names(self._table))
        self._second = second_table.SecondTable()
        self._pairs = Scope((), None)
        self._scores = self._on_screen = no_scores()
        self._y = target if given else None
        self._detailed: tuple[Any, ...] = ()
        columns = options.get("columns")
        chosen = list(self._labels.by_name if columns is None else columns)
        if target is None and len(chosen) > WIDEST_OPENING_MATRIX:
            target = chosen[-1]
        if options.get("compare_with") is not None:
            options.setdefault("measure", "difference")
        super().__init__(target=target, **options)

    @property
    def scores(self) -> pd.DataFrame:
        """What `pps.matrix`, or `pps.predictors`, gives for the view. Waits for work under way.

        Another `measure` adds its own column. After Cancel, it holds the pairs that were scored.
        """
        self._wait(until=lambda: self._is_scored or self._progress is None)
        if self._failure is not None:
            raise ValueError(str(self._failure)) from self._failure
        return self._scores.copy()

    @property
    def chart(self) -> Chart:
        """The heatmap or the bars as a plain Altair chart. Waits for the findings, to mark it."""
        view: dict[str, Any] = {
            "threshold": self.threshold,
            "measure": self.measure,
            "search": self.search,
            "findings": self.findings,
        }
        if self.target is None:
            return charts.pps_heatmap(self.scores, order=self.order, **view)
        self._wait(until=lambda: self.measure != "difference" or self._drifted is not None)
        return charts.pps_bars(self.scores, drift=self._drifted, **view)

    def _opened(self) -> tuple[Any, list[Hashable]]:
        """The table to score, with any target that was given as values, and that one's name."""
        given = {"y": self._origins["target"].held} if "target" in self._origins else {}
        return pps.with_columns(self._origins["table"].held, **given)

    def _adopt(self) -> None:
        for role, origin in self._origins.items():
            is_target = role.endswith("target")
            if is_target and not is_vector(origin.held):
                raise TypeError(f"{origin.name} is no longer a Series or an array.")
            if not is_target and not (is_explorable(origin.held) or is_matrix(origin.held)):
                raise TypeError(f"{origin.name} is no longer a table.")
        table, given = self._opened()
        self._y = given[0] if given else self._y
        labels = Labels(column_names(table))
        if table is not self._table:
            self._table, self._scoring = table, None
        self._relabel(labels)
        if self.compare_with is not None and "second" in self._origins:
            self.compare_with = second_table.as_given(self._origins)

    @traitlets.observe("target")
    def _move_pair(self, _change: object) -> None:
        """The open pair follows the target, except while a table is being opened or renewed."""
        if self._scoring is None:
            return
        with self._batch():
            self.interaction = None
            if self.target is not None and self.selected:
                labels = self._labels.by_name
                others = [name for name in self.selected if labels[name] != labels[self.target]]
                self.selected = (others[0], self.target) if others else None

    def _refresh(self) -> None:
        shown, self._view, self._failure = self._view, None, None
        pairs = Scope(self._chosen_columns(), self.target)
        try:
            scoring = self._update_scorings()
            problem = obstacle(scoring.scorer.n_rows, len(self._labels.by_name), pairs)
        except Exception as error:
            self._clear()
            self._failure = error
            raise
        if problem:
            self._clear()
            self._publish(error=problem)
            return
        view = View(scoring, pairs, self.measure, self._second.scoring)
        if shown is not None and view == shown:
            self._view = view = shown
            self._follow_choices(view)
        else:
            self._view = view
            self._score(view)
        if self._detailed != (subject := (scoring, view.measure, view.other, self.selected)):
            self._detailed = subject
            self._publish(_pair=self.selected and self._detail(view, self.selected))

    def _detail(
        self, view: View, pair: tuple[Hashable, Hashable], coarse: bool = False
    ) -> dict[str, Any]:
        roles = {"table": "this table", "second": "the second table"}
        tables = [
            second_table.called(self._origins[role], words)
            for role, words in roles.items()
            if role in self._origins
        ]
        return pair_detail(view, pair, self._labels.by_name, tables, coarse)

    def _clear(self) -> None:
        self._stop_job()
        self._scores = self._on_screen = no_scores()
        self._view = None
        self._forget_later_work()
        self._publish(_layout=None, _cells={})
        self._show_code("")

    def _update_scorings(self) -> Scoring:
        options = self._options()
        if self._scoring is None or not self._scoring.has_options(options):
            self._scoring = Scoring(self._table, options)
            self._describe(self._scoring.scorer)
        before = self._origins
        self._origins = {role: it for role, it in before.items() if role not in second_table.ROLES}
        if self.measure == "difference" or self.compare_with is not None:
            given, name = self.compare_with, self.compare_name
            self._origins |= second_table.origins_of(given, name, self._notebook, before)
        if self.measure == "difference":
            y = self.target if self._y is None else self._y
            self._second.use(
                self._origins, self._scoring, y, target=self.target, groups=self.groups
            )
        else:
            self._second.drop()
        return self._scoring

    def _describe(self, scorer: pps.Scorer) -> None:
        described = {label: scorer.describe(name) for name, label in self._labels.by_name.items()}
        info = [
            (label, column.dtype, column.kind, column.inferred, " ".join(column.choices))
            for label, column in described.items()
        ]
        fields = ["name", "dtype", "kind", "inferred", "choices"]
        self._publish(
            _column_info=pack(pd.DataFrame(info, columns=fields)) if scorer.n_rows > 1 else {},
            _subtitle=f"{count(scorer.n_rows, 'row')} × {count(len(info), 'column')}",
        )

    def _score(self, view: View) -> None:
        labels, n_jobs = self._labels.by_name, self.n_jobs

        def show_progress(_reports: object = None) -> None:
            done, total = view.progress()  # First, so that it counts no pair that is not shown.
            self._show(view, view.scores())
            label = f"Scored {done:,} of {total:,} pairs"
            self._publish(_progress={"label": label, "fraction": done / total})

        def work(job: Job) -> tuple[pd.DataFrame, Together | None]:
            return view.complete(n_jobs, job.report), view.together

        def finish(result: tuple[pd.DataFrame, Together | None]) -> None:
            scores, self._is_scored = result[0], True
            self._show(view, scores)
            self._publish(_orders=view.pairs.orders(scores, *({self.order} - {"table"})))
            self._follow_choices(view)
            self._check(view)

        def fail(error: Exception) -> None:
            self._clear()
            self._failure = error
            self._show_error(error)

        self._pairs = view.pairs
        self._forget_later_work()
        self._publish(
            _layout={
                "target": None if self.target is None else labels[self.target],
                "measure": view.measure,
                "names": [labels[name] for name in view.pairs.names],
                "remark": second_table.lacking(view, labels),
            },
            _specs=_specs(view.measure),
            _orders={},
            _other_tables=self._table_choices(),
        )
        self._write_code(view, None)
        job = self._start_job(work, finish, show_progress, on_error=fail)
        if not job.ends_quickly():
            show_progress()

    def _show(self, view: View, scores: pd.DataFrame) -> None:
        self._scores, self._on_screen = scores, view.on_screen(scores)
        cells = score_cells(self._on_screen, self._labels.by_name, view.measure)
        self._mark(cells)
        self._publish(_cells=pack(cells))

    def _table_choices(self) -> list[str]:
        if self.compare_with is not None and "second" in self._origins:
            return [self._origins["second"].name]
        own = self._origins["table"].name
        return second_table.choices(self._notebook, self._labels.by_name, own)

    @action
    def _cancel(self) -> None:
        """One that arrives just after the scores leaves their checks running."""
        with self._batch():
            if self._found is not None:
                self._publish(_paused=self._has_steps_left())
                super()._cancel()
            elif self._progress is not None or (self._view and not self._working):
                self._publish(_cancelled=True)
                super()._cancel()

    @action
    def _resume(self) -> None:
        with self._batch():
            if self._paused and self._view is not None:
                self._go_on(self._view)
            else:
                self._view, self._inputs_changed = None, True

    @action
    def _fix(self, sentence: str) -> None:
        with self._batch():
            for finding in self._found or []:
                if finding.sentence == sentence and finding.fix:
                    self._apply_fix(finding.fix)

    @action
    def _csv(self) -> str:
        """What is on screen, at once: waiting for more would hold up Cancel and the views."""
        return to_csv(self._on_screen)

    def _scene(self) -> summary.Scene:
        layout = self._layout
        names = [layout["names"][at] for at in self._orders.get(self.order, [])] or layout["names"]
        filters = self.search, self.threshold, self._bars_shown
        scene = summary.Scene(layout["measure"], layout["target"], names, self._drawn, *filters)
        # A scene keeps what it has drawn, and most changes leave it as it is.
        if self._last_scene is None or not scene.is_like(self._last_scene):
            self._last_scene = scene
        return self._last_scene

    def _unfinished(self) -> Html:
        return notice(
            "Not every pair has been scored." if len(self._on_screen) < len(self._pairs) else ""
        )

    def _snapshot(self) -> Snapshot:
        if not self._layout:
            return Snapshot(MEASURES["ppscore"], self._subtitle, [])
        scene = self._scene()
        parts = [
            self._unfinished(),
            notice(self._layout["remark"], "info"),
            *scene.parts,
        ]
        if self.selected and self._pair:
            parts += [heading("Pair"), *summary.pair_parts(self._pair)]
        if self._findings is not None:
            parts += [heading("Findings"), *summary.finding_parts(self._findings)]
        for title, _, of_section in self._later_sections(self._two_way):
            parts += [heading(title), *of_section]
        return Snapshot(scene.title, self._subtitle, parts)

    def _report(self) -> Report:
        if (view := self._view) is None:
            raise ValueError(self.error)
        scene, scorer, findings = self._scene(), view.scoring.scorer, self._findings or []
        views = [scene.section()]
        if self._findings is not None:
            views.append(Snapshot("Findings", "", summary.finding_parts(findings)))
        two_way = self._two_way
        if two_way is None and view.together and self._lists and self._lists["interactions"]:
            x1, x2 = map(self._labels.name, self._lists["interactions"][0]["pair"])
            two_way = view.together.two_way((x1, x2), self._labels.by_name)
        views += self._later_sections(two_way)
        best = [(self._labels.name(x), self._labels.name(y)) for x, y in scene.best_pair()]
        for pair in [self.selected] if self.selected else best:
            detail = self._detail(view, pair, coarse=True)
            title = "Pair" if self.selected else "The strongest pair"
            views.append(Snapshot(title, "", summary.pair_parts(detail)))
        if scene.target is not None and len(scene.names) <= summary.WIDEST_SAVED_MATRIX:
            views.append(self._matrix_scene(view).section())
        name = second_table.called(self._origins["table"], "")
        title = MEASURES["ppscore"] + (name and f" in {name}")
        opening = Snapshot(title, self._subtitle, [self._unfinished()])
        sentences = method(scorer.options, scorer.n_rows, self.measure, self._listed is not None)
        return Report(opening, views, sentences, self._as_shown())

    def _matrix_scene(self, view: View) -> summary.Scene:
        """Of the columns on view and their target."""
        names = tuple(dict.fromkeys([*self._pairs.names, self.target]))
        labels, scores = self._labels.by_name, replace(view, pairs=Scope(names, None)).complete()
        cells = marked(score_cells(scores, labels, self.measure), labels, self.measure)
        return summary.Scene(self.measure, None, [labels[name] for name in names], cells)

    def __repr__(self) -> str:
        if not self._layout:
            return f"PPSExplorer: {self.error}"
        scene = self._scene()
        lists = "" if self._listed is None else together.text(self._lists)
        return f"{scene.title}, {self._subtitle}\n{scene.text()}{lists}"

    def close(self) -> None:
        """Stop the work, remove the view, and let go of the table."""
        super().close()
        self._table = self._view = self._scoring = self.compare_with = None
        self._second.drop()
        self._detailed = ()
