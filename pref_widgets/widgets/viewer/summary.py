"""What a viewer shows, without the viewer: as a snapshot, as text, and as a report."""

from dataclasses import dataclass
from typing import Any

from pref_widgets.widgets import snapshot
from pref_widgets.widgets.viewer.notes import notes
from pref_widgets.widgets.viewer.pages import Listing, Page, Settings
from pref_widgets.widgets.viewer.record import record_card, record_parts

MOST_TEXT_ROWS = 30


@dataclass(frozen=True)
class Shown:
    """A page whose work is done, with the notes above it and any record beside it."""

    page: Page
    content: dict[str, Any]
    notes: list[list[str]]
    record: dict[str, Any] | None

    @classmethod
    def computed(cls, page: Page, at: Settings) -> "Shown":
        """`page` may have been made under other settings, which it also serves."""
        subject = page.subject
        has_record = page.shows_record and at.selected is not None
        return cls(
            page,
            {**page.content, "caption": page.caption()},
            notes(subject.models.values() if page.shows_all_models else [page.model]),
            record_card(subject, at.model, at.selected) if has_record else None,
        )

    def notices(self) -> list[snapshot.Html]:
        return [snapshot.notice(text, tone) for tone, text in self.notes]

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        record = record_parts(self.record) if self.record else []
        return [*self.page.parts(listing), *record]

    def lines(self, listing: Listing) -> list[str]:
        table = self.page.readable(listing)
        rest = len(table) - MOST_TEXT_ROWS
        return [
            *(text for _, text in self.notes),
            self.content.get("heldOut", ""),
            table.head(MOST_TEXT_ROWS).to_string(index=False) if len(table) else "",
            f"…and {rest:,} more." if rest > 0 else self.page.left_out(listing),
        ]
