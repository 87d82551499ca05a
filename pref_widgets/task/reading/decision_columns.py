"""The columns that say something of each whole decision: its weight, groups, time and slice."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list, merge_spellings, sorted_codes
from pref_widgets._names import says
from pref_widgets._problems import TaskError
from pref_widgets.task.arguments import SharedArguments
from pref_widgets.task.reading.offers import Offers
from pref_widgets.task.reading.table import TableReader
from pref_widgets.task.reading.times import read_times

MAX_GROUPINGS = 4
_TOTALS = {"total", "totals", "sum"}


def read_decision_columns(offers: Offers, shared: SharedArguments) -> dict[str, Any]:
    """A task's attributes, by name."""
    table = offers.table
    attributes = _read_weights(offers, shared) | _read_groups(offers, shared.groups)
    if shared.time is not None:
        times, attributes["seasons"] = read_times(table, shared.time, shared.day_first)
        attributes["time"] = offers.per_decision(times, shared.time, "time")
    if shared.slices is not None:
        codes, labels = merge_spellings(*sorted_codes(table.labels(shared.slices, "slices")))[:2]
        codes = offers.per_decision(codes, shared.slices, "slices")
        attributes["slices"] = pd.Categorical.from_codes(codes, labels)
    named = {role: getattr(shared, role) for role in ("weights", "sampling_weights", "time")}
    named |= {"slices": shared.slices, "groups": _group_names(offers, shared.groups) or None}
    attributes["column_names"] = {role: name for role, name in named.items() if name is not None}
    return attributes


def _read_weights(offers: Offers, shared: SharedArguments) -> dict[str, Any]:
    counts = _weights_in(offers, shared.weights, "weights")
    sampling = _weights_in(offers, shared.sampling_weights, "sampling_weights")
    if counts is not None and not np.allclose(counts, counts.round(), rtol=1e-9, atol=0):
        if offers.table.is_file:
            _refuse_points_between_thousands(offers.table, shared.weights)
        counts, sampling = None, counts if sampling is None else counts * sampling
        offers.notes.append(f"{shared.weights!r} holds fractions, so they are sampling weights.")
    if sampling is None:
        return {"weights": None if counts is None else counts.round()}
    counted = (sampling > 0) * (1.0 if counts is None else counts.round())
    if not counted.any():
        raise TaskError("No decision has both a count and a sampling weight above 0.", "weights")
    sampling = sampling / sampling.max()  # Their sum could overflow.
    sampling /= np.average(sampling, weights=counted)
    return {"weights": counted * sampling, "sampling_weights": sampling}


def _weights_in(offers: Offers, name: Hashable, role: str) -> np.ndarray | None:
    if name is None:
        return None
    weights = offers.table.numbers(name, role)
    if (missing := np.isnan(weights)).any():
        raise offers.table.error(role, name, "has no value", missing)
    if (bad := ~np.isfinite(weights) | (weights < 0)).any():
        raise offers.table.bad_values(role, name, bad, "A weight is a number, 0 or more.")
    if not weights.any():
        raise TaskError(f"Every weight in column {name!r} is 0.", role, name)
    if np.isclose(2 * weights[-1], weights.sum()):
        last = offers.table.frame.iloc[-1]
        if any(isinstance(cell, str) and says(cell, _TOTALS) for cell in last):
            problem, rows = "holds the total of the others", np.array([len(weights) - 1])
            raise offers.table.error(role, name, problem, rows)
    return offers.per_decision(weights, name, role)


def _refuse_points_between_thousands(table: TableReader, name: Hashable) -> None:
    text = table.as_written(name)
    is_grouped = text.str.fullmatch(r"[1-9]\d{0,2}\.\d{3}")
    if (is_grouped | text.str.fullmatch(r"\d{1,3}")).all():
        example = text[is_grouped].iloc[0]
        raise TaskError(
            f"Column {name!r} holds numbers such as {example}, which could be thousands.",
            "weights",
            name,
            in_code="Write counts without points. Pass survey weights as sampling_weights.",
        )


def _read_groups(offers: Offers, groups: Any) -> dict[str, Any]:
    names = _group_names(offers, groups)
    if len(names) > MAX_GROUPINGS:
        message = f"groups takes up to {MAX_GROUPINGS} column names, not {len(names):,} values."
        raise TaskError(message, "groups")
    if not names:
        return {}
    columns = [sorted_codes(offers.table.labels(name, "groups")) for name in names]
    first, *others = (
        offers.per_decision(codes, name, "groups")
        for name, (codes, _) in zip(names, columns, strict=True)
    )
    further = np.column_stack(others) if others else None
    labels = {name: labels for name, (_, labels) in zip(names, columns, strict=True)}
    return {"groups": first, "further_groups": further, "labels_of_groups": labels}


def _group_names(offers: Offers, groups: Any) -> list[Hashable]:
    """A tuple is one name if the table has such a column."""
    if isinstance(groups, tuple) and offers.table.has(groups):
        return [groups]
    return list(dict.fromkeys(as_list(groups)))
