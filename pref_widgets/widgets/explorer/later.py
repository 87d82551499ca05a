"""What an explorer works out after the first paint: findings, then drift, then the two lists."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import pandas as pd

from pref_widgets import pps
from pref_widgets.charts.pps import marked
from pref_widgets.widgets import job as jobs
from pref_widgets.widgets.core import output
from pref_widgets.widgets.explorer import second_table, summary, together
from pref_widgets.widgets.explorer.code import scores_code
from pref_widgets.widgets.explorer.inputs import ExplorerInputs
from pref_widgets.widgets.explorer.together import Choices, Together
from pref_widgets.widgets.explorer.view import View
from pref_widgets.widgets.following import FollowingWidget
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.snapshot import Snapshot, notice

# Leaves the browser time to paint before the checks compete for the processor.
FINDINGS_DELAY = 0.3
# With any delay, a script does a step only once it asks for the result.
STEP_DELAY = 0.001


class LaterWork(FollowingWidget, ExplorerInputs):
    """Each step is a job, and starts the next. The explorer calls `_check` once it has scores."""

    _layout = output()
    _orders = output({})
    _findings = output()
    _lists = output()
    _two_way = output()
    _drift = output()
    _cancelled = output(False)
    # Whether the work that follows the scores was cancelled.
    _paused = output(False)

    _view: View | None = None
    _second: second_table.SecondTable
    _scores: pd.DataFrame
    _drawn: pd.DataFrame
    _is_scored = False
    _found: list[pps.Finding] | None = None
    _drifted: pd.DataFrame | None = None
    # The pins and drops that the user wants, and those that the lists on screen were made with.
    _wanted: Choices | None = None
    _listed: Choices | None = None
    _plotted: tuple[Any, ...] = ()

    @property
    def findings(self) -> list[pps.Finding]:
        """What the scores may hide or invent, most important first. Waits for the checks."""
        self._wait(until=lambda: self._found is not None)
        return list(self._found or [])

    @property
    def features(self) -> list[Hashable]:
        """The target view's kept columns, in order of entry."""
        selection = self.selection
        return selection["x"][selection["selected"]].tolist()

    @property
    def selection(self) -> pd.DataFrame:
        """What `pps.select` gives for the target view, with its pinned and dropped features."""
        lists = self._finished_lists()
        return lists.selection(self._choices(lists), lambda _: None).copy()

    @property
    def interactions(self) -> pd.DataFrame:
        """What `pps.interactions` gives for the target view."""
        return self._finished_lists().interactions(lambda _: None).copy()

    @property
    def drift(self) -> pd.DataFrame:
        """What `pps.drift` gives for the two tables of a difference."""
        view = self._finished_view()
        if view.other is None:
            raise ValueError(
                "Drift needs a second table: set compare_with, and show the difference."
            )
        return self._measure_drift(view, False) if self._drifted is None else self._drifted.copy()

    def _finished_view(self) -> View:
        self._wait()
        if self._view is None:
            raise ValueError(self.error or "This explorer is closed.")
        return self._view

    def _finished_lists(self) -> Together:
        if (lists := self._finished_view().together) is None:
            raise ValueError("Features are kept for a target, so set one.")
        return lists

    def _choices(self, lists: Together) -> Choices:
        return Choices.among(lists.features, self.pinned, self.dropped)

    def _forget_later_work(self) -> None:
        self._found = self._drifted = self._listed = None
        self._is_scored, self._plotted = False, ()
        self._publish(_findings=None, _lists=None, _two_way=None, _drift=None)
        self._publish(_cancelled=False, _paused=False)

    def _mark(self, cells: pd.DataFrame) -> None:
        found = self._found or []
        self._drawn = marked(
            cells, self._labels.by_name, self._layout["measure"], found, self._drifted
        )

    def _write_code(self, view: View, choices: Choices | None) -> None:
        all_columns, renamed = self.columns is None, self._second.renamed
        self._show_code(scores_code(view, self._origins, all_columns, choices, renamed))

    def _check(self, view: View) -> None:
        labels, scores, known = self._labels.by_name, self._scores, self._orders

        def work(job: Job) -> tuple[dict[str, list[int]], list[pps.Finding]]:
            orders = known | view.pairs.orders(scores, *({"strength", "cluster"} - known.keys()))
            job.report(orders)
            return orders, pps.find(view.scoring.scorer, scores, cancelled=lambda: job.cancelled)

        def finish(result: tuple[dict[str, list[int]], list[pps.Finding]]) -> None:
            orders, self._found = result
            self._mark(self._drawn)
            cards = [summary.finding_card(finding, labels) for finding in self._found]
            self._publish(_orders=orders, _findings=cards)
            self._go_on(view)

        self._start_job(work, finish, lambda got: self._publish(_orders=got[0]), FINDINGS_DELAY)

    def _has_steps_left(self) -> bool:
        if (view := self._view) is None:
            return False
        lacks_drift = view.other is not None and self._drifted is None
        return lacks_drift or (view.together is not None and self._listed is None)

    def _go_on(self, view: View) -> None:
        labels, lists = self._labels.by_name, view.together

        def show_drift(drift: pd.DataFrame) -> None:
            self._drifted = drift
            self._mark(self._drawn)
            self._publish(_drift=summary.drift_cards(drift, labels))
            self._go_on(view)

        def show_lists(shown: dict[str, Any]) -> None:
            self._listed = choices
            self._publish(_lists=shown)

        self._publish(_paused=False)
        if view.other is not None and self._drifted is None:
            self._start_step("Looking for drift", partial(self._measure_drift, view), show_drift)
        elif lists is not None and self._listed != (choices := self._choices(lists)):
            self._listed = None
            self._publish(_lists=self._lists and self._lists | {"outdated": True})
            job = self._start_step(
                "Combining features", partial(lists.lists, choices, labels), show_lists
            )
            if lists.is_prepared:
                job.ends_quickly()

    def _start_step(
        self,
        label: str,
        work: Callable[[Callable[[float], None]], Any],
        finish: Callable[[Any], None],
    ) -> Job:
        """`work` reports the share that it has done. A bar appears once it has run for a moment."""
        due = time.monotonic() + jobs.QUICK_SECONDS

        def show_progress(shares: list[float]) -> None:
            if time.monotonic() >= due:
                self._publish(_progress={"label": label, "fraction": shares[-1]})

        return self._start_job(lambda job: work(job.report), finish, show_progress, STEP_DELAY)

    def _measure_drift(self, view: View, progress: bool | Callable[[float], None]) -> pd.DataFrame:
        assert view.other is not None
        arguments = view.drift_arguments(self.columns is None)
        return pps.drift(view.scoring.table, view.other.table, progress=progress, **arguments)

    def _follow_choices(self, view: View) -> None:
        """After the scores, and after any change that leaves them as they are."""
        if not self._is_scored or (lists := view.together) is None:
            return
        choices = self._choices(lists)
        self._write_code(view, None if lists.problem else choices)
        if self._plotted != (self.interaction,):
            self._publish(
                _two_way=self.interaction and lists.two_way(self.interaction, self._labels.by_name)
            )
            self._plotted = (self.interaction,)
        has_started = self._found is not None and (view.other is None or self._drifted is not None)
        if has_started and self._wanted != choices:
            self._go_on(view)
        self._wanted = choices

    def _later_sections(self, two_way: dict[str, Any] | None) -> list[Snapshot]:
        sections = {}
        if self._drift is not None:
            sections["Drift"] = summary.drift_parts(self._drift)
        if self._listed is not None:
            pinned = [self._labels.by_name[name] for name in self._listed.pinned]
            sections["Keep"] = together.keep_parts(self._lists, pinned)
            sections["Interactions"] = together.interaction_parts(self._lists, two_way)
        if self._paused:
            sections["Cancelled"] = [notice("The rest of this view was not worked out.")]
        return [Snapshot(title, "", parts) for title, parts in sections.items() if parts]
