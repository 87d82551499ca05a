"""What each label of the outcome stands for: as guessed, then as the user corrects it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pref_widgets._names import labels_for
from pref_widgets.task import TaskError
from pref_widgets.task.guess import Roles, Sample, wide
from pref_widgets.task.guess.outcomes import DRAW, FIRST, SECOND, read_meanings
from pref_widgets.task.guess.pairs import MOST_OUTCOME_LABELS, Sides, names_the_winner

SKIP = "(leave out)"
MOST_SHOWN = 12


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

    def controls(self) -> dict[str, Any]:
        """Of many labels, only those that need the user."""
        rows = [[text, self.by_label[label]] for label, text in labels_for(self.by_label).items()]
        if len(rows) > MOST_SHOWN:
            rows = [row for row in rows if row[1] in (None, SKIP)]
        return {"labels": rows if len(rows) <= MOST_SHOWN else [], "options": self.options}


def guess_meanings(sample: Sample, roles: Roles) -> Meanings:
    if roles.layout == "pairs":
        return _of_games(sample, roles)
    if roles.layout != "wide":
        return Meanings({}, [])
    labels = sample.all_labels(roles.outcome)
    if len(labels) > wide.MOST_ALTERNATIVES:
        message = (
            f"Column {roles.outcome!r} has {len(labels):,} values. A table with columns for each "
            f"alternative can have up to {wide.MOST_ALTERNATIVES}."
        )
        raise TaskError(message, "target", roles.outcome)
    tags = wide.read_tags(sample, roles.outcome, labels)
    words = dict.fromkeys([*filter(None, tags.values()), *wide.possible_tags(sample)])
    options = [(word, f"columns with “{word}”") for word in words]
    options += [(wide.NO_COLUMNS, "no columns of its own"), (SKIP, "leave these rows out")]
    return Meanings({label: SKIP if tag is None else tag for label, tag in tags.items()}, options)


def _of_games(sample: Sample, roles: Roles) -> Meanings:
    outcome, sides = sample[roles.outcome], Sides(sample[roles.first], sample[roles.second])
    options = [(DRAW, "a draw"), (SKIP, "leave these rows out")]

    def read(labels: list[Any]) -> dict[Any, Any]:
        return read_meanings(labels, roles.outcome, roles.first, roles.second)

    if names_the_winner(outcome, sides):
        strays = set(sample.all_labels(roles.outcome)) - sides.first.labels - sides.second.labels
        draws = {label for label, meaning in read(list(strays)).items() if meaning == DRAW}
        for side in sides:
            strays = strays if strays <= draws else strays - set(sample.all_labels(side.name))
        meanings = {label: DRAW if label in draws else None for label in sorted(strays, key=str)}
        return Meanings(meanings, options)
    many = len(outcome.labels) > MOST_OUTCOME_LABELS
    labels = sorted(outcome.labels, key=str) if many else sample.all_labels(roles.outcome)
    won = [(FIRST, f"{roles.first} won"), (SECOND, f"{roles.second} won")]
    return Meanings(read(labels), won + options)
