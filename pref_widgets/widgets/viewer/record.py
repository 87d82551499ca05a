"""The selected entity's results."""

from typing import Any

import pandas as pd

from pref_widgets import evaluation
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.viewer import blocks, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.subject import Subject

VERBS = {"won": "Beat", "drew": "Drew with", "lost": "Lost to"}


def record_card(subject: Subject, label: str, entity: Any) -> Block:
    """The `EntityRecord` of js/src/viewer/state.ts."""
    task, labels = subject.evidence(label), subject.entities.by_name
    found = evaluation.Record(0, 0, 0, 0, pd.DataFrame())
    if entity in task.entities or (task.teams and entity in task.teams.players):
        found = evaluation.record(subject.models[label], task, entity)
    figures = {"won": found.won, "drawn": found.drew, "lost": found.lost}
    if not task.truth.paired:
        figures = {"times above another": found.won, "times below": found.lost}
    surprises = [
        {
            "result": VERBS[one.result],
            "opponent": labels[one.opponent],
            "times": spelling.tally(one.times),
            "chance": "< 0.1%" if one.probability < 0.001 else f"{one.probability:.1%}",
        }
        for one in found.surprises.itertuples()
    ]
    meetings = found.won + found.drew + found.lost
    card = {
        "name": labels[entity],
        "title": f"Record in {subject.evidence_name(label)}",
        "figures": [[name, spelling.tally(value)] for name, value in figures.items()],
        "verdict": _verdict(found, meetings),
        "surprises": surprises if meetings else None,
    }
    return Block(card, _still(card))


def _verdict(found: evaluation.Record, meetings: float) -> str:
    if not meetings:
        return "It met no other entity in these decisions."
    taken, due = (f"{wins / meetings:.1%}" for wins in (found.won + found.drew / 2, found.expected))
    expected = "" if taken == due else f", where the model expects {due}"
    return f"It took {taken} of the wins{expected}."


def _still(card: dict[str, Any]) -> str:
    figures = ", ".join(f"{value} {name}" for name, value in card["figures"])
    html: str = snapshot.heading(card["name"], card["title"])
    html += snapshot.paragraph(f"{figures}. {card['verdict']}")
    rows = [
        (f"{one['result']} {one['opponent']}", one["times"], one["chance"])
        for one in card["surprises"] or []
    ]
    surprises = pd.DataFrame(rows, columns=["Most surprising results", "Times", "Chance"])
    return html + blocks.table(surprises).html if rows else html
