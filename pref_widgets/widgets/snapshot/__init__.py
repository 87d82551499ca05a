"""One plain snapshot of a view, for the saved notebook, a lost kernel, an export and the report."""

from pref_widgets.widgets.snapshot.markup import Html as Html
from pref_widgets.widgets.snapshot.markup import Snapshot as Snapshot
from pref_widgets.widgets.snapshot.markup import caption as caption
from pref_widgets.widgets.snapshot.markup import figure as figure
from pref_widgets.widgets.snapshot.markup import heading as heading
from pref_widgets.widgets.snapshot.markup import notice as notice
from pref_widgets.widgets.snapshot.markup import paragraph as paragraph
from pref_widgets.widgets.snapshot.markup import table as table
from pref_widgets.widgets.snapshot.outputs import OUTPUT_MIME as OUTPUT_MIME
from pref_widgets.widgets.snapshot.outputs import OUTPUT_VERSION as OUTPUT_VERSION
from pref_widgets.widgets.snapshot.outputs import Bundle as Bundle
from pref_widgets.widgets.snapshot.outputs import Output as Output
from pref_widgets.widgets.snapshot.outputs import is_unattended as is_unattended
from pref_widgets.widgets.snapshot.report import Report as Report
