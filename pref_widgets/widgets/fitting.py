"""Fits as the work of a job: they report their progress, and Cancel stops them."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

from pref_widgets._problems import quiet
from pref_widgets.task import PrefTask
from pref_widgets.widgets.job import Cancelled, Job

# Where scikit-learn starts a tree, a round of boosting or a step of its solver.
_STEPS = frozenset({"_fit", "grow", "loss_gradient"})


def fit_copies(models: Mapping[str, Any], task: PrefTask, job: Job) -> dict[str, Any]:
    """By title. Each report to `job` is a value for a widget's `_progress`."""
    from sklearn.base import clone

    fitted, several = {}, len(models) > 1
    for done, (title, model) in enumerate(models.items()):

        def progress(step: float, steps: float, done: int = done, title: str = title) -> None:
            fraction = (done + step / steps) / len(models) if step or several else None
            job.report({"label": f"Fitting {title}", "fraction": fraction})

        progress(0, 1)
        with quiet(), nullcontext() if model.tags.progress else _stopping_between_steps(job):
            fitted[title] = clone(model).fit_task(task, progress=progress)
    return fitted


@contextmanager
def _stopping_between_steps(job: Job) -> Iterator[None]:
    """Lets Cancel stop a scikit-learn fit on this thread, which takes no callback."""

    def on_event(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_name in _STEPS and job.cancelled:
            raise Cancelled

    profiler = sys.getprofile()
    if profiler is not None:  # The user is measuring.
        yield
        return
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(None)
