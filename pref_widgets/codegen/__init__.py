"""Python source that does what a widget shows."""

from pref_widgets.codegen.estimators import estimator_source as estimator_source
from pref_widgets.codegen.estimators import import_line as import_line
from pref_widgets.codegen.source import Code as Code
from pref_widgets.codegen.source import call as call
from pref_widgets.codegen.source import joined as joined
from pref_widgets.codegen.source import literal as literal
from pref_widgets.codegen.source import script as script
from pref_widgets.codegen.source import theirs as theirs
from pref_widgets.codegen.source import unused_variable as unused_variable
from pref_widgets.codegen.traced import Traced as Traced
from pref_widgets.codegen.variables import with_free_names as with_free_names
