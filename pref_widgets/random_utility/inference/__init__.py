"""The uncertainty of an estimate: covariances, the bootstrap, intervals and rank ranges."""

from pref_widgets.random_utility.inference.intervals import (
    best_first,
    critical_value,
    estimates_table,
    normal_interval,
    percentiles,
    rank_ranges,
)
from pref_widgets.random_utility.inference.uncertainty import Inference

__all__ = [
    "Inference",
    "best_first",
    "critical_value",
    "estimates_table",
    "normal_interval",
    "percentiles",
    "rank_ranges",
]
