"""A game's outcome column, as the first side's share of each win."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np

from pref_widgets._labels import Factor, as_index, as_list, positions_in
from pref_widgets._names import did_you_mean, folded, says, words
from pref_widgets._problems import TaskError, listing
from pref_widgets._values import as_numbers
from pref_widgets.task.reading.offers import Offers
from pref_widgets.task.reading.outcome_labels import (
    SHARES,
    TIE_LABELS,
    are_scores,
    is_unplayed,
    read_meanings,
    side_tags,
)

_MOST_LABELS = 500
_COUNTED_SIDES = {("1", "2"), ("a", "b"), ("first", "second"), ("left", "right"), ("home", "away")}
_OPPONENTS = {"opponent", "opp"}


def read_game_outcomes(
    offers: Offers,
    name: Hashable,
    flagged: Hashable = None,
    tie_labels: Collection[Any] = TIE_LABELS,
    outcomes: Mapping[Any, Any] | None = None,
) -> Factor:
    """The labels of the result are shares. `flagged` is the side that a 1 stands for."""
    table, sides = offers.table, list(offers.columns)
    if name in sides:
        return Factor(np.zeros(len(table), dtype=np.intp), np.array([float(name == sides[0])]))
    target = table.labels(name, "target", missing_ok=True)
    if outcomes is not None:
        return _as_declared(offers, name, target, outcomes)
    target = _without_unplayed(offers, target)
    numbers, ties = as_numbers(target.labels), as_list(tie_labels)
    as_flags = flagged is not None and not np.isnan(numbers).all()
    result = Factor(
        target.codes, _plain_shares(target.labels, sides, flagged if as_flags else None)
    )
    result.labels[np.isin(numbers, as_numbers(np.array(ties, dtype=object)))] = 0.5
    if target.labels.dtype == object:
        result.labels[np.isin(list(map(folded, target.labels)), list(map(folded, ties)))] = 0.5
    known = result.labels
    if not as_flags and target.labels.dtype != bool and offers.teams is None:
        result = _with_named_winners(offers, target, result)
    if (
        not np.isnan(result.labels).any()
        or not (bad := result.lookup(np.isnan(result.labels), 0)).any()
    ):
        return result
    # A few unread rows among names are slips, and no sign of another notation.
    may_be_labels = not as_flags and (result.labels is known or bad.mean() > 0.1)
    if may_be_labels and (shares := _from_labels(offers, name, target, flagged)) is not None:
        shares = np.where(np.isnan(known), shares, known)
        stray_draws = tie_labels is not TIE_LABELS and (shares[np.isnan(known)] == 0.5).any()
        if not np.isnan(shares).any() and not stray_draws:
            offers.skips_unanswered = True
            return Factor(target.codes, shares)
    if flagged is None and 2 * np.isin(numbers, (0, 0.5, 1)).sum() > len(numbers):
        advice = "To read 1 and 0 as outcomes, set target_column_correspondence."
        raise table.bad_values("correspondence", name, bad, "", in_code=advice)
    value = target.labels[target.codes[bad.argmax()]]
    expected = "1, 0, a fraction" if as_flags else f"a side of that game, {listing(sides)}"
    is_name = as_flags or offers.teams is not None or value in offers.entities
    advice = f"An outcome is {expected} or a draw."
    advice += "" if is_name else did_you_mean(value, offers.entities)
    in_code = (
        f"A draw is one of tie_labels ({listing(ties)}). For other labels, give the first side's "
        "share of each, as in outcomes={'H': 1, 'D': 0.5, 'A': 0}."
    )
    raise table.bad_values("target", name, bad, advice, in_code=in_code)


def _without_unplayed(offers: Offers, target: Factor) -> Factor:
    if target.labels.dtype != object:
        return target
    unplayed = [is_unplayed(it) and it not in offers.entities for it in target.labels]
    offers.skips_unanswered |= any(unplayed)
    return target.without(unplayed)


def _plain_shares(labels: np.ndarray, sides: list[Hashable], flagged: Hashable) -> np.ndarray:
    """For numbers from 0 to 1 if a side is flagged, and otherwise for the sides' column names."""
    if flagged is not None:
        numbers = as_numbers(labels)
        numbers[(numbers < 0) | (numbers > 1)] = np.nan
        return numbers if flagged == sides[0] else 1 - numbers
    if labels.dtype != object:
        return np.full(len(labels), np.nan)
    by_name = {folded(sides[0]): 1.0, folded(sides[1]): 0.0}
    return np.array([by_name.get(folded(label), np.nan) for label in labels], dtype=float)


