"""One pair: the plot that suits its two types, with the forecast.

Every plot draws a bounded summary, never the rows themselves.
"""

from collections.abc import Hashable

import pandas as pd

from pref_widgets.charts.pps import classes, spreads
from pref_widgets.charts.pps.rates import rates_plot
from pref_widgets.charts.pps.variable import Variable
from pref_widgets.charts.spec import Spec


def pps_pair(
    rows: pd.DataFrame,
    feature: Hashable,
    target: Hashable,
    kinds: tuple[str, str],
    rates: pd.DataFrame | None = None,
) -> Spec:
    """Plot one feature against one target, with the forecast.

    Parameters
    ----------
    rows : DataFrame
        The rows that `Scorer.fit` gives.
    feature, target : hashable
        The names of the two axes.
    kinds : pair of str
        Whether each is "numeric", "datetime" or "categorical".
    rates : DataFrame, optional
        The rates of `Scorer.fit`, if it has them.

    Returns
    -------
    Chart
        Numbers are drawn with their prediction, and a band from the columns `lower` and `upper`.
        Classes are drawn as rates, or without `rates` as counts beside the predicted class.
    """
    x = Variable(rows["x"], str(feature), kinds[0])
    y = Variable(rows["y"], str(target), kinds[1])
    if x.values.isna().all():
        x = x.as_classes()
    if rates is not None:
        layers, height = rates_plot(x, y, rates)
    elif not y.is_categorical:
        layers, height = (spreads.boxes if x.is_categorical else spreads.scatter)(x, y, rows)
    elif x.is_categorical:
        layers, height = classes.shares(x, y, rows["prediction"])
    elif x.values.isna().any():
        layers, height = classes.shares(x.in_ranges(), y, rows["prediction"])
    else:
        layers, height = classes.histogram(x, y, rows["prediction"])
    return {"layer": layers, "width": 360, "height": height}
