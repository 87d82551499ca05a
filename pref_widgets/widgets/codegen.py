"""Python source that does what a widget shows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

LINE_LENGTH = 88


class Source(str):
    """Text that is already code, such as a variable's name."""


def literal(value: Any) -> str:
    """Source for a value. Users' text goes through `repr`, so it can only ever be a string."""
    if isinstance(value, Source):
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(literal, value)) + ("," if len(value) == 1 else "") + ")"
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return f"pd.Timestamp({str(pd.Timestamp(value))!r})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, float) and not np.isfinite(value):
        return f'float("{value}")'
    text = repr(value)
    # Double quotes, as formatters write them, where that takes no escaping.
    if isinstance(value, str) and "'" not in value and '"' not in value:
        return f'"{text[1:-1]}"'
    return text


def call(function: str, *args: Any, **kwargs: Any) -> Source:
    """`function(args)`, with an argument a line if it is long."""
    parts = [*map(literal, args), *(f"{key}={literal(value)}" for key, value in kwargs.items())]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= LINE_LENGTH and "\n" not in line:
        return Source(line)
    indented = (part.replace("\n", "\n    ") for part in parts)
    return Source(f"{function}(\n" + "".join(f"    {part},\n" for part in indented) + ")")


def script(imports: list[str], *statements: str) -> str:
    body = "\n".join(statements)
    needs = {"import datetime": "datetime.date", "import pandas as pd": "pd.Timestamp("}
    needed = [line for line, sign in needs.items() if sign in body]
    return "\n".join(dict.fromkeys([*needed, *imports])) + "\n\n" + body
