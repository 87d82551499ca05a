"""Decisions that pick one alternative, or several, from an offer."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from pref_widgets._labels import as_index, positions_in, sorted_union
from pref_widgets._problems import TaskError
from pref_widgets.data_processing import UNKNOWN, SubsetPosetVec
from pref_widgets.task.core import PrefTask
from pref_widgets.task.offers import (
    Offers,
    offers_in_columns,
    offers_in_lists,
    offers_in_rows,
    offers_where,
)
from pref_widgets.task.sizes import check_offer_sizes, check_target_sizes
from pref_widgets.task.table import Table, as_list, as_numbers


class ChoiceTask(PrefTask):
    """One decision per row.

    The alternatives are a column of lists, or several columns with one alternative each. The
    target holds the chosen alternative, or a list of them.
    """

    def __init__(
        self,
        primary_table: Any,
        primary_table_alternatives_names: Hashable | Sequence[Hashable],
        primary_table_target_name: Hashable = None,
        secondary_table: Any = None,
        secondary_to_primary_link: Mapping[Hashable, Any] | None = None,
        entity_slot_type_kwargs: Mapping[str, Any] | None = None,
        target_type_kwargs: Mapping[str, Any] | None = None,
        features_to_use: Any = "all",
        *,
        weights: Hashable = None,
        groups: Hashable = None,
    ) -> None:
        names, target = as_list(primary_table_alternatives_names), primary_table_target_name
        if not names:
            raise TaskError("Name the column, or columns, of alternatives.", "alternatives")
        table = Table(primary_table, [*names, target])
        if len(names) == 1:
            offers = offers_in_lists(table, names[0])
        else:
            offers = offers_in_columns(table, names, gaps_ok=True)
        positions = tuple(names) if len(names) > 1 and offers.slots is None else ()
        truth = _choices(offers, _named_levels(offers, target), positions)
        check_offer_sizes(offers, entity_slot_type_kwargs)
        check_target_sizes(offers, truth, target, target_type_kwargs)
        link = secondary_to_primary_link
        self._read(offers, truth, target, features_to_use, secondary_table, link, weights, groups)

    @classmethod
    def from_long(
        cls,
        table: Any,
        decision: Hashable | Sequence[Hashable],
        alternative: Hashable,
        chosen: Hashable = None,
        features_to_use: Any = None,
        *,
        secondary_table: Any = None,
        secondary_to_primary_link: Mapping[Hashable, Any] | None = None,
        weights: Hashable = None,
        groups: Hashable = None,
    ) -> Self:
        """One row per offered alternative, in any order.

        `chosen` holds 1 and 0, booleans, yes and no, or the chosen alternative's name. A feature
        that never varies within a decision describes the decision.
        """
        keys = as_list(decision)
        offers = offers_in_rows(Table(table, [alternative]), keys, alternative)
        truth = _choices(offers, None if chosen is None else _flagged_levels(offers, chosen))
        link = secondary_to_primary_link
        return cls.__new__(cls)._read(
            offers, truth, chosen, features_to_use, secondary_table, link, weights, groups
        )

    @classmethod
    def from_wide(
        cls,
        table: Any,
        chosen: Hashable = None,
        features: Mapping[Hashable, Mapping[Any, Hashable]] | None = None,
        availability: Mapping[Any, Hashable] | None = None,
        features_to_use: Any = None,
        *,
        alternatives: Sequence[Any] | None = None,
        secondary_table: Any = None,
        secondary_to_primary_link: Mapping[Hashable, Any] | None = None,
        weights: Hashable = None,
        groups: Hashable = None,
    ) -> Self:
        """One row per decision, with a column per feature and alternative.

        `features` is as in `{"price": {"car": "car_price", ...}}`; an alternative that a feature
        leaves out has 0. `availability` maps an alternative to a column of 1 and 0.
        `features_to_use` adds columns that describe the decision. The alternatives are those that
        `features` and `availability` name, unless given. A link matches them through `chosen`.
        """
        features, availability = features or {}, availability or {}
        source = Table(table, [chosen])
        if not all(isinstance(columns, Mapping) for columns in features.values()):
            message = "features must be as in {'price': {'car': 'car_price', ...}}."
            raise TaskError(message, "features")
        named = [name for columns in (*features.values(), availability) for name in columns]
        if alternatives is None and not features and chosen is not None:
            named += list(source.cells(chosen, "target").items.labels)
        labels = as_index(list(dict.fromkeys(named if alternatives is None else alternatives)))
        offers = _wide_offers(source, labels, named, availability, chosen)
        for name, columns in features.items():
            offers.features[name] = {labels.get_loc(key): columns[key] for key in columns}
        truth = _choices(offers, _named_levels(offers, chosen))
        link = secondary_to_primary_link
        return cls.__new__(cls)._read(
            offers, truth, chosen, features_to_use, secondary_table, link, weights, groups
        )


def _choices(
    offers: Offers, levels: np.ndarray | None, columns: tuple[Hashable, ...] = ()
) -> SubsetPosetVec:
    return SubsetPosetVec.from_arrays(
        offers.entities, offers.segments, offers.codes, levels, columns=columns
    )


def _named_levels(offers: Offers, name: Hashable) -> np.ndarray | None:
    if name is None:
        return None
    picks = offers.table.cells(name, "target", offers.entities)
    levels = offers.segments.spread(np.where(picks.sizes < 0, UNKNOWN, 1).astype(np.int8))
    levels[offers.locate(picks, name)] = 0
    return levels


def _flagged_levels(offers: Offers, name: Hashable) -> np.ndarray:
    table, segments, rows = offers.table, offers.segments, offers.table_rows()
    values = table.labels(name, "target", missing_ok=True)
    named = positions_in(offers.entities, values.labels)
    if (named >= 0).all() and not np.isin(as_numbers(values.labels), (0, 1)).all():
        winners = offers.per_decision(values.lookup(named), name, "target")
        chosen, missing = offers.codes == segments.spread(winners), winners < 0
    else:
        flags = table.flags(name, "target")[rows]
        chosen, missing = flags == 1, segments.max(np.isnan(flags))
    counts = segments.sum(chosen)
    if counts.max() == 1 and (none := (counts == 0) & ~missing).any():
        advice = "Drop those decisions, or add a row for choosing nothing."
        problem = "marks nothing as chosen for the decision that starts"
        error = table.error("target", name, problem, rows[segments.starts[none]], in_code=advice)
        error.bad_rows = error.bad_rows and error.bad_rows._replace(reason="nothing was chosen")
        raise error
    levels = (~chosen).astype(np.int8)
    levels[segments.spread(missing)] = UNKNOWN
    return levels


def _wide_offers(
    table: Table, labels: Any, named: list[Any], availability: Mapping[Any, Hashable], key: Hashable
) -> Offers:
    if len(labels) == 0:
        raise TaskError("Name the alternatives, in features or alternatives.", "alternatives")
    if strays := [name for name in named if name not in labels]:
        raise TaskError(f"{strays[0]!r} is not among the alternatives.", "alternatives")
    offered = np.ones((len(table), len(labels)), dtype=bool)
    for alternative, name in availability.items():
        flags = table.flags(name, "availability")
        if np.isnan(flags).any():
            raise table.error("availability", name, "has no value", np.isnan(flags))
        offered[:, labels.get_loc(alternative)] = flags == 1
    if (empty := offered.sum(axis=1) == 0).any():
        problem = "and the other availability columns leave nothing to choose"
        raise table.error("availability", next(iter(availability.values())), problem, empty)
    entities = sorted_union([labels.to_numpy()])
    codes = np.broadcast_to(positions_in(entities, labels), offered.shape)
    return offers_where(table, [key], entities, codes, offered)
