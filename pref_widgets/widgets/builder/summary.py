"""What a builder shows, without the builder: as a snapshot, as text, and as a report."""

from typing import Any, NamedTuple

from pref_widgets._names import in_prose
from pref_widgets.widgets.snapshot import (
    Html,
    Report,
    Snapshot,
    caption,
    heading,
    notice,
    paragraph,
)
from pref_widgets.widgets.viewer import RankingViewer

TITLE = "Task builder"
EARLIER = "The result below is from earlier settings or data."
METHOD = (
    "The table was read as a series of decisions, in each of which some entities met and one or "
    "more came out ahead. The code repeats every step, from the table to each result."
)


class Summary(NamedTuple):
    """`preview` and `form` are as the browser gets them. `obstacle` is what keeps Fit off."""

    subtitle: str
    reading: str
    preview: dict[str, Any] | None
    form: dict[str, Any] | None
    obstacle: str
    viewer: RankingViewer | None
    is_earlier: bool

    def snapshot(self) -> Snapshot:
        parts = [*self._task(), caption(self._examples())]
        if self.viewer is not None:
            title, subtitle, result = self.viewer._snapshot()
            parts += [self._earlier(), heading(title, subtitle)]
            parts += [*self.viewer._warnings(), *result]
        return Snapshot(TITLE, self.subtitle, parts)

    def report(self, code: str) -> Report:
        """It has no examples, since those are rows of the table."""
        data = Snapshot("Data", self.subtitle, self._task())
        if self.viewer is None:
            unfitted = notice("No model has been fitted.", "info")
            return Report(Snapshot(TITLE, "", [unfitted]), [data], [METHOD], code)
        result = self.viewer._report()
        views = [data._replace(parts=[*data.parts, self._earlier()]), *result.views]
        return result._replace(views=views, method=[METHOD, *result.method])

    def text(self) -> str:
        lines = [f"TaskBuilder: {self.subtitle}", self.obstacle]
        if self.preview is not None:
            lines += [self.reading, f"{self._counts()} {self._examples()}", *self.preview["notes"]]
        if self.viewer is not None:
            lines += [EARLIER if self.is_earlier else "", repr(self.viewer)]
        return "\n".join(filter(None, lines))

    def _task(self) -> list[Html]:
        if self.preview is None:
            return [notice(self.obstacle)]
        used = [one["name"] for one in (self.form or {}).get("features", []) if one["used"]]
        return [
            paragraph(f"{self.reading} {self._counts()}"),
            paragraph(f"Features: {in_prose(used)}." if used else ""),
            notice(" ".join(self.preview["notes"]), "info"),
            notice(" ".join(self.preview["warnings"])),
            notice(self.obstacle),
        ]

    def _counts(self) -> str:
        counts = self.preview["counts"] if self.preview else []
        return ", ".join(f"{number} {label}" for label, number in counts) + "."

    def _examples(self) -> str:
        return "; ".join(map("".join, self.preview["sentences"])) + "…" if self.preview else ""

    def _earlier(self) -> Html:
        return notice(EARLIER if self.is_earlier else "")
