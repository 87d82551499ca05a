"""Array operations on consecutive runs of rows, one run per decision."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np

# Up to this width, a pass per position beats NumPy's reduction over many short runs.
_NARROW = 8


class ForgetsCaches:
    """Copies and pickles leave out cached properties."""

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }


class Segments(ForgetsCaches):
    """How a flat array divides into runs. No run is empty.

    `width` is the length that all runs share, or 0. Runs of one width need no index arrays,
    so those are built on request.
    """

    def __init__(self, count: int, width: int, sizes: np.ndarray | None = None) -> None:
        self.count = count
        self.width = width
        self.n_rows = count * width if sizes is None else int(sizes.sum())
        self._uneven_sizes = sizes

    @classmethod
    def of_sizes(cls, sizes: np.ndarray) -> Self:
        if len(sizes) and sizes.min() == sizes.max():
            return cls(len(sizes), int(sizes[0]))
        return cls(len(sizes), 0, sizes)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.full(self.count, self.width) if self._uneven_sizes is None else self._uneven_sizes

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each run starts, then where the last one ends."""
        return bounds_of(self.sizes)

    @property
    def starts(self) -> np.ndarray:
        return self.offsets[:-1]

    @cached_property
    def owner(self) -> np.ndarray:
        """The run that each row belongs to."""
        return self.spread(np.arange(self.count))

    def positions(self) -> np.ndarray:
        """Each row's place in its run."""
        return np.arange(self.n_rows) - self.spread(self.starts)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Repeat one value per run over that run's rows."""
        return np.repeat(values, self.width or self.sizes, axis=0)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return self._reduce(np.add, values.astype(np.intp) if values.dtype == bool else values)

    def max(self, values: np.ndarray) -> np.ndarray:
        return self._reduce(np.maximum, values)

    def _reduce(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        if not 0 < self.width <= _NARROW:
            return operation.reduceat(values, self.starts)
        result = values[:: self.width].copy()
        for position in range(1, self.width):
            operation(result, values[position :: self.width], out=result)
        return result

    def centre(self, values: np.ndarray) -> np.ndarray:
        """Subtract each run's mean. A constant run becomes exactly zero."""
        shifted = values - self.spread(values[self.starts])
        shifted -= self.spread(self.sum(shifted) / (self.width or self.sizes))
        return shifted

    def argmax(self, values: np.ndarray) -> np.ndarray:
        """The row of each run's first largest value."""
        rows = np.flatnonzero(values == self.spread(self.max(values)))
        if len(rows) == self.count:
            return rows
        return rows[np.diff(self.owner[rows], prepend=-1) > 0]

    def logsumexp(self, values: np.ndarray) -> np.ndarray:
        largest = self.max(values)
        return largest + np.log(self.sum(np.exp(values - self.spread(largest))))

    def softmax(self, values: np.ndarray) -> np.ndarray:
        odds = np.exp(values - self.spread(self.max(values)))
        return odds / self.spread(self.sum(odds))

    def blocks(self, most_rows: int = 1 << 16) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Runs of equal size, a bounded number at a time: (runs, their rows as runs x size)."""
        for runs in equal_groups(self.sizes):
            size = int(self.sizes[runs[0]])
            step = max(1, most_rows // size)
            for start in range(0, len(runs), step):
                block = runs[start : start + step]
                yield block, self.offsets[block, None] + np.arange(size)

    def argsort(self, values: np.ndarray) -> np.ndarray:
        """The rows in the order that sorts each run, keeping the order of equal values."""
        order = np.empty(self.n_rows, dtype=np.intp)
        for _, rows in self.blocks():
            order[rows] = rows[:, :1] + np.argsort(values[rows], axis=1, kind="stable")
        return order

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """Each row's place once its run is sorted; no two rows of a run share one."""
        ranks = np.empty(self.n_rows, dtype=np.intp)
        ranks[self.argsort(values)] = self.positions()
        return ranks

    def split_by(self, values: np.ndarray) -> "Segments":
        """Finer runs: a new one starts wherever the value changes."""
        starts = np.ones(self.n_rows, dtype=bool)
        starts[1:] = values[1:] != values[:-1]
        starts[self.starts] = True
        return Segments.of_sizes(np.diff(np.flatnonzero(starts), append=self.n_rows))

    def take(self, runs: np.ndarray) -> tuple["Segments", np.ndarray]:
        """The chosen runs, and the rows that they came from."""
        if self.width:
            rows = self.width * runs[:, None] + np.arange(self.width)
            return Segments(len(runs), self.width), rows.ravel()
        taken = Segments.of_sizes(self.sizes[runs])
        return taken, ranges(self.offsets[runs], taken.sizes, taken.offsets)

    def as_cells(self, values: np.ndarray) -> np.ndarray:
        """An object array that holds one array per run."""
        if self.width:
            return np.fromiter(values.reshape(-1, self.width), dtype=object, count=self.count)
        bounds = map(slice, self.starts.tolist(), self.offsets[1:].tolist())
        return np.fromiter(map(values.__getitem__, bounds), dtype=object, count=self.count)


def chunks(length: int, size: int = 1 << 16) -> Iterator[slice]:
    """Slices short enough that several passes over one stay in the processor's cache."""
    return (slice(start, start + size) for start in range(0, length, size))


def bounds_of(lengths: Any) -> np.ndarray:
    """Where each of consecutive runs starts, followed by where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.intp)
    np.add.accumulate(lengths, out=bounds[1:])
    return bounds


def ranges(starts: np.ndarray, lengths: np.ndarray, bounds: np.ndarray | None = None) -> np.ndarray:
    """`range(start, start + length)` for each start, joined. `bounds` saves working them out."""
    bounds = bounds_of(lengths) if bounds is None else bounds
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)


def equal_groups(keys: np.ndarray) -> list[np.ndarray]:
    """The indices of each distinct key, by rising key."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def repeated_rows(segments: Segments, codes: np.ndarray) -> np.ndarray:
    """The rows whose entity already stands earlier in the same decision."""
    if segments.width == 2:
        return 2 * np.flatnonzero(codes[::2] == codes[1::2]) + 1
    found, width = [np.empty(0, dtype=np.intp)], segments.width
    if 0 < width <= _NARROW:
        places = combinations([codes[place::width] for place in range(width)], 2)
        if not any((ours == theirs).any() for ours, theirs in places):
            return found[0]
    for _, rows in segments.blocks():
        if not np.diff(np.sort(codes[rows], axis=1), axis=1).all():
            rows = rows[:, :1] + np.argsort(codes[rows], axis=1, kind="stable")
            found.append(rows[:, 1:][np.diff(codes[rows], axis=1) == 0])
    return np.sort(np.concatenate(found))
