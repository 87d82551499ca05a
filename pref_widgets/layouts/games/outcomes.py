"""What the labels in a game's outcome column mean."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from pref_widgets._names import folded
from pref_widgets._values import as_numbers
from pref_widgets.layouts import names
from pref_widgets.task import TIE_LABELS

FIRST, SECOND, DRAW = "first", "second", "draw"
SHARES = {FIRST: 1.0, SECOND: 0.0, DRAW: 0.5}

_SCORE = re.compile(r"(\d+)\s*[-–:]\s*(\d+)")
_DRAWS = {*TIE_LABELS, *names.DRAWS, "x", "=", "equal", "same", "both", "neither", "1/2-1/2", "½-½"}
_SIDE_WORDS = {word for tags in names.NAMED_SIDES for word in tags}
_WINS = {"w", "win", "won", "wins", "winner"}
_LOSSES = {"l", "loss", "lose", "lost", "loses", "loser"}


def read_meanings(
    labels: Sequence[Any], outcome: Hashable, first: Hashable, second: Hashable
) -> dict[Any, str | None]:
    """FIRST, SECOND or DRAW for each label, or None where it could mean anything.

    Fractions are shares of a win, so they need only the meaning of the label 1.
    """
    numbers = as_numbers(np.array(labels, dtype=object))
    present = set(numbers[~np.isnan(numbers)])
    tags = names.side_tags(first, second)
    ours, theirs = (SECOND, FIRST) if _is_about_second(outcome, tags) else (FIRST, SECOND)
    if present - {0, 0.5, 1} and all(0 <= number <= 1 for number in present):
        return {1: ours}
    by_number: dict[float, str | None] = {0.5: DRAW}
    if 2 in present:
        by_number |= {1: FIRST, 2: SECOND, 0: DRAW if tags != ("0", "1") else None}
    elif -1 in present:
        by_number |= {1: ours, -1: theirs, 0: DRAW}
    elif tags == ("0", "1") and first != 0 and not names.says(outcome, tags):
        by_number |= {0: FIRST, 1: SECOND}
    else:
        by_number |= {1: ours, 0: theirs}
    by_word = {**dict.fromkeys(_WINS, ours), **dict.fromkeys(_LOSSES, theirs)}
    return {
        label: (_named(label, first, second) or by_word.get(folded(label)))
        if np.isnan(number)
        else by_number.get(number)
        for label, number in zip(labels, numbers, strict=True)
    }


def _is_about_second(outcome: Hashable, tags: names.Tags) -> bool:
    """As in away_win and home_lost. In a_beats_b, the side named first is the subject."""
    named = [word for word in names.words(outcome) if word in tags]
    text = "".join(names.words(outcome))
    second = named[0] == tags[1] if named else len(tags[1]) > 2 and tags[1] in text
    return second != (names.says(outcome, _LOSSES) and not names.says(outcome, _WINS))


def _named(label: Any, first: Hashable, second: Hashable) -> str | None:
    text, words = folded(label), names.words(label)
    if score := _SCORE.fullmatch(text):
        return (DRAW, FIRST, SECOND)[np.sign(int(score[1]) - int(score[2]))]
    if text in _DRAWS or names.says(label, ("tie", "draw", "both")):
        return DRAW
    if names.says(label, _LOSSES):
        return None
    tags = names.side_tags(first, second)
    spellings = [(folded(first), folded(second)), tags, (tags[0][:1], tags[1][:1])]
    if tags in names.NUMBERED_SIDES:
        spellings += [("a", "b"), ("left", "right"), ("first", "second")]
    for spelling in spellings:
        found = [text == word or word in words for word in spelling]
        if not any(found) and spelling is tags:  # Red and Blue, for R_fighter and B_fighter.
            found = [text[:1] == tag and text in _SIDE_WORDS for tag in tags]
        if found[0] != found[1]:
            return FIRST if found[0] else SECOND
    return None
