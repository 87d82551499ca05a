"""Check the data against the sizes that the type kwargs declare."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError
from pref_widgets.data_processing import PosetVector
from pref_widgets.task.offers import Offers

_KEYS = ("top_size", "boot_size", "top_size_const", "boot_size_const")


def check_offer_sizes(offers: Offers, declared: Mapping[str, Any] | None) -> None:
    """In an offer, every alternative is at the top."""
    if declared:
        sizes = offers.segments.sizes
        _check(offers, offers.columns[0], declared, sizes, 0 * sizes, sizes > 0)


def check_target_sizes(
    offers: Offers, truth: PosetVector, name: Hashable, declared: Mapping[str, Any] | None
) -> None:
    if declared:
        segments = truth.segments
        top = segments.sum(truth.chosen)
        known = truth.levels[segments.starts] >= 0
        _check(offers, name, declared, top, segments.sizes - top, known)


def _check(
    offers: Offers,
    column: Hashable,
    declared: Mapping[str, Any],
    top: np.ndarray,
    boot: np.ndarray,
    known: np.ndarray,
) -> None:
    for key in declared:
        if key not in _KEYS:
            message = f"{key!r} is not a type kwarg.{did_you_mean(key, _KEYS)}"
            raise TaskError(message, "type_kwargs")
    for key, sizes in (("top_size", top), ("boot_size", boot)):
        expected = declared.get(key)
        if expected is None and declared.get(f"{key}_const") and known.any():
            expected, key = sizes[known][0], f"{key}_const"
        if expected is not None and (bad := known & (sizes != expected)).any():
            problem = f"gives a size of {sizes[bad][0]}, where {key} asks for {expected},"
            rows = offers.table_rows()[offers.segments.starts[bad]]
            raise offers.table.error("type_kwargs", column, problem, rows)
