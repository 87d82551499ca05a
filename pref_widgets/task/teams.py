"""The players of each line-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from pref_widgets._labels import flatten, sorted_codes
from pref_widgets._ragged import bounds_of


@dataclass(frozen=True, eq=False)
class Teams:
    """`members` has a row for each of a task's entities, and a 1 for each of its `players`."""

    players: pd.Index
    members: sparse.csr_array

    @classmethod
    def of_codes(cls, players: pd.Index, sizes: np.ndarray, codes: np.ndarray) -> Self:
        """From each line-up's size, and the numbers of their players, one line-up after another."""
        parts = np.ones(len(codes)), codes, bounds_of(sizes)
        return cls(players, sparse.csr_array(parts, shape=(len(sizes), len(players))))

    @classmethod
    def of_lineups(cls, lineups: Sequence[Any]) -> Self:
        sizes, items = flatten(list(lineups))
        codes, players = sorted_codes(items)
        return cls.of_codes(players, sizes, codes)

    def take(self, lineups: np.ndarray) -> "Teams":
        """These line-ups, with only their own players."""
        members = self.members[lineups]
        plays = np.bincount(members.indices, minlength=len(self.players)) > 0
        codes = (np.cumsum(plays) - 1)[members.indices]
        return self.of_codes(self.players[plays], np.diff(members.indptr), codes)
