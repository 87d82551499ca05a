"""The outputs that show a widget, in a notebook that someone watches or in a headless run."""

import os
from typing import Any, ClassVar

from IPython import get_ipython
from IPython.display import display

from pref_widgets.widgets import runtime

# Saved in notebooks, and read by js/src/lab/output.ts. The format is in docs/saving.md.
OUTPUT_MIME = "application/vnd.pref-widgets.output+json"
OUTPUT_VERSION = 2
WIDGET_MIME = "application/vnd.jupyter.widget-view+json"

Bundle = dict[str, Any]


def is_unattended() -> bool:
    """nbconvert and its like tell the kernel that no one is there to answer `input()`."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and kernel.get_parent().get("content", {}).get("allow_stdin") is False


def is_export() -> bool:
    """Whether the outputs outlive the kernel before anyone sees them. Voilà's do not."""
    return is_unattended() and not any(name.startswith("VOILA_") for name in os.environ)


class Output:
    """One display of a widget.

    Our JupyterLab extension keeps a saved output up to date by itself. Other hosts rebuild the live
    view at each update, so they get only the one that replaces unfinished work.
    """

    _script_is_out: ClassVar[bool] = False

    def __init__(self, bundle: Bundle, metadata: Bundle, finished: bool) -> None:
        self.exported = is_export()
        self._metadata, self._finished = metadata, finished
        # One script draws all the charts of an exported page.
        self._has_script = self.exported and not Output._script_is_out
        Output._script_is_out |= self._has_script
        self._handle = display(self._shown(bundle), metadata=metadata, raw=True, display_id=True)

    def follow(self, bundle: Bundle) -> None:
        """Take a later snapshot, of finished work."""
        if self.exported or not self._finished:
            self._finished = True
            self._handle.update(self._shown(bundle), metadata=self._metadata, raw=True)

    def _shown(self, bundle: Bundle) -> Bundle:
        if not self.exported:
            return bundle
        # nbconvert would prefer the widget, which it fetches from a CDN and which cannot answer.
        still = {mime: content for mime, content in bundle.items() if mime != WIDGET_MIME}
        if self._has_script:
            still["text/html"] += runtime.page_script()
        return still
