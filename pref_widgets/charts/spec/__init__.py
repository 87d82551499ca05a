"""What all charts are made of: layers, encodings, data and colours."""

from pref_widgets.charts.spec import palette
from pref_widgets.charts.spec.data import inline
from pref_widgets.charts.spec.encodings import (
    NAMES_AXIS,
    ROW_HEIGHT,
    as_labels,
    band,
    expr,
    layered,
    number,
    series,
    swatches,
    tooltip,
)
from pref_widgets.charts.spec.layers import Chart, Spec, layer, returning_altair, to_altair
from pref_widgets.charts.spec.palette import COLOURS

__all__ = [
    "COLOURS",
    "NAMES_AXIS",
    "ROW_HEIGHT",
    "Chart",
    "Spec",
    "as_labels",
    "band",
    "expr",
    "inline",
    "layer",
    "layered",
    "number",
    "palette",
    "returning_altair",
    "series",
    "swatches",
    "to_altair",
    "tooltip",
]
