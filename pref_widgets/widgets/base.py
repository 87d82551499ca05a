"""What the three widgets share: the runtime, errors, actions, long work and display."""

import contextvars
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import anywidget
import traitlets
from IPython import get_ipython
from IPython.display import display

from pref_widgets._names import did_you_mean
from pref_widgets.charts.palette import COLOURS
from pref_widgets.widgets import runtime
from pref_widgets.widgets.job import Job

# Saved in notebooks, and read by js/src/lab/output.ts. The format is in docs/sidebar.md.
OUTPUT_MIME = "application/vnd.pref-widgets.output+json"
OUTPUT_VERSION = 1

Method = TypeVar("Method", bound=Callable[..., Any])


def action(method: Method) -> Method:
    """Lets the view call this method, by its name without the leading underscore."""
    method.is_action = True  # type: ignore[attr-defined]
    return method


def output(default: Any = None) -> Any:
    """A trait that only the widget sets, through `_publish`, and the view reads."""
    return traitlets.Any(default, read_only=True).tag(sync=True, output=True)


def _nobody_is_watching() -> bool:
    """nbconvert and its like tell the kernel that no one is there to answer `input()`."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and kernel.get_parent().get("content", {}).get("allow_stdin") is False


class PrefWidget(anywidget.AnyWidget):
    """A subclass names its view in `_kind`, and implements `_refresh`, `_still` and `__repr__`.

    `_refresh` runs once at the start, and after each change to traits tagged `input=True`.
    """

    _esm = runtime.STATIC / "loader.js"
    _kind = traitlets.Unicode().tag(sync=True)
    _runtime = traitlets.Unicode().tag(sync=True)
    _runtime_digest = traitlets.Unicode().tag(sync=True)
    _palette = traitlets.Dict(COLOURS).tag(sync=True)
    # Whether the host keeps the live view when its still view is replaced.
    _output_is_ours = traitlets.Bool(False).tag(sync=True)
    _progress = output()
    error = output("")
    _job: Job | None = None

    def __init__(self, **traits: Any) -> None:
        self._lock = threading.RLock()
        self._creating_cell = contextvars.copy_context()
        self._displays: list[Any] = []
        self._shown_still: str | None = None
        self._shown_unfinished = False
        self._batching = self._inputs_changed = False
        settable = [n for n, t in self.traits().items() if not (t.read_only or n.startswith("_"))]
        for name in traits.keys() - settable:
            raise TypeError(
                f"{type(self).__name__} has no option {name!r}.{did_you_mean(name, settable)}"
            )
        try:
            super().__init__(**traits)
            self.on_msg(self._on_action)
            self.observe(self._on_input, self.trait_names(input=True))
            with self._lock, self.hold_sync():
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

    def _still(self) -> str:
        """The result as HTML, built with `still.page`."""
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
                self._inputs_changed = False
                self._publish(error="")
                try:
                    self._refresh()
                except Exception as error:
                    self._show_error(error)
                self._update_still()

    def _on_input(self, _change: object) -> None:
        if self.comm is not None:  # A closed widget has let go of its data.
            with self._batch():
                self._inputs_changed = True

    def set_state(self, sync_data: dict[str, Any]) -> None:
        try:
            with self._batch():
                super().set_state(sync_data)
        except traitlets.TraitError as error:
            self._show_error(error)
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
            self._update_still()

        self._stop_job()
        self._job = job = Job(
            work,
            on_reports=on_reports,
            on_result=finish,
            on_error=on_error or self._show_error,
            lock=self._lock,
        )
        job.start(delay)
        return job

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
        # A constructor that raised early left nothing to close.
        if hasattr(self, "_lock"):
            self.close()

    def close(self) -> None:
        """Stop the widget's work, and remove it from the page."""
        if self._job is not None:
            self._job.cancel()
        self._job = None
        if self.comm is not None:
            self.layout.close()
        super().close()

    # Display

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if _nobody_is_watching():
            self._wait()
        return self._bundle()

    def _bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        data["text/html"] = str(self._still())
        data[OUTPUT_MIME] = {"version": OUTPUT_VERSION, "widget": self._kind}
        return data, metadata

    def _ipython_display_(self) -> None:
        """Display with a handle, so that the still view can follow the result."""
        if self.comm is None:
            print(f"This {type(self).__name__} is closed.")
            return
        data, metadata = self._repr_mimebundle_()
        self._shown_still = data["text/html"]
        self._shown_unfinished = self._progress is not None
        self._displays.append(display(data, metadata=metadata, raw=True, display_id=True))

    def _update_still(self) -> None:
        # Other hosts rebuild the live view at each update, so they get only the one that they need.
        wanted = self._displays and (self._output_is_ours or self._shown_unfinished)
        if not wanted or self._progress is not None or self._still() == self._shown_still:
            return
        data, metadata = self._bundle()
        self._shown_still, self._shown_unfinished = data["text/html"], False
        for handle in self._displays:
            handle.update(data, metadata=metadata, raw=True)
