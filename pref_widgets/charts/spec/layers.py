"""A chart is a plain Vega-Lite spec. Altair, which is slow to import, wraps it only for users."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, Any, ParamSpec, TypeAlias

if TYPE_CHECKING:
    import altair

Spec: TypeAlias = dict[str, Any]
Chart: TypeAlias = "altair.LayerChart"
Arguments = ParamSpec("Arguments")


def layer(
    mark: str, encoding: Spec, *, where: str = "", data: Spec | None = None, **looks: Any
) -> Spec:
    """A mark for each row that meets `where`. With no `data`, the rows are the chart's."""
    spec: Spec = {"mark": {"type": mark, **looks}, "encoding": encoding}
    if where:
        spec["transform"] = [{"filter": where}]
    if data is not None:
        spec["data"] = data
    return spec


def as_spec(chart: Any) -> Spec:
    """A spec as it is, or an Altair chart in the form of ours: layered, and with a size."""
    if isinstance(chart, dict):
        return chart
    import altair

    spec = {"width": 420, "height": 240, **altair.layer(chart).to_dict()}
    return {key: value for key, value in spec.items() if key not in ("$schema", "config")}


def to_altair(spec: Spec) -> Chart:
    import altair

    def chart(encoding: Spec, **rest: Any) -> altair.Chart:
        return altair.Chart(**rest).encode(**encoding)

    parts = {**spec, "layer": [chart(**one) for one in spec["layer"]]}
    if "params" in spec:
        parts["params"] = [altair.VariableParameter(**param) for param in spec["params"]]
    return altair.LayerChart(**parts)


def returning_altair(draw: Callable[Arguments, Spec]) -> Callable[Arguments, Chart]:
    """The public form of a function that makes a spec."""

    @wraps(draw)
    def public(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Chart:
        return to_altair(draw(*args, **kwargs))

    public.__module__ = "pref_widgets.charts"
    vars(public)["__signature__"] = signature(draw).replace(return_annotation=Chart)
    return public
