"""Between a task's times and the chains', which run from 0 to 1."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pref_widgets._problems import TaskError

_YEAR = np.timedelta64(31_557_600, "s")


@dataclass(frozen=True)
class Clock:
    """`span` is in the unit that users see: years for dates, and otherwise the times' own."""

    first: Any
    last: Any
    span: float

    @classmethod
    def of(cls, times: np.ndarray) -> Self:
        first, last = times.min(), times.max()
        return cls(first, last, float((last - first) / (_YEAR if times.dtype.kind == "M" else 1)))

    @property
    def has_dates(self) -> bool:
        return isinstance(self.first, np.datetime64)

    @property
    def length(self) -> float:
        """Of the chains' unit of time."""
        return self.span or 1.0

    def read(self, times: Any) -> np.ndarray:
        times = np.asarray(times)
        if (times.dtype.kind == "M") != self.has_dates:
            fitted, given = ("dates", "numbers") if self.has_dates else ("numbers", "dates")
            raise TaskError(f"The model's times are {fitted}, but these are {given}.", "time")
        before_last = (self.last - times) / (_YEAR if self.has_dates else 1)
        # Coarser than the rounding in a key of `Careers`, so that equal times stay equal there.
        return np.round((1 - before_last / self.length) * 2**30) / 2**30
