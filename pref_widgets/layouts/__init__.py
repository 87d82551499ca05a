"""The ways in which tables record preferences: how to recognise each, and how to read it."""

from pref_widgets.layouts.building import build_task as build_task
from pref_widgets.layouts.guessing import Recognition as Recognition
from pref_widgets.layouts.guessing import recognise as recognise
from pref_widgets.layouts.layout import Call, Layout, Reading
from pref_widgets.layouts.layout import Candidate as Candidate
from pref_widgets.layouts.layout import Recipe as Recipe
from pref_widgets.layouts.meanings import SKIP as SKIP
from pref_widgets.layouts.meanings import Meanings as Meanings
from pref_widgets.layouts.names import is_numbering as is_numbering
from pref_widgets.layouts.names import paired_columns as paired_columns
from pref_widgets.layouts.names import says as says
from pref_widgets.layouts.preparation import Preparation as Preparation
from pref_widgets.layouts.preparation import unused_name as unused_name
from pref_widgets.layouts.registry import LAYOUTS, register_layout, unregister_layout
from pref_widgets.layouts.roles import Guess, Option, Role
from pref_widgets.layouts.sample import Sample as Sample
from pref_widgets.layouts.sample import SampledColumn as SampledColumn
from pref_widgets.layouts.shared_roles import date_column as date_column
from pref_widgets.layouts.shared_roles import time_error as time_error
from pref_widgets.layouts.shared_roles import with_shared_roles as with_shared_roles

__all__ = [
    "LAYOUTS",
    "Call",
    "Guess",
    "Layout",
    "Option",
    "Reading",
    "Role",
    "register_layout",
    "unregister_layout",
]
