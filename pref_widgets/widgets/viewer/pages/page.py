"""What every page of the viewer gives."""

from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from pref_widgets.charts.spec import Spec
from pref_widgets.codegen import Code
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.viewer.subject import Subject

# The data of a chart that the browser feeds.
ROWS = {"name": "rows"}
IMPORT_EVALUATION = "from pref_widgets import evaluation"
MOST_ROWS = 1000


class Settings(NamedTuple):
    """The controls that decide what Python computes."""

    model: str
    scale: str
    selected: Any
    offer: Any
    feature_values: Any


class Listing(NamedTuple):
    """The controls that the browser applies by itself to what Python has sent."""

    search: str
    sort: str
    top: int


class Sources(NamedTuple):
    """What generated code calls the model on view, all of them, and any task to judge them on."""

    model: Code
    models: Code
    task: Code | None


class Page:
    """One view of one model. Long work belongs in `table` and `content`, which a job calls."""

    title: ClassVar[str]
    # What a report says of how the page is made.
    method: ClassVar[str] = ""
    # The columns of `readable` that hold names, and not numbers.
    name_columns: ClassVar[tuple[str, ...]] = ()
    shows_record: ClassVar[bool] = False
    shows_all_models: ClassVar[bool] = False

    def __init__(self, subject: Subject, at: Settings) -> None:
        self.subject, self.at = subject, at
        self.model = subject.models[at.model]
        self.labels = subject.entities.by_name

    @staticmethod
    def suits(model: Any) -> bool:
        return True

    def serves(self, at: Settings) -> bool:
        """Whether it would be the same under these settings."""
        return at.model == self.at.model

    @cached_property
    def table(self) -> pd.DataFrame:
        raise NotImplementedError

    @cached_property
    def content(self) -> dict[str, Any]:
        """For the browser, as in js/src/viewer/state.ts."""
        raise NotImplementedError

    def caption(self) -> str:
        """How to read it."""
        return ""

    def download(self, listing: Listing) -> pd.DataFrame:
        return self.table

    def code(self, sources: Sources, listing: Listing) -> str:
        """A script whose last expression is `download`."""
        raise NotImplementedError

    def chart(self, listing: Listing) -> Spec:
        raise NotImplementedError

    def readable(self, listing: Listing) -> pd.DataFrame:
        """The numbers on screen, spelt as they are there."""
        raise NotImplementedError

    def left_out(self, listing: Listing) -> str:
        """What `readable` lacks of the whole table."""
        return ""

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        """Its snapshot."""
        numbers = snapshot.table(self.readable(listing), self.name_columns)
        remarks = f"{self.caption()} {self.left_out(listing)}".strip()
        return [snapshot.figure(self.chart(listing), numbers), snapshot.caption(remarks)]
