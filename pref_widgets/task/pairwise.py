"""Games between two sides."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from pref_widgets._labels import Factor, as_list
from pref_widgets._problems import TaskError
from pref_widgets._values import as_numbers
from pref_widgets.data_processing import UNKNOWN, SubsetPosetVec
from pref_widgets.task.arguments import takes_shared_arguments
from pref_widgets.task.core import PrefTask
from pref_widgets.task.reading import (
    TIE_LABELS,
    Offers,
    TableReader,
    games_in_matrix,
    offers_in_columns,
    offers_of_teams,
    read_game_outcomes,
    team_columns,
)
from pref_widgets.task.sources import counted_if_dask


@takes_shared_arguments
class PairwiseComparisonTask(PrefTask):
    """One game per row, with its two sides in two columns.

    Parameters
    ----------
    primary_table : DataFrame or path
        A pandas, Polars or Arrow frame, or the path of a file.
    primary_table_alternatives_names : list of two column names
        The sides.
    primary_table_target_name : column name, optional
        The outcome: 1 and 0 or a share of the win, the winner's name, the winning column's name, a
        draw, or labels such as H, D and A. For winner and loser columns, it is the winner column.
        Leave it out to only predict.
    target_column_correspondence : column name, optional
        The side that a target of 1 stands for.
    target_type_kwargs : dict, optional
        Sizes to check the outcomes against: `top_size` and `boot_size`, the numbers chosen and not
        chosen, or `top_size_const` and `boot_size_const`, whether those never vary.
    tie_labels : collection, default=TIE_LABELS
        The target's values for a draw, in any letter case.
    outcomes : dict, optional
        The first side's share of the win for each label, as in ``{"H": 1, "D": 0.5, "A": 0}``, or
        None for a game with no result. Common labels need none.
    paired_features : dict, optional
        Features with a column for each side, as in ``{"seed": ["home_seed", "away_seed"]}``.
    {shared}
    """

    def __init__(
        self,
        primary_table: Any,
        primary_table_alternatives_names: Sequence[Hashable],
        primary_table_target_name: Hashable = None,
        target_column_correspondence: Hashable = None,
        secondary_table: Any = None,
        secondary_to_primary_link: Mapping[Hashable, Any] | None = None,
        target_type_kwargs: Mapping[str, Any] | None = None,
        features_to_use: Any = "secondary",
        *,
        tie_labels: Collection[Any] = TIE_LABELS,
        outcomes: Mapping[Any, float | None] | None = None,
        paired_features: Mapping[Hashable, Sequence[Hashable]] | None = None,
        **shared: Any,
    ) -> None:
        sides = _two(primary_table_alternatives_names, "alternatives")
        target, flagged = primary_table_target_name, target_column_correspondence
        if flagged is not None and flagged not in sides:
            message = f"target_column_correspondence must be one of {sides}, not {flagged!r}."
            raise TaskError(message, "correspondence", flagged)
        self.positive_position = 0 if flagged is None else sides.index(flagged)
        shared.update(
            secondary_table=secondary_table, secondary_to_primary_link=secondary_to_primary_link
        )
        keys = [*sides, target]
        primary_table = counted_if_dask(
            primary_table, keys, features_to_use, paired_features, shared
        )
        table = TableReader(primary_table, [*sides, target if flagged is None else None])
        offers = _with_paired_features(offers_in_columns(table, sides), paired_features)
        shares = (
            None
            if target is None
            else read_game_outcomes(offers, target, flagged, tie_labels, outcomes)
        )
        truth = _games(offers, shares)
        offers.check_sizes(target, target_type_kwargs, truth)
        self._read(offers, truth, target, features_to_use, shared)

    @classmethod
    @takes_shared_arguments
    def from_scores(
        cls,
        table: Any,
        alternatives: Sequence[Hashable],
        scores: Sequence[Hashable],
        features_to_use: Any = "secondary",
        *,
        paired_features: Mapping[Hashable, Sequence[Hashable]] | None = None,
        **shared: Any,
    ) -> Self:
        """The higher score wins and equal scores draw. A game with no score is not yet played.

        Parameters
        ----------
        table : DataFrame or path
            A pandas, Polars or Arrow frame, or the path of a file.
        alternatives : list of two column names
            The sides.
        scores : list of two column names
            Their scores, in the same order.
        paired_features : dict, optional
            Features with a column for each side, as in ``{"seed": ["home_seed", "away_seed"]}``.
        {shared}

        Returns
        -------
        PairwiseComparisonTask
            A game for each row.
        """
        sides, scores = _two(alternatives, "alternatives"), _two(scores, "scores")
        table = counted_if_dask(table, [*sides, *scores], features_to_use, paired_features, shared)
        offers = offers_in_columns(TableReader(table, sides), sides)
        offers = _with_paired_features(offers, paired_features)
        return cls.__new__(cls)._read(offers, *_by_scores(offers, scores), features_to_use, shared)

    @classmethod
    @takes_shared_arguments
    def from_teams(
        cls,
        table: Any,
        alternatives: Sequence[Any],
        target: Hashable = None,
        scores: Sequence[Hashable] | None = None,
        features_to_use: Any = "secondary",
        *,
        outcomes: Mapping[Any, float | None] | None = None,
        paired_features: Mapping[Hashable, Sequence[Hashable]] | None = None,
        **shared: Any,
    ) -> Self:
        """Games between teams of any size, for a leaderboard of their players.

        With neither `target` nor `scores`, the first side won every game. A link matches the
        players through all of their columns, and a team has the sum of its players' features.

        Parameters
        ----------
        table : DataFrame or path
            A pandas, Polars or Arrow frame, or the path of a file.
        alternatives : list of two sides
            Each is a list of columns, as in ``[["a1", "a2"], ["b1", "b2"]]``, or one column of
            lists or of text such as "Ana & Ben". An empty cell makes a smaller team.
        target : column name, optional
            1 where the first side won, 0 where it lost, and 0.5 for a draw; or labels for those.
        scores : list of two column names, optional
            The sides' scores. A game with no score is not yet played.
        outcomes : dict, optional
            The first side's share of the win for each label, as in ``{"W": 1, "L": 0}``, or None
            for a game with no result. Common labels need none.
        paired_features : dict, optional
            Features with a column for each side, as in ``{"seed": ["home_seed", "away_seed"]}``.
        {shared}

        Returns
        -------
        PairwiseComparisonTask
            Its entities are the distinct line-ups, and `teams` says who plays in each.
        """
        sides = team_columns(alternatives)
        if target is not None and scores is not None:
            raise TaskError("Name the target or the scores, not both.", "target")
        source = TableReader(table, [*sides[0], *sides[1]])
        offers = _with_paired_features(offers_of_teams(source, sides), paired_features)
        if scores is not None:
            truth, target = _by_scores(offers, _two(scores, "scores"))
        else:
            target = sides[0][0] if target is None else target
            is_flag = (
                target not in offers.columns
                and not (
                    as_numbers(source.labels(target, "target", missing_ok=True).labels) > 1
                ).any()
            )
            flagged = sides[0][0] if is_flag else None
            truth = _games(offers, read_game_outcomes(offers, target, flagged, outcomes=outcomes))
        return cls.__new__(cls)._read(offers, truth, target, features_to_use, shared)

    @classmethod
    @takes_shared_arguments
    def from_matrix(cls, wins: Any, features_to_use: Any = "secondary", **shared: Any) -> Self:
        """A square matrix of how often each row beat each column.

        A link matches the entities through ``["winner", "loser"]``.

        Parameters
        ----------
        wins : DataFrame, 2D array or path
            The entities are named by the columns, and by the index or the first column. Halves are
            draws. The diagonal, blank cells and totals are passed over.
        {shared}

        Returns
        -------
        PairwiseComparisonTask
            A counted game for each result that occurred.
        """
        for role in ("weights", "sampling_weights", "groups", "time", "slices"):
            if shared.get(role) is not None:
                raise TaskError(f"A win matrix has no column of {role}: list the games.", role)
        offers = offers_in_columns(TableReader(games_in_matrix(wins), []), ["winner", "loser"])
        truth = _games(offers, read_game_outcomes(offers, "share", "winner"))
        shared["weights"] = "games"
        return cls.__new__(cls)._read(offers, truth, "share", features_to_use, shared)


def _two(names: Any, role: str) -> list[Hashable]:
    names = as_list(names)
    if len(names) != 2 or names[0] == names[1]:
        raise TaskError(f"The {role} must be two different columns, not {names}.", role)
    return names


def _with_paired_features(
    offers: Offers, features: Mapping[Hashable, Sequence[Hashable]] | None
) -> Offers:
    for name, columns in (features or {}).items():
        offers.features[name] = dict(enumerate(_two(columns, "features")))
    return offers


def _by_scores(offers: Offers, scores: list[Hashable]) -> tuple[SubsetPosetVec, Hashable]:
    """The games, and the column to blame for a missing outcome."""
    first, second = (offers.table.numbers(name, "scores") for name in scores)
    unscored = np.isnan(first), np.isnan(second)
    codes = np.where(unscored[0] | unscored[1], -1, 1 + (first > second) - (first < second))
    offers.skips_unanswered = np.array_equal(*unscored)  # One score alone is a slip.
    blamed = scores[0] if (unscored[0] > unscored[1]).any() else scores[1]
    return _games(offers, Factor(codes, np.array([0, 0.5, 1]))), blamed


def _games(offers: Offers, shares: Factor | None) -> SubsetPosetVec:
    """`shares` holds the first side's share of each win."""
    games = SubsetPosetVec.from_arrays(offers.entities, offers.segments, offers.codes, paired=True)
    games.columns = tuple(offers.columns)
    if shares is not None:
        by_label = np.column_stack([shares.labels < 0.5, shares.labels > 0.5]).astype(np.int8)
        # Both sides' levels are looked up at once, as one 16-bit number.
        games.levels = shares.lookup(by_label.view(np.int16).ravel(), UNKNOWN).view(np.int8)
        if (shares.labels % 0.5 > 0).any():
            games.shares = shares.lookup(shares.labels, np.nan)
    return games
