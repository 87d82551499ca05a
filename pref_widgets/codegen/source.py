"""Literals, calls and scripts."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

LINE_LENGTH = 88
THEIRS = "_theirs"


class Code(str):
    """Text that is already code, such as a variable's name."""


def theirs(expression: str) -> Code:
    """An expression of the user's. It is marked, so that `variables` tells it from our own."""
    return Code(f"{THEIRS}({expression})")


def unused_variable(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of `name_2`, `name_3` and so on that is free."""
    numbered = (f"{name}_{number}" for number in count(2))
    return next(one for one in numbered if one not in taken) if name in taken else name


def literal(value: Any) -> str:
    """Source for a value. Users' text goes through `repr`, so it can only ever be a string."""
    if isinstance(value, Code):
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


def call(function: str, *args: Any, **kwargs: Any) -> Code:
    """`function(args)`, with an argument a line if it is long."""
    parts = [*map(literal, args), *(f"{key}={literal(value)}" for key, value in kwargs.items())]
    line = f"{function}({', '.join(parts)})"
    marks = line.count(f"{THEIRS}(") * len(theirs(""))
    if not parts or (len(line) - marks <= LINE_LENGTH and "\n" not in line):
        return Code(line)
    indented = (part.replace("\n", "\n    ") for part in parts)
    return Code(f"{function}(\n" + "".join(f"    {part},\n" for part in indented) + ")")


def script(imports: Iterable[str], *statements: str) -> str:
    body = "\n".join(statements)
    pandas = "import pandas as pd"
    needs = {"datetime.date": "import datetime", "pd.Timestamp(": pandas, "pd.to_numeric(": pandas}
    needs |= dict.fromkeys(["pd.concat(", "pd.lreshape(", "pd.RangeIndex("], pandas)
    needed = [line for sign, line in needs.items() if sign in body]
    return ("\n".join(_merged({*needed, *imports})) + "\n\n" + body).lstrip()


def joined(*scripts: str) -> str:
    """One script after another, with the imports of all at the top."""
    lines = [line for one in scripts for line in one.split("\n") if line]
    imports = [line for line in lines if line.startswith(("import ", "from "))]
    return script(imports, *(line for line in lines if line not in imports))


def _merged(imports: Iterable[str]) -> list[str]:
    """One line per module, with other packages before ours."""
    whole, by_module = [], defaultdict(set)
    for line in sorted(imports, key=lambda line: ("pref_widgets" in line, line)):
        module, found, names = line.partition(" import ")
        if found:
            by_module[module].update(names.split(", "))
        else:
            whole.append(line)
    return whole + [f"{m} import {', '.join(sorted(names))}" for m, names in by_module.items()]
