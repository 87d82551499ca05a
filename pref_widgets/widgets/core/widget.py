"""What the three widgets share: the runtime, errors, actions, long work and snapshots."""

import contextvars
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import anywidget
import traitlets

from pref_widgets._names import did_you_mean
from pref_widgets.charts.spec import COLOURS
from pref_widgets.widgets import runtime
from pref_widgets.widgets.job import Job
from pref_widgets.widgets.snapshot import (
    OUTPUT_MIME,
    OUTPUT_VERSION,
    Bundle,
    Html,
    Output,
    Report,
    Snapshot,
    is_unattended,
    notice,
)
from pref_widgets.widgets.traits import reworded, with_label

Method = TypeVar("Method", bound=Callable[..., Any])


def action(method: Method) -> Method:
    """Lets the view call this method, by its name without the leading underscore."""
    method.is_action = True  # type: ignore[attr-defined]
    return method


def output(default: Any = None) -> Any:
    """A trait that only the widget sets, through `_publish`, and the view reads."""
    return traitlets.Any(default, read_only=True).tag(sync=True, output=True)


class PrefWidget(anywidget.AnyWidget):
    """A subclass names its view in `_kind`, and implements `_refresh`, `_snapshot`, `_report` and
    `__repr__`.

    `_refresh` runs once at the start, and after each change to traits tagged `input=True`.
    """

    _esm = runtime.STATIC / "loader.js"
    _kind = traitlets.Unicode().tag(sync=True)
    _runtime = traitlets.Unicode().tag(sync=True)
    _runtime_digest = traitlets.Unicode().tag(sync=True)
    _palette = traitlets.Dict(COLOURS).tag(sync=True)
    # The output that a saved notebook should hold: the snapshot of what is on screen.
    _saved = output()
    _progress = output()
    error = output("")
    _job: Job | None = None

    def __init__(self, **traits: Any) -> None:
        self._lock = threading.RLock()
        self._creating_cell = contextvars.copy_context()
        self._outputs: list[Output] = []
        self._batching = self._inputs_changed = self._outdated = False
        settable = [n for n, t in self.traits().items() if not (t.read_only or n.startswith("_"))]
        for name in traits.keys() - settable:
            raise TypeError(
                f"{type(self).__name__} has no option {name!r}.{did_you_mean(name, settable)}"
            )
        try:
            super().__init__(**traits)
            self.on_msg(self._on_action)
            self.observe(self._on_input, self.trait_names(input=True))
            self.observe(self._update_outputs, "_saved")
            shown = set(self.keys) - {"_saved", *self.trait_names(input=True)}
            self.observe(self._on_shown, list(shown))
            with self._lock, self.hold_sync():
                self._outdated = True
                self._refresh()
        except BaseException:
            self.close()
            raise

    @traitlets.default("_runtime")
    def _default_runtime(self) -> str:
        return runtime.reference()

    @traitlets.default("_runtime_digest")
    def _default_runtime_digest(self) -> str:
        return runtime.digest()

    def _refresh(self) -> None:
        """Bring the outputs in line with the inputs."""
        raise NotImplementedError

    def _snapshot(self) -> Snapshot:
        """What is on screen. It is taken after every change, so it computes and awaits nothing."""
        raise NotImplementedError

    def _report(self) -> Report:
        """The snapshots of all the views, with the method and the code."""
        raise NotImplementedError

    def _publish(self, **outputs: Any) -> None:
        with self.hold_sync():
            for name, value in outputs.items():
                self.set_trait(name, value)

    def _show_error(self, error: Exception) -> None:
        self._publish(error=str(error) or type(error).__name__, _progress=None)

    # Input from Python and from the view

    @contextmanager
    def _batch(self) -> Iterator[None]:
        """Refresh once, after however many inputs change inside."""
        with self._lock, self.hold_sync():
            outermost, self._batching = not self._batching, True
            try:
                yield
            finally:
                self._batching = not outermost
            if outermost and self._inputs_changed:
                self._inputs_changed, self._outdated = False, True
                self._publish(error="")
                try:
                    self._refresh()
                except Exception as error:
                    self._show_error(error)
                if self._exported:
                    self._finish_work()

    def _on_input(self, _change: object) -> None:
        if self.comm is not None:  # A closed widget has let go of its data.
            with self._batch():
                self._inputs_changed = True

    def _on_shown(self, change: Any) -> None:
        # Partial results come ten times a second, and are not worth keeping.
        streaming = self._progress is not None and self.trait_metadata(change["name"], "output")
        if not streaming or (change["name"] == "_progress" and change["old"] is None):
            self._outdate_snapshot()

    def _on_part_changed(self, _change: object) -> None:
        """For the snapshot of a widget that is shown inside this one."""
        if self._exported:
            self._finish_work()
        self._outdate_snapshot()

    def set_state(self, sync_data: dict[str, Any]) -> None:
        try:
            with self.hold_sync():
                with self._batch():
                    super().set_state(sync_data)
                self._publish(error=with_label(self.error, self))
        except traitlets.TraitError as error:
            self._show_error(reworded(error, self, sync_data))
            self.send_state([name for name in sync_data if name in self.keys])

    def _on_action(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        method: Any = getattr(type(self), f"_{message.get('action')}", None)
        if not getattr(method, "is_action", False):
            return
        try:
            reply = {"result": method(self, **message.get("args", {}))}
        except Exception as error:
            self._show_error(error)
            reply = {"error": self.error}
        self.send({"id": message.get("id"), **reply})

    @action
    def _ping(self) -> None:
        """The reply tells the view that its earlier messages have been handled."""

    @action
    def _runtime_source(self) -> str:
        return runtime.source()

    @action
    def _resend(self) -> None:
        self.send_state(self.trait_names(output=True))

    # Long work

    def _start_job(
        self,
        work: Callable[[Job], Any],
        on_result: Callable[[Any], None],
        on_reports: Callable[[list[Any]], None] = lambda reports: None,
        delay: float = 0,
        on_error: Callable[[Exception], None] | None = None,
    ) -> Job:
        """Replace the current job. Publish `_progress={"label", "fraction"}` to show a bar."""

        def finish(result: Any) -> None:
            with self.hold_sync():
                self._publish(_progress=None)
                # marimo lets a callback create a widget only on behalf of a cell.
                self._creating_cell.copy().run(on_result, result)
                self._outdated = True

        def fail(error: Exception) -> None:
            with self.hold_sync():
                (on_error or self._show_error)(error)

        self._stop_job()
        self._job = job = Job(
            work,
            on_reports=on_reports,
            on_result=finish,
            on_error=fail,
            lock=self._lock,
        )
        job.start(delay)
        return job

    def _start_fitting(
        self,
        work: Callable[[Job], Any],
        on_result: Callable[[Any], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """A job that reports as `fit_copies` does, under a progress bar with Cancel."""

        def show_progress(reports: list[Any]) -> None:
            self._publish(_progress=reports[-1])

        with self._batch():
            self._publish(error="")
            job = self._start_job(work, on_result, show_progress, on_error=on_error)
            if not job.ends_quickly() and self._progress is None:
                self._publish(_progress={"label": "Fitting", "fraction": None})

    def _stop_job(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
        self._publish(_progress=None)

    @property
    def _working(self) -> bool:
        return self._job is not None and not self._job.over

    def _wait(self, until: Callable[[], bool] = lambda: False) -> None:
        """Block while there is work, and `until` is false. An interrupt cancels the work."""
        try:
            while (job := self._job) and not job.over and not until():
                job.wait()
        except KeyboardInterrupt:
            self._cancel()
            raise

    @action
    def _cancel(self) -> None:
        with self._lock:
            self._stop_job()

    def __del__(self) -> None:
        # A constructor that raised early left nothing to close. At exit, pyarrow would abort.
        if hasattr(self, "_lock") and not sys.is_finalizing():
            self.close()

    def close(self) -> None:
        """Stop the widget's work, and remove it from the page."""
        if self._job is not None:
            self._job.cancel()
        self._job = None
        if self.comm is not None:
            self.layout.close()
        super().close()

    # The snapshot, and what is made from it

    @contextmanager
    def hold_sync(self) -> Iterator[None]:
        """Send the changes made inside as one message, with the snapshot of their result."""
        outermost = not self._holding_sync
        with super().hold_sync():
            yield
            if outermost:
                self._take_snapshot()

    def _outdate_snapshot(self) -> None:
        self._outdated = True
        if not self._holding_sync:
            self._take_snapshot()

    def _take_snapshot(self) -> None:
        # An observer of the snapshot may change the widget again.
        while self._outdated and self.comm is not None:
            with self._lock:
                self._outdated = False
                self.set_trait("_saved", self._bundle())

    def _bundle(self) -> Bundle:
        title, subtitle, parts = self._snapshot()
        html = Snapshot(title, subtitle, [*self._warnings(), *parts]).html()
        data, _ = super()._repr_mimebundle_() or ({}, {})
        kind = {"version": OUTPUT_VERSION, "widget": self._kind}
        return {**data, "text/html": html, OUTPUT_MIME: kind}

    def _warnings(self) -> list[Html]:
        """What stands above every view, and so above its snapshot and the report."""
        return [notice(self.error, "error")]

    def _update_outputs(self, _change: object) -> None:
        for shown in self._outputs if self._progress is None else []:
            shown.follow(self._saved)

    @property
    def _exported(self) -> bool:
        return any(shown.exported for shown in self._outputs)

    def _finish_work(self) -> None:
        """A headless run may end at any moment, and its outputs must be whole by then."""
        self._wait()

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[Bundle, Bundle]:
        if is_unattended():
            self._finish_work()
        _, metadata = super()._repr_mimebundle_() or ({}, {})
        return dict(self._saved), metadata

    def _ipython_display_(self) -> None:
        if self.comm is None:
            print(f"This {type(self).__name__} is closed.")
        else:
            self._outputs.append(Output(*self._repr_mimebundle_(), self._progress is None))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write a report: one HTML file that opens offline. Waits for work under way.

        It has the views with their charts, the notes or findings, the method and the code. It holds
        aggregates, and no row of the data.

        Parameters
        ----------
        path : str or path
            A file whose name ends in .html or .htm.

        Returns
        -------
        Path
            The file.
        """
        file = Path(path).expanduser()
        if file.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"A report is an HTML file, such as report.html, not {file.name}.")
        file.write_text(self._report_html(), encoding="utf-8", errors="replace")
        return file

    @action
    def _report_html(self) -> str:
        if self.comm is None:
            raise ValueError(f"This {type(self).__name__} is closed, so it has nothing to report.")
        self._wait()
        report = self._report()
        opening = report.opening._replace(parts=[*self._warnings(), *report.opening.parts])
        return report._replace(opening=opening).html()
