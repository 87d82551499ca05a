"""What the fits on view left open."""

from collections.abc import Iterable
from typing import Any

from pref_widgets.evaluation.abilities import unwrapped
from pref_widgets.evaluation.screening import screened_check
from pref_widgets.task import DataCheck


def notes(models: Iterable[Any]) -> list[list[str]]:
    """The tone and the text of each notice, a failure to converge first."""
    tones: dict[str, str] = {}
    for model in map(unwrapped, models):
        found = list(getattr(model, "notes_", []))
        if not getattr(model, "converged_", True):
            tones = {found.pop(): "error", **tones}
        found += DataCheck(mirrored=screened_check(model.task_).mirrored).messages
        tones |= dict.fromkeys(found, "warning")
    return [
        [tone, " ".join(text for text in tones if tones[text] == tone)]
        for tone in dict.fromkeys(tones.values())
    ]
