"""`task.check`, without reading a large task whole when a part of it settles the matter."""

import numpy as np

from pref_widgets.task import DataCheck, PrefTask

FEWEST_DECISIONS = 2000
DECISIONS_PER_ENTITY = 20


def screened_check(task: PrefTask) -> DataCheck:
    """More decisions can only link entities and vary features, so a clean part clears the whole.

    That holds if the part has every entity and category, and the games have no twins.
    """
    step = len(task) // max(FEWEST_DECISIONS, DECISIONS_PER_ENTITY * len(task.entities))
    if step < 4 or task.twins is not None:
        return task.check
    part = task.take(slice(None, None, step)).counted()
    categories = [*part.features.decision.values(), *part.features.alternative.values()]
    whole = len(part.entities) == len(task.entities) and all(
        len(np.unique(values.codes)) == len(values.categories)
        for values in categories
        if hasattr(values, "categories")
    )
    return DataCheck() if whole and not part.check else task.check
