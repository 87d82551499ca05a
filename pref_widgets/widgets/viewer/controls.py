"""Controls for a page's settings. Each is a block, so it may also stand among the others."""

from collections.abc import Iterable, Mapping
from typing import Any

from pref_widgets.widgets.viewer.blocks import Block


def choice(
    setting: str, label: str, options: Mapping[Any, str], default: Any = None, look: str = "menu"
) -> Block:
    """Make a choice of one among several values.

    Parameters
    ----------
    setting : str
        The name of the setting.
    label : str
        The control's caption.
    options : dict
        The text of each value. Values are text, numbers or None; an entity goes by its label.
    default : object, optional
        The value that is shown while the setting is None.
    look : {"menu", "buttons"}, default="menu"
        Buttons suit two or three short options.

    Returns
    -------
    Block
    """
    pairs = list(map(list, options.items()))
    return _control(look, setting, label, options=pairs, default=default)


def chips(
    setting: str, label: str, names: Iterable[str], default: Iterable[str] = (), fewest: int = 0
) -> Block:
    """Make a choice of several names, in order.

    Parameters
    ----------
    setting : str
        The name of the setting, such as a `Names` of entities.
    label : str
        The control's caption.
    names : iterable of str
        The labels to choose from. There may be thousands.
    default : iterable of str, default=()
        Those that are shown while the setting is empty.
    fewest : int, default=0
        How many cannot be removed.

    Returns
    -------
    Block
    """
    return _control("chips", setting, label, names=[*names], default=[*default], fewest=fewest)


def field(setting: str, label: str, look: str) -> Block:
    """Make a box to tick or to type in.

    Parameters
    ----------
    setting : str
        The name of the setting.
    label : str
        The control's caption.
    look : {"checkbox", "number", "search"}
        An empty number box sets None.

    Returns
    -------
    Block
    """
    return _control(look, setting, label)


def link(label: str, **values: Any) -> Block:
    """Make a link that changes settings.

    Parameters
    ----------
    label : str
        Its text.
    **values
        The new value of each setting, as JSON. An entity goes by its label.

    Returns
    -------
    Block
    """
    return Block({"type": "link", "label": label, "values": values})


def _control(look: str, setting: str, label: str, **details: Any) -> Block:
    return Block({"type": look, "setting": setting, "label": label, **details})
