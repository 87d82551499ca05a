"""What a layout asks of the user: columns for its roles, and values for its options."""

from typing import Any, NamedTuple


class Role(NamedTuple):
    """A part that a column plays in a layout.

    Parameters
    ----------
    name : str
        The builder's trait, and the key in a `Reading`. Layouts may share a name.
    label : str
        What the form calls it.
    required : bool, default=True
        Whether the table cannot be read without it.
    many : bool, default=False
        Whether it takes a list of columns.
    entities : bool, default=False
        Whether its columns name the alternatives. A secondary table is linked through those.
    lists : bool, default=False
        Whether a cell may hold a list.
    """

    name: str
    label: str
    required: bool = True
    many: bool = False
    entities: bool = False
    lists: bool = False


class Option(NamedTuple):
    """A question about a table that no column answers.

    Parameters
    ----------
    name : str
        The builder's trait, and the key in a `Reading`. Layouts may share a name.
    label : str
        What the form calls it.
    choices : dict
        The words for each value. The first value is the default.
    """

    name: str
    label: str
    choices: dict[Any, str]


class Guess:
    """One way in which a table could be read.

    Parameters
    ----------
    layout : str
        The layout's name.
    **values
        The column, or the tuple of columns, for each role, and the value of each option.
    """

    def __init__(self, layout: str, /, **values: Any) -> None:
        self.layout, self.values = layout, values


# Every task constructor takes these, under the same names.
SHARED_ROLES = (
    Role("weights", "Weights", required=False),
    Role("groups", "Groups", required=False),
)
BEST_VALUE = Option(
    "ascending", "Best value", {True: "Lowest, as a rank", False: "Highest, as points"}
)
UNRANKED = Option("unranked_last", "With no rank", {True: "Comes last", False: "Did not take part"})
