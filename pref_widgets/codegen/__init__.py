"""Python source that does what a widget shows."""

from pref_widgets.codegen.estimators import estimator_source, import_line
from pref_widgets.codegen.source import (
    Code,
    call,
    joined,
    literal,
    script,
    theirs,
    unused_variable,
)
from pref_widgets.codegen.traced import Traced
from pref_widgets.codegen.variables import with_free_names

__all__ = [
    "Code",
    "Traced",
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
