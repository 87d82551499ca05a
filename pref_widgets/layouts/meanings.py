"""What each label of the outcome stands for: as guessed, then as the user corrects it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pref_widgets._names import labels_for
from pref_widgets._problems import TaskError

SKIP = "(leave out)"


class Meanings(NamedTuple):
    """In games, `by_label` holds FIRST, SECOND or DRAW; in a wide table, a word of column names.

    Either may hold SKIP, and games None for a label that is not understood.
    """

    by_label: dict[Any, Any]
    options: list[tuple[str, str]]

    def corrected(self, given: Mapping[Any, str]) -> "Meanings":
        by_label = {
            label: given.get(label, given.get(text, self.by_label[label]))
            for label, text in labels_for(self.by_label).items()
        }
        allowed = {None, *self.by_label.values(), *dict(self.options)}
        for label, meaning in by_label.items():
            if meaning not in allowed:
                message = f"{label!r} can mean one of {list(dict(self.options))}, not {meaning!r}."
                raise TaskError(message, "target")
        return self._replace(by_label=by_label)

    def labelled(self, meaning: str | None) -> list[Any]:
        return [label for label, its in self.by_label.items() if its == meaning]
