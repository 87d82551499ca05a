"""Every colour of the charts and the widgets.

Charts use the light colours. In a dark theme the browser swaps each for its twin by value, so no
two names may share a light colour.
"""

COLOURS: dict[str, tuple[str, str]] = {
    "surface": ("#ffffff", "#15171c"),
    "wash": ("#f9fafc", "#1a1d24"),
    "line": ("#e1e5ec", "#2f343f"),
    "faint": ("#b4bbc8", "#596171"),
    "muted": ("#626b7d", "#9aa3b4"),
    "ink": ("#1b2130", "#e7eaf0"),
    "accent": ("#3461e0", "#6f9bff"),
    "highlight": ("#e2790e", "#ffa94d"),
    "band": ("#f7bd7c", "#b9772f"),
    "danger": ("#cc2f3d", "#ff7b86"),
    "shade-0": ("#f1f4f9", "#20242e"),
    "shade-1": ("#b4cbf7", "#27427f"),
    "shade-2": ("#6f97ee", "#3d6ad1"),
    "shade-3": ("#3159d0", "#7aa3fa"),
    "shade-4": ("#1a2c7d", "#d0e0ff"),
    "slight": ("#d9e5fc", "#233358"),
    "negative-1": ("#f3a869", "#a85c1b"),
    "negative-2": ("#9c3f08", "#ffd2a3"),
    "series-1": ("#4673e8", "#6b95f7"),
    "series-2": ("#f0a03c", "#f2ad55"),
    "series-3": ("#21a695", "#3dc2b0"),
    "series-4": ("#e0607e", "#ee7f9a"),
    "series-5": ("#8d6bdc", "#a98df0"),
    "series-6": ("#7fb440", "#9acb5f"),
    "series-7": ("#4fb8e0", "#6ccbef"),
}


def _light(*names: str) -> list[str]:
    return [COLOURS[name][0] for name in names]


SURFACE, LINE, FAINT, MUTED, INK = _light("surface", "line", "faint", "muted", "ink")
ACCENT, HIGHLIGHT, BAND, SLIGHT = _light("accent", "highlight", "band", "slight")
SEQUENTIAL = _light(*(f"shade-{step}" for step in range(5)))
DIVERGING = _light("negative-2", "negative-1", "shade-0", "shade-2", "shade-4")
CATEGORICAL = _light(*(f"series-{number}" for number in range(1, 8)))
