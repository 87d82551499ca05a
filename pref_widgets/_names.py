"""Suggestions for misspelt names, shared by every error message that offers one."""

from collections.abc import Hashable, Iterable
from difflib import get_close_matches


def did_you_mean(name: Hashable, known: Iterable[Hashable]) -> str:
    """Return " Did you mean 'price'?" for the nearest known name, or "" if none is close."""
    by_spelling = {str(candidate).casefold(): candidate for candidate in known}
    nearest = get_close_matches(str(name).casefold(), by_spelling, n=1, cutoff=0.5)
    return f" Did you mean {by_spelling[nearest[0]]!r}?" if nearest else ""
