"""A layout, and a table's reading under one."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list
from pref_widgets._names import in_prose
from pref_widgets.codegen import Traced
from pref_widgets.layouts import names
from pref_widgets.layouts.meanings import Meanings
from pref_widgets.layouts.preparation import Preparation, unused_name
from pref_widgets.layouts.roles import SHARED_ROLES, Guess, Option, Role
from pref_widgets.layouts.sample import Sample


class Call:
    """A task's constructor with its arguments, all but the table.

    Parameters
    ----------
    constructor : callable
        A task class, or one of its class methods.
    *arguments, **options
        What follows the table. Each must be a value that `repr` can spell.
    """

    def __init__(self, constructor: Callable[..., Any], /, *arguments: Any, **options: Any) -> None:
        self.constructor, self.arguments, self.options = constructor, arguments, options


class Candidate(NamedTuple):
    """A possible feature. `parts` has a column for each side or alternative, if it has several."""

    name: Hashable
    parts: dict[Any, Hashable] | None = None
    secondary: bool = False

    @property
    def columns(self) -> list[Hashable]:
        """Those that hold it."""
        return [self.name] if self.parts is None else list(self.parts.values())


class Layout:
    """One way in which tables record preferences.

    A subclass sets the first four attributes and implements `read`. The rest is optional.

    Attributes
    ----------
    name : str
        The value of the builder's `table_layout`.
    title : str
        Its entry in the builder's menu.
    sentence : str
        A reading in words, with the names of roles in braces.
    roles : tuple of Role
        The columns that say what was offered and what happened.
    options : tuple of Option
        What else the user may say.
    shared_roles : tuple of Role
        Those of the roles that every task has, such as weights, which apply here.
    precedence : int
        Guesses are tried from the lowest. The built-in layouts start at 10.
    proposes_features : bool
        Whether columns that describe the alternatives are used without being asked for.
    is_survey : bool
        Whether a bare `id` that repeats is a person's, and a question only a place in a survey.
    """

    name: str
    title: str
    sentence: str
    roles: tuple[Role, ...]
    options: tuple[Option, ...] = ()
    shared_roles: tuple[Role, ...] = SHARED_ROLES
    precedence = 0
    proposes_features = False
    is_survey = False

    @staticmethod
    def guess(sample: Sample) -> Iterable[Guess]:
        """Recognise the layout. Layouts that one search tells apart share this function.

        Parameters
        ----------
        sample : Sample
            The table.

        Returns
        -------
        iterable of Guess
            The likeliest first.
        """
        return ()

    def read(self, recipe: "Recipe", steps: Preparation, options: dict[str, Any]) -> Call:
        """Bring the table into shape, and say which constructor takes it.

        Parameters
        ----------
        recipe : Recipe
            The reading, and all else that the user chose.
        steps : Preparation
            The table. What is done to it here also becomes the generated code.
        options : dict
            Arguments for any constructor: the features, the link and the shared roles.

        Returns
        -------
        Call
            What makes the task from `steps.table`.
        """
        raise NotImplementedError

    def describe(self, reading: "Reading") -> str:
        """Put a reading into words.

        Parameters
        ----------
        reading : Reading
            The columns.

        Returns
        -------
        str
            By default `sentence`, with the roles' columns.
        """
        return self.sentence.format(**{role: reading.in_words(role) for role in reading.roles})

    def unexplained(self, sample: Sample, reading: "Reading") -> list[Hashable]:
        """Check a guess against the values. If anything counts against it, the user is asked.

        Parameters
        ----------
        sample : Sample
            The table.
        reading : Reading
            The guess.

        Returns
        -------
        list
            By default the columns with no role that hold the same entities, but often others
            than those that their row is about.
        """
        held = [sample[name] for name in reading.entity_columns if sample[name].is_label]
        entities = set().union(*(column.labels for column in held))
        stems = {column.stem for column in held}
        return [
            column.name
            for column in sample.columns
            if column.name not in reading.columns
            and (column.is_text or (column.is_whole and column.stem in stems))
            and len(column.labels & entities) > max(2, 0.6 * len(column.labels))
            and not column.says(names.BYSTANDERS)
            and np.any([column.same_as(one) for one in held], axis=0).mean() < 0.7
        ]

    def trial_rows(self, sample: Sample, reading: "Reading") -> pd.DataFrame:
        """Take a few whole decisions, on which to try features and readings.

        Parameters
        ----------
        sample : Sample
            The table.
        reading : Reading
            The columns.

        Returns
        -------
        DataFrame
            By default the sampled rows, or whole groups of the role `decision`.
        """
        decision = reading.columns_of("decision")
        return sample.whole(decision) if decision else sample.rows

    def tidy(self, reading: "Reading", steps: Preparation) -> None:
        """Leave out rows that say nothing. It is called only if `read` fails with them.

        Parameters
        ----------
        reading : Reading
            The columns.
        steps : Preparation
            The table. By default it loses the rows with a gap in a role of one column.
        """
        single = [role.name for role in self.roles if not role.many]
        steps.drop_gaps([name for role in single for name in reading.columns_of(role)])

    def meanings(self, sample: Sample, reading: "Reading") -> Meanings:
        """Read the labels in the role `outcome`, for the user to correct.

        Parameters
        ----------
        sample : Sample
            The table.
        reading : Reading
            The columns.

        Returns
        -------
        Meanings
            By default none.
        """
        return Meanings({}, [])

    def names_of_codes(self, meanings: Meanings) -> dict[Any, str]:
        """Name the alternatives that the table only numbers.

        Parameters
        ----------
        meanings : Meanings
            As the user corrected them.

        Returns
        -------
        dict
            The name of each code. By default none.
        """
        return {}

    def entity_columns(self, reading: "Reading") -> list[Hashable]:
        """List the columns through which a secondary table is linked to the alternatives.

        Parameters
        ----------
        reading : Reading
            The columns.

        Returns
        -------
        list
            By default those of the roles that are marked `entities`.
        """
        roles = [role.name for role in self.roles if role.entities]
        return [name for role in roles for name in reading.columns_of(role)]

    def entities(self, sample: Sample, reading: "Reading") -> set[Any]:
        """Collect the alternatives that occur in the sampled rows.

        Parameters
        ----------
        sample : Sample
            The table.
        reading : Reading
            The columns.

        Returns
        -------
        set
            Their labels.
        """
        listing = any(role.lists for role in self.roles)
        columns = [sample[name] for name in reading.entity_columns]
        return set().union(*(c.items if listing and c.lists else c.labels for c in columns))

    def spread_features(self, recipe: "Recipe", free: list[Hashable]) -> dict[str, Any]:
        """Find the features that have a column for each side or alternative.

        Parameters
        ----------
        recipe : Recipe
            The reading.
        free : list
            The columns with no role. Those that the layout reads by itself are removed from it.

        Returns
        -------
        dict
            For each feature, its column by side or alternative. By default none.
        """
        return {}


class Reading:
    """A layout, with the columns that play its roles and the values of its options.

    Parameters
    ----------
    layout : Layout
        The layout.
    values : mapping
        By the name of a role or an option; `reading[name]` gives one back. Other keys are ignored.
    """

    def __init__(self, layout: Layout, values: Mapping[str, Any]) -> None:
        self.layout = layout
        self.roles = {role.name: role for role in (*layout.roles, *layout.shared_roles)}
        self.values: dict[str, Any] = {}
        for name, role in self.roles.items():
            given = values.get(name)
            self.values[name] = tuple(as_list(given)) if role.many else given
        for name, _, choices in layout.options:
            given = values.get(name)
            self.values[name] = given if given in choices else next(iter(choices))

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reading) and vars(self) == vars(other)

    def __str__(self) -> str:
        return f"{self.layout.title}: {self.layout.describe(self)}."

    def replace(self, **values: Any) -> "Reading":
        """Copy the reading, with some changes.

        Parameters
        ----------
        **values
            By the name of a role or an option.

        Returns
        -------
        Reading
            The copy.
        """
        return Reading(self.layout, self.values | values)

    def in_words(self, *roles: str) -> str:
        """Name the columns of some roles.

        Parameters
        ----------
        *roles : str
            Their names.

        Returns
        -------
        str
            Such as “a” and “b”.
        """
        return in_prose([f"“{name}”" for role in roles for name in self.columns_of(role)])

    def columns_of(self, role: str) -> tuple[Hashable, ...]:
        """List the columns that play a role.

        Parameters
        ----------
        role : str
            Its name.

        Returns
        -------
        tuple
            Empty if the role is unfilled, or is not one of this layout's.
        """
        if role not in self.roles or self[role] is None:
            return ()
        return self[role] if self.roles[role].many else (self[role],)

    def argument(self, role: str) -> Any:
        """Spell a role's columns as a constructor takes them.

        Parameters
        ----------
        role : str
            Its name.

        Returns
        -------
        hashable or list
            One name, or a list of none or several. A name that is a tuple is also in a list.
        """
        found = list(self.columns_of(role))
        ambiguous = self.roles[role].many and found and isinstance(found[0], tuple)
        return found[0] if len(found) == 1 and not ambiguous else found

    @property
    def columns(self) -> list[Hashable]:
        """Those that say what was offered and what happened."""
        return [name for role in self.layout.roles for name in self.columns_of(role.name)]

    @property
    def entity_columns(self) -> list[Hashable]:
        """Those through which a secondary table is linked to the alternatives."""
        return self.layout.entity_columns(self)

    @property
    def answers(self) -> dict[str, Any]:
        """The options that have a value."""
        return {
            one.name: self[one.name] for one in self.layout.options if self[one.name] is not None
        }

    @property
    def unfilled(self) -> list[Role]:
        """The roles that are required and have no column."""
        return [r for r in self.layout.roles if r.required and not self.columns_of(r.name)]


@dataclass(frozen=True)
class Recipe:
    """All that decides a task.

    Attributes
    ----------
    sample : Sample
        The table.
    reading : Reading
        Its layout and roles.
    meanings : Meanings
        What the outcome's labels stand for.
    code_names : dict
        Names for alternatives that are given as 1, 2, 3.
    features : list of Candidate
        Those in use.
    levels : list of Candidate
        Those of them that are numbers, but get an effect for each value.
    secondary : Traced or None
        The secondary table.
    link : dict
        The primary columns that each of its keys matches.
    split_column : hashable
        A column in which no row may have a gap, if `drop_incomplete`.
    drop_incomplete, one_row_per_game, day_first : bool
        As in the builder.
    """

    sample: Sample
    reading: Reading
    meanings: Meanings
    code_names: dict[Any, str] = field(default_factory=dict)
    features: list[Candidate] = field(default_factory=list)
    levels: list[Candidate] = field(default_factory=list)
    secondary: Traced | None = None
    link: dict[Hashable, list[Hashable]] = field(default_factory=dict)
    split_column: Hashable = None
    drop_incomplete: bool = False
    one_row_per_game: bool = False
    day_first: bool | None = None

    @property
    def candidates(self) -> list[Candidate]:
        """The table's possible features. Those spread over several columns come first."""
        taken = {name for role in self.reading.roles for name in self.reading.columns_of(role)}
        free = [column.name for column in self.sample.columns if column.name not in taken]
        spread = self.reading.layout.spread_features(self, free)
        known = set(map(str, self.sample.table.columns))
        found = [Candidate(unused_name(stem, known), parts) for stem, parts in spread.items()]
        taken = {name for candidate in found for name in candidate.columns}
        return found + [Candidate(name) for name in free if name not in taken]

    @property
    def numbers_as_text(self) -> list[Hashable]:
        """The features' columns that must first be read as numbers."""
        used = (name for one in self.features if not one.secondary for name in one.columns)
        return [name for name in used if self.sample[name].is_numbers_as_text]
