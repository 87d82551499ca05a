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
from pref_widgets.charts.pps import MEASURES, score_cells
from pref_widgets.charts.spec import Chart
from pref_widgets.widgets.core import action, output, pack, to_csv
from pref_widgets.widgets.explorer import second_table, summary
from pref_widgets.widgets.explorer.code import scores_code
from pref_widgets.widgets.explorer.inputs import ExplorerInputs
from pref_widgets.widgets.explorer.limits import WIDEST_OPENING_MATRIX, count, obstacle
from pref_widgets.widgets.explorer.method import method
from pref_widgets.widgets.explorer.pair import pair_detail
from pref_widgets.widgets.explorer.scoring import Scope, Scoring, no_scores
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import FollowingWidget, Origin
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.snapshot import Html, Report, Snapshot, heading, notice
from pref_widgets.widgets.traits import Labels

# Leaves the browser time to paint before the checks compete for the processor.
FINDINGS_DELAY = 0.3


@cache
def _specs(measure: str) -> dict[str, Any]:
    templates = (pps_charts.heatmap, pps_charts.overview, pps_charts.bars)
    return {draw.__name__: draw({"name": "cells"}, measure) for draw in templates}


class PPSExplorer(FollowingWidget, ExplorerInputs):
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
    measure : {"ppscore", "pearson", "spearman", "difference"}, default="ppscore"
        What the chart shows. With `compare_with`, the default is "difference".
    compare_with : DataFrame, optional
        The second table of a difference.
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
    code : str
        A script that gives `scores` without the widget.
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
    _layout = output()
    _specs = output({})
    _cells = output({})
    _orders = output({})
    _pair = output()
    _findings = output()
    _cancelled = output(False)
    _bars_shown = traitlets.Int(20, min=1).tag(sync=True)

    _scoring: Scoring | None = None
    _failure: Exception | None = None
    _view: View | None = None
    _drawn: pd.DataFrame
    _table: Any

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
        self._found: list[pps.Finding] | None = None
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
        self._wait(until=lambda: self._progress is None)
        if self._failure is not None:
            raise ValueError(str(self._failure)) from self._failure
        return self._scores.copy()

    @property
    def chart(self) -> Chart:
        """The heatmap or the bars as a plain Altair chart."""
        view: dict[str, Any] = {
            "threshold": self.threshold,
            "measure": self.measure,
            "search": self.search,
        }
        if self.target is None:
            return charts.pps_heatmap(self.scores, order=self.order, **view)
        return charts.pps_bars(self.scores, **view)

    @property
    def findings(self) -> list[pps.Finding]:
        """What the scores may hide or invent, most important first. Waits for the checks."""
        self._wait()
        return list(self._found or [])

    def _opened(self) -> tuple[Any, list[Hashable]]:
        """The table to score, with any target that was given as values, and that one's name."""
        given = {"y": self._origins["target"].held} if "target" in self._origins else {}
        return pps.with_columns(self._origins["table"].held, **given)

    def _adopt(self) -> None:
        for role, origin in self._origins.items():
            if role == "target" and not is_vector(origin.held):
                raise TypeError(f"{origin.name} is no longer a Series or an array.")
            if role != "target" and not (is_explorable(origin.held) or is_matrix(origin.held)):
                raise TypeError(f"{origin.name} is no longer a table.")
        table, _ = self._opened()
        labels = Labels(column_names(table))
        if table is not self._table:
            self._table, self._scoring = table, None
        self._relabel(labels)
        if self.compare_with is not None and "second" in self._origins:
            self.compare_with = self._origins["second"].value

    @traitlets.observe("target")
    def _move_pair(self, _change: object) -> None:
        """The open pair follows the target, except while a table is being opened or renewed."""
        if self._scoring is None or self.target is None or not self.selected:
            return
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
        self._view = view = View(scoring, pairs, self.measure, self._second.scoring)
        if view != shown:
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
        self._view = self._found = None
        self._publish(_layout=None, _cells={}, _findings=None, _cancelled=False)
        self._show_code("")

    def _update_scorings(self) -> Scoring:
        options = self._options()
        if self._scoring is None or not self._scoring.has_options(options):
            self._scoring = Scoring(self._table, options)
            self._describe(self._scoring.scorer)
        before = self._origins.get("second")
        self._origins = {role: one for role, one in self._origins.items() if role != "second"}
        if self.measure == "difference" or self.compare_with is not None:
            given, name = self.compare_with, self.compare_name
            self._origins["second"] = second_table.origin_of(given, name, self._notebook, before)
        if self.measure == "difference":
            second_table.require(self._origins["second"], target=self.target, groups=self.groups)
            self._second.use(self._origins["second"].held, self._scoring)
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

        def finish(scores: pd.DataFrame) -> None:
            self._show(view, scores)
            self._publish(_orders=view.pairs.orders(scores, *({self.order} - {"table"})))
            self._check(view.scoring, scores)

        def fail(error: Exception) -> None:
            self._clear()
            self._failure = error
            self._show_error(error)

        self._pairs, self._found = view.pairs, None
        self._publish(
            _layout={
                "target": None if self.target is None else labels[self.target],
                "measure": view.measure,
                "names": [labels[name] for name in view.pairs.names],
                "remark": second_table.lacking(view, labels),
            },
            _specs=_specs(view.measure),
            _orders={},
            _findings=None,
            _cancelled=False,
            _other_tables=self._table_choices(),
        )
        self._show_code(scores_code(view, self._origins, all_columns=self.columns is None))
        job = self._start_job(
            lambda job: view.complete(n_jobs, job.report), finish, show_progress, on_error=fail
        )
        if not job.ends_quickly():
            show_progress()

    def _show(self, view: View, scores: pd.DataFrame) -> None:
        self._scores, self._on_screen = scores, view.on_screen(scores)
        self._drawn = score_cells(self._on_screen, self._labels.by_name, view.measure)
        self._publish(_cells=pack(self._drawn))

    def _check(self, scoring: Scoring, scores: pd.DataFrame) -> None:
        """What can wait until after the first paint: the clusters and the findings."""
        labels, pairs, known = self._labels.by_name, self._pairs, self._orders

        def work(job: Job) -> tuple[dict[str, list[int]], list[pps.Finding]]:
            orders = known | pairs.orders(scores, *({"strength", "cluster"} - known.keys()))
            job.report(orders)
            return orders, pps.find(scoring.scorer, scores, cancelled=lambda: job.cancelled)

        def finish(result: tuple[dict[str, list[int]], list[pps.Finding]]) -> None:
            orders, self._found = result
            cards = [summary.finding_card(finding, labels) for finding in self._found]
            self._publish(_orders=orders, _findings=cards)

        self._start_job(work, finish, lambda got: self._publish(_orders=got[0]), FINDINGS_DELAY)

    def _table_choices(self) -> list[str]:
        if self.compare_with is not None and "second" in self._origins:
            return [self._origins["second"].name]
        own = self._origins["table"].name
        return second_table.choices(self._notebook, self._labels.by_name, own)

    @action
    def _cancel(self) -> None:
        """Cancel is for scoring. One that arrives after the scores leaves their checks running."""
        with self._batch():
            if self._progress is not None or (
                self._view and self._found is None and not self._working
            ):
                self._publish(_cancelled=True)
                super()._cancel()

    @action
    def _resume(self) -> None:
        with self._batch():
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
        return summary.Scene(layout["measure"], layout["target"], names, self._drawn, *filters)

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
            *scene.parts(self._findings or []),
        ]
        if self.selected and self._pair:
            parts += [heading("Pair"), *summary.pair_parts(self._pair)]
        if self._findings is not None:
            parts += [heading("Findings"), *summary.finding_parts(self._findings)]
        return Snapshot(scene.title, self._subtitle, parts)

    def _report(self) -> Report:
        if (view := self._view) is None:
            raise ValueError(self.error)
        scene, scorer, findings = self._scene(), view.scoring.scorer, self._findings or []
        views = [scene.section(findings)]
        if self._findings is not None:
            views.append(Snapshot("Findings", "", summary.finding_parts(findings)))
        best = [(self._labels.name(x), self._labels.name(y)) for x, y in scene.best_pair()]
        for pair in [self.selected] if self.selected else best:
            detail = self._detail(view, pair, coarse=True)
            title = "Pair" if self.selected else "The strongest pair"
            views.append(Snapshot(title, "", summary.pair_parts(detail)))
        if scene.target is not None and len(scene.names) <= summary.WIDEST_SAVED_MATRIX:
            views.append(self._matrix_scene(view).section([]))
        name = second_table.called(self._origins["table"], "")
        title = MEASURES["ppscore"] + (name and f" in {name}")
        opening = Snapshot(title, self._subtitle, [self._unfinished()])
        sentences = method(scorer.options, scorer.n_rows, self.measure)
        return Report(opening, views, sentences, self._as_shown())

    def _matrix_scene(self, view: View) -> summary.Scene:
        """Of the columns on view and their target."""
        names = tuple(dict.fromkeys([*self._pairs.names, self.target]))
        labels, scores = self._labels.by_name, replace(view, pairs=Scope(names, None)).complete()
        cells = score_cells(scores, labels, self.measure)
        return summary.Scene(self.measure, None, [labels[name] for name in names], cells)

    def __repr__(self) -> str:
        if not self._layout:
            return f"PPSExplorer: {self.error}"
        scene = self._scene()
        return f"{scene.title}, {self._subtitle}\n{scene.text()}"

    def close(self) -> None:
        """Stop the work, remove the view, and let go of the table."""
        super().close()
        self._table = self._view = self._scoring = self.compare_with = None
        self._second.drop()
        self._detailed = ()
