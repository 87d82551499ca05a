"""A page whose work is done, with the notes above it and any record beside it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pref_widgets._problems import quiet
from pref_widgets.widgets.viewer import blocks
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page
from pref_widgets.widgets.viewer.record import record_card


class Shown(NamedTuple):
    page: Page
    notes: list[Block]
    parts: list[Block]
    record: Block

    @classmethod
    def computed(cls, page: Page) -> "Shown":
        subject, label, entity = page.subject, page.at.model_name, page.at.selected
        record = Block(None)
        with quiet():
            if page.shows_record and entity is not None:
                key = "record", label, entity
                record = subject.cached(key, lambda: record_card(subject, label, entity))
            models = subject.models.values() if page.shows_all_models else [page.model]
            changed = blocks.notice(" ".join(one.sentence for one in subject.changes), "info")
            return cls(page, [*_notes(models), changed], page.blocks(), record)


def _notes(models: Iterable[Any]) -> list[Block]:
    """What the fits left open, the gravest first."""
    found: dict[str, list[str]] = {"error": [], "warning": [], "info": []}
    for model in models:
        for note in getattr(model, "notes_", []):
            found[getattr(note, "severity", "warning")].append(note)
    return [blocks.notice(" ".join(dict.fromkeys(texts)), tone) for tone, texts in found.items()]
