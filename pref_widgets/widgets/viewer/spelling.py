"""Numbers as the viewer writes them. A missing one is blank."""

from collections.abc import Iterable
from math import isnan

SIGNIFICANT = ".3g"


def spelt(value: float, spelling: str) -> str:
    if spelling == SIGNIFICANT and 100 <= abs(value) < 1e6:  # Python would write 1.23e+03.
        value, spelling = float(format(value, spelling)), ",.0f"
    sign, rest = ("+", spelling[1:]) if spelling.startswith("+") else ("", spelling)
    return "" if isnan(value) else format(value, f"{sign}z{rest}").replace("-", "−", int(value < 0))


def each(values: Iterable[float], spelling: str) -> list[str]:
    return [spelt(value, spelling) for value in values]


def spans(lower: Iterable[float], upper: Iterable[float], spelling: str) -> list[str]:
    ends = zip(each(lower, spelling), each(upper, spelling), strict=True)
    return [f"{low} to {high}" if low and high else "" for low, high in ends]


def tally(value: float) -> str:
    """A count, which weights can make fractional."""
    return f"{value:,.1f}".removesuffix(".0")


def count(value: float, noun: str, plural: str = "") -> str:
    return f"{tally(value)} {noun if value == 1 else plural or noun + 's'}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else spelt(value, ".3f")
