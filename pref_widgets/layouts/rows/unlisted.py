"""Rankings that stop early are ballots or races, and a small field may not show which."""

from typing import Any

import numpy as np

from pref_widgets.layouts.layout import Reading
from pref_widgets.task import TaskError


def require_said(reading: Reading, lengths: Any, n_entities: int) -> None:
    """Ask, where some rankings list nearly everyone and others do not.

    A task takes those for races unless the values show otherwise, as rankings of one do.
    """
    lengths = np.asarray(lengths)
    lengths = lengths[lengths > 0]
    if reading["unranked_last"] is not None or not len(lengths) or np.mean(lengths == 1) >= 0.1:
        return
    if lengths.max() > lengths.min() and lengths.max() >= 0.8 * n_entities:
        raise TaskError("Some rankings list fewer alternatives than others.", "unranked_last")
