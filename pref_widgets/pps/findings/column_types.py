"""Columns whose data type misleads: numbers in text, codes in numbers, and ids."""

import re
from collections import defaultdict
from collections.abc import Hashable

from pref_widgets._names import in_prose, words
from pref_widgets.pps.findings.finding import Finding
from pref_widgets.pps.findings.rows import GROUP_WORDS
from pref_widgets.pps.findings.screen import Profile, Screen

_READABLE_SHARE = 0.85
_LEAST_ROWS = 20
_FEW_LEVELS = 9
_ID_WORDS = {"id", "key", "uuid", "index", "idx", "row", "rownames", "unnamed"}
_CODE_WORDS = {
    *("id", "code", "zip", "zipcode", "postcode", "postal", "fips", "phone", "sku", "type"),
    *("category", "cat", "class", "pclass", "group", "region", "state", "country", "county"),
    *("district", "status", "race", "occupation", "industry", "cluster", "segment"),
}
_QUANTITY_WORDS = {
    *("n", "num", "number", "count", "total", "age", "year", "years", "yr", "month", "months"),
    *("day", "days", "week", "hour", "hours", "time", "date", "size", "level", "rating", "score"),
}

# kind: (what one such column does, what several do, the type that mends it, the fix's label)
_ADVICE = {
    "text_numbers": (
        "holds numbers stored as text, which are scored as unrelated labels",
        "hold numbers stored as text, which are scored as unrelated labels",
        "numeric",
        "Read as numbers",
    ),
    "text_dates": (
        "holds dates stored as text, which are scored as unrelated labels",
        "hold dates stored as text, which are scored as unrelated labels",
        "numeric",
        "Read as dates",
    ),
    "coded": (
        "may hold codes for categories, but is scored as a number",
        "may hold codes for categories, but are scored as numbers",
        "categorical",
        "Treat as categories",
    ),
    "id": (
        "looks like an id, which names rows and cannot predict new ones",
        "look like ids, which name rows and cannot predict new ones",
        "categorical",
        "Treat as ids",
    ),
}


def check(screen: Screen, groups: list[Hashable]) -> list[Finding]:
    """`groups` are columns that another finding has dealt with."""
    decided = {*(screen.options.types or ()), screen.options.groups, *groups}
    # The default learner looks into each value of a feature, so there a code's order does no harm.
    order_matters = set(screen.profiles if screen.options.learner == "tree" else screen.targets)
    suspects = defaultdict(list)
    for name, profile in screen.profiles.items():
        screen.checkpoint()
        if name not in decided:
            kind = _suspicion(profile, screen.table.sampling.n_original_rows)
            if kind != "coded" or name in order_matters:
                suspects[kind].append(profile)
    findings = []
    for kind, (of_one, of_many, remedy, label) in _ADVICE.items():
        if profiles := suspects[kind]:
            names = [profile.column.name for profile in profiles]
            sentence = f"{in_prose(names)} {of_one if len(names) == 1 else of_many}."
            types = {it.column.name: remedy for it in profiles if it.column.kind != remedy}
            fix = {"types": types} if types else None
            findings.append(Finding(kind, sentence, [], names, fix, label if fix else None))
    return findings


def stored_as_text(profile: Profile) -> str | None:
    """What a column of labels really holds, if that is "numbers" or "dates"."""
    column = profile.column
    if column.source.kind != "categorical" or len(profile.sizes) <= 2:
        return None
    if column.notation.share < (_READABLE_SHARE if len(profile.sizes) > _FEW_LEVELS else 1):
        return None
    if column.parsed_examples().dtype.kind == "M":
        return "dates"
    is_padded = any(re.match(r"0\d", str(value)) for value in column.examples)
    is_code = is_padded or set(_words(column.name)[-1:]) & (_CODE_WORDS | _ID_WORDS | GROUP_WORDS)
    is_chosen = column.source.dtype.lower().startswith(("categor", "enum"))
    return None if is_code or is_chosen else "numbers"


def _suspicion(profile: Profile, n_frame_rows: int) -> str | None:
    n_rows, n_levels = len(profile.codes), len(profile.sizes)
    if profile.column.kind == "categorical":
        if content := stored_as_text(profile):
            return f"text_{content}"
        return "id" if n_rows >= _LEAST_ROWS and n_levels > 0.95 * n_rows else None
    values = profile.levels
    if profile.column.kind != "numeric" or n_levels <= 2 or (values % 1).any():
        return None
    says = set(_words(profile.column.name))
    if (
        n_rows < _LEAST_ROWS
        or profile.holds_years
        or (says & _QUANTITY_WORDS and not says & _ID_WORDS)
    ):
        return None
    if n_levels == n_rows:
        counts_rows = values[-1] - values[0] < 1.05 * n_frame_rows
        return "id" if counts_rows or says & _ID_WORDS else None
    return "coded" if is_named_as_code(profile) or _looks_coded(profile) else None


def is_named_as_code(profile: Profile) -> bool:
    last_word = _words(profile.column.name)[-1:]
    if not GROUP_WORDS.isdisjoint(last_word) and profile.looks_counted:
        return False
    is_named = not (_CODE_WORDS | GROUP_WORDS).isdisjoint(last_word)
    return is_named and 2 * len(profile.sizes) <= len(profile.codes)


def _looks_coded(profile: Profile) -> bool:
    """A few arbitrary long numbers, or 1, 2, 3... spread more evenly than counts and scales are."""
    values, sizes = profile.levels, profile.sizes
    if len(profile.codes) < 10 * len(sizes):
        return False
    if values[0] >= 100:
        is_scattered = values[-1] - values[0] > 10 * len(values) and (values % 5).any()
        return bool(is_scattered and values[-1] < 10 * values[0] and len(values) <= _FEW_LEVELS)
    is_run = values[0] in (0, 1) and values[-1] - values[0] + 1 == len(values) <= _FEW_LEVELS
    is_even = sizes.max() < 1.5 * sizes.min()
    return bool(is_run and is_even)


def _words(name: Hashable) -> list[str]:
    return [word for word in words(name) if word.isalpha()]
