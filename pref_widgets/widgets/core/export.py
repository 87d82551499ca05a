"""Tables for a spreadsheet."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(frame: pd.DataFrame) -> str:
    """CSV text in which a name that looks like a formula stays text, by a leading apostrophe."""
    safe = frame.rename(columns=_as_text)
    for name, column in safe.items():
        if not pd.api.types.is_numeric_dtype(column):
            safe[name] = pd.Series([_as_text(cell) for cell in column], safe.index, dtype=object)
    return safe.to_csv(index=False, lineterminator="\r\n")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
