"""Why a widget refused the value of a control, in the words of the control."""

import re
from collections.abc import Mapping
from typing import Any

import traitlets

from pref_widgets.widgets.traits.names import BadValue

_ONLY_IN_CODE = re.compile(r'(, "time")? or a scikit-learn splitter')


def reworded(
    error: traitlets.TraitError, widget: traitlets.HasTraits, values: Mapping[str, Any]
) -> Exception:
    """`error` came from setting `values`. A trait's tag `label` is what its control is called."""
    if isinstance(error, BadValue):
        return error
    for name, trait in widget.traits(sync=True).items():
        if name in values and not _accepts(trait, widget, values[name]):
            label = _label(name, trait)
            if values[name] is None:
                return BadValue(f"{label} cannot be left empty. It must be {_wanted(trait)}.")
            return BadValue(f"{label} must be {_wanted(trait)}, not {_spelt(values[name])}.")
    return error


def with_label(message: str, widget: traitlets.HasTraits) -> str:
    """The engine's complaint about an option, with the option called as its control is."""
    name, verb, rest = message.partition(" should be ")
    trait = widget.traits(sync=True).get(name)
    if trait is None:
        return message
    # What only code can pass is no help to someone at a control.
    return _label(name, trait) + verb + _ONLY_IN_CODE.sub("", rest)


def _label(name: str, trait: Any) -> str:
    return "The " + trait.metadata.get("label", name.replace("_", " "))


def _accepts(trait: Any, widget: traitlets.HasTraits, value: Any) -> bool:
    if (value is None and trait.allow_none) or not hasattr(trait, "validate"):
        return True
    try:
        trait.validate(widget, trait.metadata.get("from_json", lambda v, _: v)(value, widget))
    except traitlets.TraitError:
        return False
    return True


def _wanted(trait: Any) -> str:
    if isinstance(trait, traitlets.Enum):
        return "one of " + ", ".join(map(_spelt, trait.values or ()))
    if isinstance(trait, traitlets.Int | traitlets.Float):
        number = "a whole number" if isinstance(trait, traitlets.Int) else "a number"
        return number + _range(trait.min, trait.max)
    return {traitlets.Bool: "on or off", traitlets.Unicode: "text"}.get(type(trait), trait.info())


def _range(*ends: float | None) -> str:
    low, high = (None if end is None or abs(end) == float("inf") else end for end in ends)
    if low is not None and high is not None:
        return f" from {low:g} to {high:g}"
    if low is not None:
        return f" of {low:g} or more"
    return "" if high is None else f" of {high:g} or less"


def _spelt(value: Any) -> str:
    return f"“{value}”" if isinstance(value, str) else str(value)
