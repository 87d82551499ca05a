"""What a reader of a table's scores should know before believing them."""

from pref_widgets.pps.findings.finding import Finding
from pref_widgets.pps.findings.review import find

__all__ = ["Finding", "find"]
