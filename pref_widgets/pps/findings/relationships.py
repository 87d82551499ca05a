"""Scores that are too low to be true, or no more than luck."""

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.findings.finding import Finding, NamePair, about_pairs
from pref_widgets.pps.findings.screen import Screen
from pref_widgets.pps.sentences import short_score

_VISIBLE_WITH_TREE = 0.02
_WORTH_A_LOOK = 0.05


def missed(screen: Screen, explained: set[NamePair]) -> Finding | None:
    """Relationships that the tree cannot see: noisy ones, and those with rare outcomes."""
    if screen.options.learner != "tree":
        return None
    default = screen.default_scores
    chosen = (default >= _WORTH_A_LOOK) & (screen.scores < default / 3) & screen.is_real
    if not (places := screen.ranked(chosen, default - screen.scores, explained)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    sentence = (
        f"The tree misses a relationship between {x} and {y}: the default learner scores it "
        f"{default[places[0]]:.2f} instead of {screen.scores[places[0]]:.2f}."
    )
    return about_pairs("missed", sentence, pairs, {"learner": "binned"}, "Use the default learner")


def chance(screen: Screen, explained: set[NamePair]) -> Finding | None:
    """Scores above 0 that are no surprise among so many pairs."""
    is_tree = screen.options.learner == "tree"
    is_visible: Array = screen.scores >= _VISIBLE_WITH_TREE if is_tree else screen.scores > 0
    if not (places := screen.ranked(is_visible & ~screen.is_real, screen.scores, explained)):
        return None
    (x, y), *_ = pairs = screen.names(places)
    among = f", and {screen.n_pairs:,} pairs to choose from" if screen.n_pairs > 1 else ""
    sentence = (
        f"Chance alone could explain the {short_score(screen.scores[places[0]])} that {x} scores "
        f"for {y}, given {screen.n_rows[places[0]]:,} rows{among}."
    )
    fix = {"learner": "binned"} if is_tree else None
    return about_pairs("chance", sentence, pairs, fix, "Use the default learner")
