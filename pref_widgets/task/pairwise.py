"""Games between two sides."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from pref_widgets._labels import Coded, positions_in
from pref_widgets._names import did_you_mean, folded
from pref_widgets._problems import TaskError, listing
from pref_widgets.data_processing import UNKNOWN, SubsetPosetVec
from pref_widgets.task.cluster import counted_if_dask
from pref_widgets.task.core import PrefTask
from pref_widgets.task.offers import Offers, offers_in_columns
from pref_widgets.task.sizes import check_target_sizes
from pref_widgets.task.table import Table, as_list, as_numbers

TIE_LABELS = ("tie", "draw", "tie (bothbad)", "both_bad")


class PairwiseComparisonTask(PrefTask):
    """One game per row, with its two sides in two columns.

    The target holds one of:

    - 1 and 0, or booleans, where 1 means that the column `target_column_correspondence` won.
      A fraction is that column's share of the win.
    - The winner's name. For winner and loser columns, the target is the winner column itself.
    - The name of the winning column.

    Any of these may hold `tie_labels` for a draw. `paired_features` names features that have a
    column for each side, as in `{"seed": ["home_seed", "away_seed"]}`.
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
        weights: Hashable = None,
        groups: Hashable = None,
        tie_labels: Collection[Any] = TIE_LABELS,
        paired_features: Mapping[Hashable, Sequence[Hashable]] | None = None,
    ) -> None:
        sides = _two(primary_table_alternatives_names, "alternatives")
        target, flagged = primary_table_target_name, target_column_correspondence
        if flagged is not None and flagged not in sides:
            message = f"target_column_correspondence must be one of {sides}, not {flagged!r}."
            raise TaskError(message, "correspondence", flagged)
        self.positive_position = 0 if flagged is None else sides.index(flagged)
        primary_table, weights = counted_if_dask(
            primary_table,
            [*sides, target, groups],
            weights,
            features_to_use,
            paired_features or secondary_table is not None,
        )
        table = Table(primary_table, [*sides, target if flagged is None else None])
        offers = _read_sides(table, sides, paired_features)
        shares = None if target is None else _read_target(offers, target, flagged, tie_labels)
        truth = _games(offers, shares)
        check_target_sizes(offers, truth, target, target_type_kwargs)
        link = secondary_to_primary_link
        self._read(offers, truth, target, features_to_use, secondary_table, link, weights, groups)

    @classmethod
    def from_scores(
        cls,
        table: Any,
        alternatives: Sequence[Hashable],
        scores: Sequence[Hashable],
        features_to_use: Any = None,
        *,
        secondary_table: Any = None,
        secondary_to_primary_link: Mapping[Hashable, Any] | None = None,
        weights: Hashable = None,
        groups: Hashable = None,
        paired_features: Mapping[Hashable, Sequence[Hashable]] | None = None,
    ) -> Self:
        """The higher score wins and equal scores draw. A game with no score can be predicted."""
        sides, scores = _two(alternatives, "alternatives"), _two(scores, "scores")
        table, weights = counted_if_dask(
            table,
            [*sides, *scores, groups],
            weights,
            features_to_use,
            paired_features or secondary_table is not None,
        )
        offers = _read_sides(Table(table, sides), sides, paired_features)
        first, second = (offers.table.numbers(name, "scores") for name in scores)
        codes = np.where(np.isnan(first + second), -1, 1 + (first > second) - (first < second))
        truth = _games(offers, Coded(codes, np.array([0, 0.5, 1])))
        target = scores[0] if np.isnan(first).any() else scores[1]
        link = secondary_to_primary_link
        return cls.__new__(cls)._read(
            offers, truth, target, features_to_use, secondary_table, link, weights, groups
        )


def _two(names: Any, role: str) -> list[Hashable]:
    names = as_list(names)
    if len(names) != 2 or names[0] == names[1]:
        raise TaskError(f"The {role} must be two different columns, not {names}.", role)
    return names


def _read_sides(
    table: Table, sides: list[Hashable], features: Mapping[Hashable, Sequence[Hashable]] | None
) -> Offers:
    offers = offers_in_columns(table, sides)
    for name, columns in (features or {}).items():
        offers.features[name] = dict(enumerate(_two(columns, "features")))
    return offers


def _games(offers: Offers, shares: Coded | None) -> SubsetPosetVec:
    """`shares` holds the first side's share of each win."""
    levels = fractions = None
    if shares is not None:
        by_label = np.column_stack([shares.labels < 0.5, shares.labels > 0.5]).astype(np.int8)
        # Both sides' levels are looked up at once, as one 16-bit number.
        levels = shares.lookup(by_label.view(np.int16).ravel(), UNKNOWN).view(np.int8)
        if (shares.labels % 0.5 > 0).any():
            fractions = shares.lookup(shares.labels, np.nan)
    return SubsetPosetVec.from_arrays(
        offers.entities,
        offers.segments,
        offers.codes,
        levels,
        paired=True,
        shares=fractions,
        columns=tuple(offers.columns),
    )


def _read_target(
    offers: Offers, name: Hashable, flagged: Hashable, tie_labels: Collection[Any]
) -> Coded:
    table, sides = offers.table, list(offers.columns)
    if name in sides:
        return Coded(np.zeros(len(table), dtype=np.intp), np.array([float(name == sides[0])]))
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
    result = Coded(target.codes, shares)
    if not as_flags and target.labels.dtype != bool:
        result = _with_named_winners(offers, target, result)
    if np.isnan(result.labels).any() and (bad := result.lookup(np.isnan(result.labels), 0)).any():
        value = target.labels[target.codes[bad.argmax()]]
        if flagged is None and np.isin(numbers[~np.isnan(numbers)], (0, 0.5, 1)).sum() * 2 > len(
            numbers
        ):
            advice = "To read 1 and 0 as outcomes, set target_column_correspondence."
            raise table.bad_values("correspondence", name, bad, "", in_code=advice)
        expected = "1, 0, a fraction" if as_flags else f"a side of that game, {listing(sides)}"
        hint = "" if as_flags or value in offers.entities else did_you_mean(value, offers.entities)
        advice = f"An outcome is {expected} or a draw.{hint}"
        draws = f"A draw is one of tie_labels ({listing(ties)})."
        raise table.bad_values("target", name, bad, advice, in_code=draws)
    return result


def _with_named_winners(offers: Offers, target: Coded, otherwise: Coded) -> Coded:
    """A side's own name comes before any other reading, so that a team may be called Draw."""
    entities = positions_in(offers.entities, target.labels).astype(np.int32)
    if (entities < 0).all():
        return otherwise
    winners = target.lookup(entities)
    codes = np.where(winners == offers.codes[::2], len(entities), otherwise.codes)
    codes[winners == offers.codes[1::2]] = len(entities) + 1
    return Coded(codes, np.append(otherwise.labels, [1.0, 0.0]))
