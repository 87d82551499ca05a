"""Games between teams: each side's players, from columns, lists or text."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import Factor, LabelLists, as_list, flatten, positions_in, sorted_union
from pref_widgets._problems import TaskError
from pref_widgets._ragged import Segments
from pref_widgets.task.reading.offers import Offers, require_cells
from pref_widgets.task.reading.table import TableReader
from pref_widgets.task.teams import Teams

_MARKS = ("|", ";", "/", "&", "+", " and ", ",")  # Names hold commas more often than the others.


def team_columns(sides: Any) -> list[list[Hashable]]:
    """The columns of each of the two sides."""
    columns = [as_list(side) for side in as_list(sides)]
    names = [name for side in columns for name in side]
    if len(columns) != 2 or not all(columns) or len(set(names)) < len(names):
        message = "The teams must be two lists of different columns, as in [[a1, a2], [b1, b2]],"
        raise TaskError(f"{message} or two columns of lists; not {sides!r}.", "alternatives")
    return columns


def offers_of_teams(table: TableReader, sides: list[list[Hashable]]) -> Offers:
    """Games whose entities are the distinct line-ups, as tuples of players."""
    players, grid = _player_grid(table, sides)
    width, grid = grid.shape[-1], grid.ravel()
    plays = grid >= 0
    sizes = Segments(2 * len(table), width).sum(plays)
    for side, columns in enumerate(sides):
        if not sizes[side::2].all():
            raise table.error("alternatives", columns[0], "names no player", sizes[side::2] == 0)
    games = Segments.of_sizes(sizes[::2] + sizes[1::2])
    members = Offers(table, [*sides[0], *sides[1]], players, games, grid[plays])
    players, gap = members.entities, len(members.entities)
    grid[plays], grid[~plays] = members.codes, gap
    lineups = np.sort(grid.reshape(-1, width), axis=1)
    lineups[lineups == gap] = -1
    codes, examples = _distinct_rows(lineups, gap)
    lineups = lineups.take(examples, axis=0)
    teams = Teams.of_codes(players, sizes[examples], lineups[lineups >= 0])
    entities = _tuples(players, lineups, sizes[examples])
    offers = Offers(table, [side[0] for side in sides], entities, Segments(len(table), 2), codes)
    offers.teams, offers.members, offers.notes = teams, members, members.notes
    return offers


def _player_grid(table: TableReader, sides: list[list[Hashable]]) -> tuple[pd.Index, np.ndarray]:
    """The players, and games x sides x places of their numbers, with -1 for an empty place."""
    parts = [_side(table, columns) for columns in sides]
    players = sorted_union([column.labels for part in parts for column in part])
    grid = np.full((len(table), 2, max(map(len, parts))), -1, dtype=np.int32)
    for side, part in enumerate(parts):
        for place, column in enumerate(part):
            column.lookup(positions_in(players, column.labels), out=grid[:, side, place])
    return players, grid


def _side(table: TableReader, columns: Sequence[Hashable]) -> list[Factor]:
    """The player in each place."""
    if len(columns) > 1:
        return table.places(columns, "alternatives")
    sizes, items = _split(table.cells(columns[0], "alternatives"))
    sizes = sizes.clip(0)
    width = max(1, sizes.max())
    require_cells(len(sizes), width, "alternatives")
    grid = np.full((len(sizes), width), -1)
    grid[np.arange(width) < sizes[:, None]] = items.codes
    return [Factor(codes, items.labels) for codes in grid.T]


def _split(cells: LabelLists) -> LabelLists:
    """Text such as "Ana & Ben" lists players, if many cells have the same mark."""
    labels = cells.items.labels
    if (cells.sizes > 1).any() or pd.api.types.infer_dtype(labels) != "string":
        return cells
    examples = labels[:: max(1, len(labels) // 500)]
    for mark in _MARKS:
        if sum(mark in text for text in examples) > 0.3 * len(examples):
            names = [[it.strip() for it in text.split(mark) if it.strip()] for text in labels]
            return cells.spelt_as(flatten(names))
    return cells


def _distinct_rows(lineups: np.ndarray, n_players: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's number among the sorted distinct rows, and one row of each."""
    rows, base = np.arange(len(lineups)), n_players + 1
    keys, largest = np.zeros(len(rows), dtype=np.int64), np.iinfo(np.int64).max
    for column in lineups.T:
        if int(keys.max()) >= largest // base - 1:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + (column + 1)
    if int(keys.max()) >= largest // len(rows) - 1:
        keys = np.unique(keys, return_inverse=True)[1]
    keys, order = np.divmod(np.sort(keys * len(rows) + rows), len(rows))  # Faster than argsort.
    is_new = np.diff(keys, prepend=-1) > 0
    codes = np.empty(len(rows), dtype=np.int32)
    codes[order] = np.cumsum(is_new) - 1
    return codes, order[is_new]


def _tuples(players: pd.Index, lineups: np.ndarray, sizes: np.ndarray) -> pd.Index:
    names, tuples = players.to_numpy(dtype=object), np.empty(len(sizes), dtype=object)
    for size in np.flatnonzero(np.bincount(sizes)):
        rows = np.flatnonzero(sizes == size)
        places = [names.take(column[rows]) for column in lineups.T[:size]]
        tuples[rows] = np.fromiter(zip(*places, strict=True), dtype=object, count=len(rows))
    return pd.Index(tuples, dtype=object, tupleize_cols=False, copy=False)
