"""The data of a fit, in a form that other models can be judged on too."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pref_widgets.task import Features, PrefTask


def fitted_task(model: Any, models: Mapping[Any, Any]) -> PrefTask:
    """The data of one model's fit, in a form that other models can be judged on too.

    Parameters
    ----------
    model : Model
        A fitted model or grid search.
    models : dict
        Fitted models or grid searches, by name.

    Returns
    -------
    PrefTask
        `model.task_`, with the features that any of `models` was given for the same decisions.
    """
    task = model.task_
    for other in (one.task_ for one in models.values()):
        ours, theirs = task.features, other.features
        if set(theirs.names) - set(ours.names) and _same_decisions(task, other):
            merged = theirs.alternative | ours.alternative, theirs.decision | ours.decision
            task = task.replace(features=Features(*merged))
    return task


def _same_decisions(task: PrefTask, other: PrefTask) -> bool:
    return task.entities.equals(other.entities) and np.array_equal(
        task.truth.codes, other.truth.codes
    )
