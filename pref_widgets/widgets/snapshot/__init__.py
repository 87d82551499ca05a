"""One plain snapshot of a view, for the saved notebook, a lost kernel, an export and the report."""

from pref_widgets.widgets.snapshot.markup import (
    Html,
    Snapshot,
    caption,
    figure,
    heading,
    notice,
    paragraph,
    table,
)
from pref_widgets.widgets.snapshot.report import Report

__all__ = [
    "Html",
    "Report",
    "Snapshot",
    "caption",
    "figure",
    "heading",
    "notice",
    "paragraph",
    "table",
]
