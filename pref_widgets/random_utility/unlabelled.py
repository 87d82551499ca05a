"""Whether alternatives that are only numbered are places on a screen, or codes for brands."""

import re

import numpy as np

from pref_widgets.task import PrefTask, as_array

_MOST_POSITIONS = 12
_STEM = "alt|alternative|option|opt|choice|concept|profile|position|card|product|offer"
_POSITION = re.compile(rf"\d\d?(\.0)?|({_STEM})[ _.-]?(\d\d?|[a-l])", re.IGNORECASE)
_LETTER = re.compile("[a-l]", re.IGNORECASE)
_LARGEST_BIAS = 0.4  # In utility. People favour a position by less than they favour a brand.


def are_positions(task: PrefTask, strengths: np.ndarray) -> bool:
    """Positions are named so, show the same features on average, and matter little."""
    entities = task.entities
    if task.truth.paired or not task.features.alternative or len(entities) > _MOST_POSITIONS:
        return False
    products = np.array([entity != task.no_choice for entity in entities])
    names = [str(entity) for entity in entities[products]]
    lettered = task.no_choice is not None and all(map(_LETTER.fullmatch, names))
    if not (lettered or all(map(_POSITION.fullmatch, names))):
        return False
    codes = task.truth.codes
    counts = np.bincount(codes)[products]
    chance = 4 / np.sqrt(counts.min())
    for values in map(as_array, task.features.alternative.values()):
        means = np.bincount(codes, values)[products] / counts
        if np.ptp(means) > (0.5 + chance) * values[products[codes]].std():
            return False
    return bool(np.ptp(strengths[products]) < _LARGEST_BIAS + chance)