def _with_named_winners(offers: Offers, target: Factor, otherwise: Factor) -> Factor:
    """A side's own name comes before any other reading, so that a team may be called Draw."""
    entities = positions_in(offers.entities, target.labels).astype(np.int32)
    if (entities < 0).all():
        return otherwise
    winners = target.lookup(entities)
    codes = np.where(winners == offers.codes[::2], len(entities), otherwise.codes)
    codes[winners == offers.codes[1::2]] = len(entities) + 1
    return Factor(codes, np.append(otherwise.labels, [1.0, 0.0]))


def _from_labels(
    offers: Offers, name: Hashable, target: Factor, flagged: Hashable
) -> np.ndarray | None:
    """The share that each label, such as H or A>>B, stands for, if that is beyond doubt."""
    first, second = offers.columns
    if offers.teams is not None and not all(side_tags(first, second)):
        first, second = "team 1", "team 2"
    numbers = as_numbers(target.labels)
    if not np.isnan(numbers).all():
        is_counted = side_tags(first, second) in _COUNTED_SIDES or offers.teams is not None
        if not is_counted or not np.nanmax(numbers) > 1:
            return None
        if (numbers % 1 > 0).any():  # 1 plus the chance that the second side won.
            return 2 - numbers if ((numbers >= 1) & (numbers <= 2)).all() else None
        rows = target.lookup(numbers, np.nan)
        if 2 * (rows == 2).sum() < (rows == 0).sum():  # Then 0 is a loss, and 2 a slip.
            return None
    if len(numbers) > _MOST_LABELS or _mention_entities(offers, target.labels):
        return None
    labels, tags = target.labels.tolist(), side_tags(first, second)
    if offers.teams is None and are_scores(labels) and not {"home", "white"} & {tags[0]}:
        headings = offers.table.frame.columns.tolist()
        if headings.index(first) > headings.index(second) and tags[1] != "white":
            return None  # The scores may follow the table's order, or the one that was given.
    meanings = read_meanings(labels, name if flagged is None else flagged, first, second)
    has_subject = flagged is not None or tags[1] in _OPPONENTS or says(name, tags)
    if not has_subject and meanings != read_meanings(labels, second, first, second):
        return None  # As with W and L: whose are they?
    return np.array([SHARES.get(meanings.get(label) or "", np.nan) for label in labels])


def _mention_entities(offers: Offers, labels: np.ndarray) -> bool:
    """In "Team A" or "A>B", A could be an entity of that name and not the first side."""
    if offers.entities.inferred_type != "string":
        return False
    spoken = {word for label in labels if len(words(label)) > 1 for word in words(label)}
    return not spoken.isdisjoint(map(folded, offers.entities))


def _as_declared(
    offers: Offers, name: Hashable, target: Factor, outcomes: Mapping[Any, Any]
) -> Factor:
    if not isinstance(outcomes, Mapping):
        raise TaskError("outcomes must be as in {'H': 1, 'D': 0.5, 'A': 0}.", "target")
    shares = np.array([np.nan if it is None else it for it in outcomes.values()], dtype=object)
    numbers = as_numbers(shares)
    for (label, share), number in zip(outcomes.items(), numbers, strict=True):
        if share is not None and not 0 <= number <= 1:
            message = f"outcomes gives {label!r} the share {share!r}, not None or one from 0 to 1."
            raise TaskError(message, "target")
    declared = positions_in(as_index(list(outcomes)), target.labels)
    if offers.table.is_file:  # A file's labels are text wherever its entities are.
        by_text = positions_in(as_index(list(map(str, outcomes))), list(map(str, target.labels)))
        declared = np.where(declared < 0, by_text, declared)
    if (unknown := target.lookup(declared < 0, False)).any():
        raise offers.table.bad_values("target", name, unknown, "", in_code="Add that to outcomes.")
    offers.skips_unanswered = True
    has_result = ~np.isnan(numbers[declared])
    return Factor(target.lookup(np.where(has_result, declared, -1)), np.nan_to_num(numbers))
