"""The layouts that the builder offers."""

from pref_widgets.layouts import games, long, rows, wide
from pref_widgets.layouts.layout import Layout
from pref_widgets.layouts.roles import Option, Role

LAYOUTS: dict[str, Layout] = {}


def register_layout(layout: Layout) -> None:
    """Offer a layout in every builder that is opened from now on.

    Parameters
    ----------
    layout : Layout
        It replaces any layout of the same name.

    Raises
    ------
    ValueError
        If another layout uses the name of one of its roles or options for another kind of value.
    """
    others = [other for other in LAYOUTS.values() if other.name != layout.name]
    kinds = {one.name: _kind(one) for other in others for one in _controls(other)}
    for one in _controls(layout):
        if kinds.setdefault(one.name, _kind(one)) != _kind(one):
            raise ValueError(f"{one.name!r} already takes {kinds[one.name]}. Choose another name.")
    LAYOUTS[layout.name] = layout


def unregister_layout(name: str) -> None:
    """Stop offering a layout. Builders that are open keep it.

    Parameters
    ----------
    name : str
        The layout's name.
    """
    del LAYOUTS[name]


def _controls(layout: Layout) -> list[Role | Option]:
    return [*layout.roles, *layout.shared_roles, *layout.options]


def _kind(control: Role | Option) -> str:
    if isinstance(control, Option):
        return "an option's value"
    return "a list of columns" if control.many else "one column"


for _layout in (
    games.GamesWithOutcome,
    games.WinnerAndLoser,
    games.GamesWithScores,
    games.WinCounts,
    games.Fixtures,
    games.TeamGames,
    games.WinMatrix,
    rows.ListedChoices,
    long.LongChoices,
    long.ChoiceBlocks,
    wide.WideChoices,
    rows.ListedRankings,
    long.LongRankings,
    rows.RankColumns,
    rows.PlaceColumns,
    long.JudgesSheet,
    rows.PrefLibLines,
    rows.Entrants,
    long.LongBestWorst,
    long.CodedBestWorst,
    rows.BestWorstColumns,
    rows.BestWorstMarks,
):
    register_layout(_layout())
