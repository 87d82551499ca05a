"""Games between two sides."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from pref_widgets._labels import Factor, as_list, positions_in
from pref_widgets._names import did_you_mean, folded
from pref_widgets._problems import TaskError, listing
from pref_widgets._values import as_numbers
from pref_widgets.data_processing import UNKNOWN, SubsetPosetVec
from pref_widgets.task.arguments import takes_shared_arguments
from pref_widgets.task.core import PrefTask
from pref_widgets.task.offers import Offers, offers_in_columns
from pref_widgets.task.sources import counted_if_dask
from pref_widgets.task.table import TableReader

TIE_LABELS = ("tie", "draw", "tie (bothbad)", "both_bad")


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
        The outcome: 1 and 0 or a share of the win, the winner's name, the winning column's name, or
        a draw. For winner and loser columns, it is the winner column. Leave it out to only predict.
    target_column_correspondence : column name, optional
        The side that a target of 1 stands for.
    target_type_kwargs : dict, optional
        Sizes to check the outcomes against: `top_size` and `boot_size`, the numbers chosen and not
        chosen, or `top_size_const` and `boot_size_const`, whether those never vary.
    features_to_use : column name, list of names, "all" or None, default="all"
        The columns to use as features. "all" takes each usable column that has no other role.
    tie_labels : collection, default=TIE_LABELS
        The target's values for a draw, in any letter case.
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
        features_to_use: Any = "all",
        *,
        tie_labels: Collection[Any] = TIE_LABELS,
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
        offers = _read_sides(table, sides, paired_features)
        shares = None if target is None else _read_target(offers, target, flagged, tie_labels)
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
        features_to_use: Any = None,
        *,
        paired_features: Mapping[Hashable, Sequence[Hashable]] | None = None,
        **shared: Any,
    ) -> Self:
        """The higher score wins and equal scores draw. A game with no score can be predicted.

        Parameters
        ----------
        table : DataFrame or path
            A pandas, Polars or Arrow frame, or the path of a file.
        alternatives : list of two column names
            The sides.
        scores : list of two column names
            Their scores, in the same order.
        features_to_use : column name, list of names, "all" or None, default=None
            The columns to use as features. "all" takes each usable column that has no other role.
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
        offers = _read_sides(TableReader(table, sides), sides, paired_features)
        first, second = (offers.table.numbers(name, "scores") for name in scores)
        codes = np.where(np.isnan(first + second), -1, 1 + (first > second) - (first < second))
        truth = _games(offers, Factor(codes, np.array([0, 0.5, 1])))
        target = scores[0] if np.isnan(first).any() else scores[1]
        return cls.__new__(cls)._read(offers, truth, target, features_to_use, shared)


def _two(names: Any, role: str) -> list[Hashable]:
    names = as_list(names)
    if len(names) != 2 or names[0] == names[1]:
        raise TaskError(f"The {role} must be two different columns, not {names}.", role)
    return names


def _read_sides(
    table: TableReader,
    sides: list[Hashable],
    features: Mapping[Hashable, Sequence[Hashable]] | None,
) -> Offers:
    offers = offers_in_columns(table, sides)
    for name, columns in (features or {}).items():
        offers.features[name] = dict(enumerate(_two(columns, "features")))
    return offers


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


def _read_target(
    offers: Offers, name: Hashable, flagged: Hashable, tie_labels: Collection[Any]
) -> Factor:
    table, sides = offers.table, list(offers.columns)
    if name in sides:
        return Factor(np.zeros(len(table), dtype=np.intp), np.array([float(name == sides[0])]))
    target = table.labels(name, "target", missing_ok=True)
    numbers = as_numbers(target.labels)
    words = {folded(side): share for side, share in zip(sides, (1.0, 0.0), strict=True)}
    ties = as_list(tie_labels)
    shares = np.full(len(numbers), np.nan)
    as_flags = flagged is not None and not np.isnan(numbers).all()
    if as_flags:
        valid = (numbers >= 0) & (numbers <= 1)
        shares[valid] = numbers[valid] if flagged == sides[0] else 1 - numbers[valid]
    elif target.labels.dtype == object:
        shares[:] = [words.get(folded(label), np.nan) for label in target.labels]
    shares[np.isin(numbers, as_numbers(np.array(ties, dtype=object)))] = 0.5
    if target.labels.dtype == object:
        shares[np.isin([folded(label) for label in target.labels], list(map(folded, ties)))] = 0.5
    result = Factor(target.codes, shares)
    if not as_flags and target.labels.dtype != bool:
        result = _with_named_winners(offers, target, result)
    if np.isnan(result.labels).any() and (bad := result.lookup(np.isnan(result.labels), 0)).any():
        value = target.labels[target.codes[bad.argmax()]]
        mostly_flags = 2 * np.isin(numbers, (0, 0.5, 1)).sum() > len(numbers)
        if flagged is None and mostly_flags:
            advice = "To read 1 and 0 as outcomes, set target_column_correspondence."
            raise table.bad_values("correspondence", name, bad, "", in_code=advice)
        expected = "1, 0, a fraction" if as_flags else f"a side of that game, {listing(sides)}"
        hint = "" if as_flags or value in offers.entities else did_you_mean(value, offers.entities)
        advice = f"An outcome is {expected} or a draw.{hint}"
        draws = f"A draw is one of tie_labels ({listing(ties)})."
        raise table.bad_values("target", name, bad, advice, in_code=draws)
    return result


def _with_named_winners(offers: Offers, target: Factor, otherwise: Factor) -> Factor:
    """A side's own name comes before any other reading, so that a team may be called Draw."""
    entities = positions_in(offers.entities, target.labels).astype(np.int32)
    if (entities < 0).all():
        return otherwise
    winners = target.lookup(entities)
    codes = np.where(winners == offers.codes[::2], len(entities), otherwise.codes)
    codes[winners == offers.codes[1::2]] = len(entities) + 1
    return Factor(codes, np.append(otherwise.labels, [1.0, 0.0]))
