"""What the builder's controls offer. The shapes are those of js/src/builder/state.ts."""

import math
from typing import Any

from pref_widgets._names import labels_for
from pref_widgets.drafting import Draft, Question, UserTable, Verdict
from pref_widgets.layouts import SKIP, Layout, Meanings, Reading, date_column, time_error

MOST_MEANINGS = 12


def layout_form(layout: Layout) -> dict[str, Any]:
    return {
        "name": layout.name,
        "title": layout.title,
        "roles": [role._asdict() for role in layout.roles],
        "sharedRoles": [role._asdict() for role in layout.shared_roles],
        "options": [{**one._asdict(), "choices": [*one.choices.items()]} for one in layout.options],
    }


def reading(shown: Reading, guessed: Reading | None) -> dict[str, Any]:
    """What will be fitted, in a sentence, and whether that is the builder's own guess."""
    same = guessed and guessed.layout is shown.layout and guessed.columns == shown.columns
    return {"text": in_words(shown), "recognised": bool(same)}


def in_words(shown: Reading) -> str:
    roles = [role for role in shown.layout.shared_roles if shown.columns_of(role.name)]
    return " ".join([str(shown), *(f"{r.label}: {shown.in_words(r.name)}." for r in roles)])


def question(asked: Question) -> dict[str, Any]:
    answers = [{"text": answer.text, "example": answer.example} for answer in asked.answers]
    return {"text": asked.text, "row": asked.row, "answers": answers}


def time_offer(primary: UserTable, shown: Reading) -> dict[str, Any] | None:
    """A date column that is not proposed as the time, since that takes the user's consent."""
    name = None if shown["time"] is not None else date_column(primary.sample, shown)
    if name is None or (error := time_error(primary.sample, name)) is None:
        return None
    if error.bad_rows is None and error.role != "day_first":
        return None
    return {"column": primary.labels[name], "text": error.plain, "drops": bool(error.bad_rows)}


def section_of(control: str) -> str:
    """Where in the form a control stands."""
    sections = {"link": "link", "features": "features", "split_column": "split"}
    return sections.get(control, "roles")


def controls(
    draft: Draft, shown: Reading, primary: UserTable, secondary: UserTable | None
) -> dict[str, Any]:
    labels = secondary.labels if secondary else {}
    return {
        "meanings": _meanings(draft.meanings),
        "features": [_feature(found, draft) for found in draft.verdicts],
        "secondaryColumns": list(labels.values()),
        "link": [
            [
                labels[key],
                [] if names == shown.entity_columns else [primary.labels[n] for n in names],
            ]
            for key, names in draft.link.items()
        ],
        "matched": draft.matched,
    }


def _meanings(meanings: Meanings) -> dict[str, Any]:
    """Of many labels, only those that need the user."""
    by_label = meanings.by_label
    rows = [[text, by_label[label]] for label, text in labels_for(by_label).items()]
    if len(rows) > MOST_MEANINGS:
        rows = [row for row in rows if row[1] in (None, SKIP)]
    return {"labels": rows if len(rows) <= MOST_MEANINGS else [], "options": meanings.options}


def _feature(found: Verdict, draft: Draft) -> dict[str, Any]:
    candidate = found.candidate
    return {
        "name": str(candidate.name),
        "columns": ", ".join(map(str, candidate.columns)) if candidate.parts else "",
        "secondary": candidate.secondary,
        "score": None if math.isnan(found.score) else round(found.score, 3),
        "note": found.note,
        "detail": found.detail,
        "leaking": bool(found.leaking),
        "usable": found.usable,
        "used": candidate in draft.used,
        "codable": candidate in draft.codable,
    }
