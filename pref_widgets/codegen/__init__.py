"""Python source that does what a widget shows."""

from pref_widgets.codegen.estimators import estimator_source, import_line
from pref_widgets.codegen.source import (
    LINE_LENGTH,
    Code,
    call,
    joined,
    literal,
    script,
    theirs,
    unused_variable,
)
from pref_widgets.codegen.variables import with_free_names

__all__ = [
    "LINE_LENGTH",
    "Code",
    "call",
    "estimator_source",
    "import_line",
    "joined",
    "literal",
    "script",
    "theirs",
    "unused_variable",
    "with_free_names",
]
