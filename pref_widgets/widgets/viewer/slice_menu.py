"""The setting `slice`, which several pages share."""

from typing import Any

from pref_widgets._names import labels_for
from pref_widgets.widgets.traits import Label, known
from pref_widgets.widgets.viewer import controls
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import Page

SLICE = {"slice": Label()}


def slices_of(page: Page) -> dict[Any, str]:
    found = getattr(page.model, "slices_", None)
    return {} if found is None else labels_for(found.tolist())


def slice_option(page: Page) -> dict[str, Any]:
    """The argument for the chosen slice. A model with no slices shows the whole task."""
    slices, wanted = slices_of(page), page.at.slice
    return {"slice": known(wanted, slices, "slice")} if slices and wanted is not None else {}


def slice_menu(page: Page) -> Block:
    if not (slices := slices_of(page)):
        return Block(None)
    title = str(page.trained.column_names.get("slices", "slice"))
    options: dict[Any, str] = {None: "All", **{label: label for label in slices.values()}}
    return controls.choice("slice", title[:1].upper() + title[1:], options)


def carried_slice(page: Page) -> dict[str, Any]:
    return {"slice": known(page.at.slice, slices_of(page))}
