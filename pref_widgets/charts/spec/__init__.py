"""What all charts are made of: layers, encodings, data and colours."""

from pref_widgets.charts.palette import COLOURS as COLOURS
from pref_widgets.charts.spec.data import inline as inline
from pref_widgets.charts.spec.encodings import NAMES_AXIS as NAMES_AXIS
from pref_widgets.charts.spec.encodings import ROW_HEIGHT as ROW_HEIGHT
from pref_widgets.charts.spec.encodings import as_labels as as_labels
from pref_widgets.charts.spec.encodings import band as band
from pref_widgets.charts.spec.encodings import expr as expr
from pref_widgets.charts.spec.encodings import layered as layered
from pref_widgets.charts.spec.encodings import number as number
from pref_widgets.charts.spec.encodings import numbered as numbered
from pref_widgets.charts.spec.encodings import series as series
from pref_widgets.charts.spec.encodings import swatches as swatches
from pref_widgets.charts.spec.encodings import tooltip as tooltip
from pref_widgets.charts.spec.layers import Chart as Chart
from pref_widgets.charts.spec.layers import Spec as Spec
from pref_widgets.charts.spec.layers import as_spec as as_spec
from pref_widgets.charts.spec.layers import layer as layer
from pref_widgets.charts.spec.layers import returning_altair as returning_altair
from pref_widgets.charts.spec.layers import to_altair as to_altair
