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
from pref_widgets.widgets.snapshot.outputs import (
    OUTPUT_MIME,
    OUTPUT_VERSION,
    Bundle,
    Output,
    is_unattended,
)
from pref_widgets.widgets.snapshot.report import Report

__all__ = [
    "OUTPUT_MIME",
    "OUTPUT_VERSION",
    "Bundle",
    "Html",
    "Output",
    "Report",
    "Snapshot",
    "caption",
    "figure",
    "heading",
    "is_unattended",
    "notice",
    "paragraph",
    "table",
]
