"""What every page of the viewer gives, and the registry of pages."""

from collections.abc import Callable, Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar

import pandas as pd
import traitlets

from pref_widgets.charts.spec import Spec
from pref_widgets.task import PrefTask
from pref_widgets.widgets.traits import Name, Names
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.subject import Subject, TaskChange, Variables

IMPORT_EVALUATION = "from pref_widgets import evaluation"
MOST_ROWS = 1000


class Page:
    """One view of a model. Subclass it, and pass the class to `register_page`.

    A subclass sets `name` and `title`, and implements `table`, `blocks` and `code`. The viewer
    calls `table` and `blocks` in a job that can be cancelled, so long work belongs in those two.

    Parameters
    ----------
    subject : Subject
        The models and the task on view.
    at : namespace
        The value of each setting, and of `model_name` and `selected`.

    Attributes
    ----------
    name, title : str
        The value of `viewer.view` that shows the page, and the text of its tab.
    method : str
        What a report says of how the page is made.
    settings : dict of str to trait
        Each becomes a trait of the viewer. Pages may share one. Changing one makes the page anew,
        unless it is tagged `in_browser=True`: then all that the page has cached is kept.
    shows_record, shows_all_models : bool
        Whether the selected entity's record stands beside it, and whether it is of every model.
    changes_task : bool
        Whether it has a `change`. Such a page sees the models as they were before it.
    model, trained, labels
        The model on view, the task that it was fitted to, and the text of each entity.
    progress : callable
        Long work calls `progress(done, total)`, which moves the bar and lets Cancel stop it.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    method: ClassVar[str] = ""
    settings: ClassVar[Mapping[str, traitlets.TraitType]] = {}
    shows_record = False
    shows_all_models: ClassVar[bool] = False
    changes_task: ClassVar[bool] = False

    def __init__(self, subject: Subject, at: SimpleNamespace) -> None:
        self.subject, self.at = subject, at
        self.model = subject.models[at.model_name]
        self.trained: PrefTask = self.model.task_
        self.labels = subject.entities.by_name
        self.progress: Callable[[float, float], None] = lambda done, total: None

    @cached_property
    def task(self) -> PrefTask:
        """The decisions that models are judged on: the viewer's task, or those of the fit."""
        return self.subject.evidence(self.at.model_name)

    @property
    def data(self) -> PrefTask:
        """The decisions of the fit, with their table if the viewer was given it."""
        return self.subject.fitted_data(self.at.model_name)

    def change(self) -> TaskChange | None:
        """Give the change to the task after which the other pages show a new fit.

        Returns
        -------
        TaskChange or None
            None where the settings call for no change.
        """
        return None

    def suits(self) -> bool:
        """Say whether the model and the task have what this page needs. It must be quick.

        Returns
        -------
        bool
            Whether the page gets a tab.
        """
        return True

    def controls(self) -> list[Block]:
        """Declare the toolbar, which shows even if the page's work fails. It must be quick.

        Returns
        -------
        list of Block
            Made with `controls`.
        """
        return []

    @cached_property
    def table(self) -> pd.DataFrame:
        """The page's numbers."""
        raise NotImplementedError

    def blocks(self) -> list[Block]:
        """Declare what is on screen, and so in the snapshot and the report.

        Returns
        -------
        list of Block
            Made with `blocks`, from top to bottom.
        """
        raise NotImplementedError

    def download(self) -> pd.DataFrame:
        """Give what the Table button saves.

        Returns
        -------
        DataFrame
            By default `table`.
        """
        return self.table

    def chart(self) -> Spec | None:
        """Give what the Chart button saves.

        Returns
        -------
        dict or None
            A spec: by default that of the first chart on the page.
        """
        return next((block.chart for block in self.blocks() if block.chart), None)

    def code(self, variables: Variables) -> str:
        """Write a script whose last expression is `download()`.

        Parameters
        ----------
        variables : Variables
            The source of `model`, `models`, `task` and `data`.

        Returns
        -------
        str
            The script. Users' names reach it only through `codegen.call` or `codegen.literal`.
        """
        raise NotImplementedError

    def cache_key(self) -> Any:
        """Return all that the page's cached results depend on, besides the model."""
        settings = self.settings.items()
        return [getattr(self.at, n) for n, trait in settings if "in_browser" not in trait.metadata]

    def carried(self) -> dict[str, Any]:
        """Return its settings, which were made for other data, as far as they apply to these."""
        kept = {name: getattr(self.at, name) for name in self.settings}
        for name, value in kept.items():
            if isinstance(self.settings[name], Names):
                kept[name] = [entity for entity in value or [] if entity in self.labels] or None
            elif isinstance(self.settings[name], Name) and value not in self.labels:
                kept[name] = None
        return kept

    def _reuse(self, other: "Page | None") -> None:
        """Take over the results of `other`, if they would be the same."""
        if other and type(other) is type(self) and other._identity() == self._identity():
            vars(self).update(vars(other) | vars(self))

    def _identity(self) -> tuple[Any, ...]:
        return self.subject, self.at.model_name, self.cache_key()


PAGES: dict[str, type[Page]] = {}


def register_page(page: type[Page]) -> type[Page]:
    """Add a page to every viewer that is made from now on. It can be used as a decorator.

    Parameters
    ----------
    page : subclass of Page
        Its tab comes last. A page of the same name is replaced.

    Returns
    -------
    subclass of Page
        `page` itself.
    """
    PAGES[page.name] = page
    return page
