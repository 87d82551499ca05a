"""Many cross-validations laid end to end, so that one array operation serves them all.

A *job* is one feature on one set of folds. A *slot* is one level of a job's feature. A *cell* is
the rows of one slot that lie in one part of the folds. All rows of a cell get the same
prediction, so learners work on cells and never see rows.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pref_widgets._ragged import bounds_of, ranges
from pref_widgets.pps.arrays import Array, Groups, Sparse, renumber, sparse_rows, tally
from pref_widgets.pps.columns import Coded
from pref_widgets.pps.learners.folds import Folds


class Cells:
    """The jobs share a fold scheme, and their features are either all ordered or all not."""

    def __init__(self, features: Sequence[Coded], folds: Sequence[Folds]) -> None:
        self.scheme = folds[0].scheme
        self.ordered = features[0].ordered
        self.n_jobs = len(features)
        self._features = features
        n_parts = self.scheme.n_parts
        self.job_slots = bounds_of([len(feature.levels) for feature in features])
        self.job_rows = bounds_of([len(each.parts) for each in folds])
        self.n_slots = int(self.job_slots[-1])

        keys = np.concatenate([f.spread(x.codes) for x, f in zip(features, folds, strict=True)])
        if self.n_jobs > 1:
            keys += self.job_slots[:-1].repeat(np.diff(self.job_rows))
        keys *= n_parts
        keys += np.concatenate([each.parts for each in folds])
        keys, of_row = renumber(keys, self.n_slots * n_parts)
        self.rows = Groups(of_row, len(keys))

        # Cells are sorted by job, then slot, then part.
        self.size = np.bincount(of_row).astype(float)
        self.slot = keys // n_parts
        self.part = keys - self.slot * n_parts
        self.job_of_slot = np.arange(self.n_jobs).repeat(np.diff(self.job_slots))
        self.job = self.job_of_slot.take(self.slot)
        self.job_part = self.job * n_parts + self.part
        self.is_tested = self.part < self.scheme.n_folds
        self._slot_lengths = np.bincount(self.slot, minlength=self.n_slots)
        self._slot_starts = bounds_of(self._slot_lengths)

    def __len__(self) -> int:
        return len(self.slot)

    @cached_property
    def levels(self) -> Array:
        """Each slot's value, for ordered features."""
        return np.concatenate([feature.levels for feature in self._features])

    @cached_property
    def by_job_part(self) -> Groups:
        return Groups(self.job_part, self.n_jobs * self.scheme.n_parts)

    def training(self, slots: Array, folds: Array) -> Sparse:
        """A matrix whose row i adds up the cells of `slots[i]` that `folds[i]` is trained on."""
        lengths = self._slot_lengths.take(slots)
        bounds = bounds_of(lengths)
        members = ranges(self._slot_starts.take(slots), lengths, bounds)
        pairing = (folds * self.scheme.n_parts).repeat(lengths) + self.part.take(members)
        weights = self.scheme.training.astype(float).take(pairing)
        return sparse_rows(weights, members, bounds, len(self))

    def class_counts(self, classes: Array, width: int) -> Sparse:
        """Cells by classes: how many rows there are of each."""
        keys, counts = tally(self.rows.of_row * width + classes, len(self) * width)
        cell = keys // width
        bounds = bounds_of(np.bincount(cell, minlength=len(self)))
        return sparse_rows(counts.astype(float), keys - cell * width, bounds, width)

    def by_fold(self, of_job_parts: Array) -> Array:
        """Reshape one row for each part of each job to (jobs, folds, ...)."""
        shape = (self.n_jobs, self.scheme.n_parts, *of_job_parts.shape[1:])
        return of_job_parts.reshape(shape)[:, : self.scheme.n_folds]

    @cached_property
    def part_sizes(self) -> Array:
        return self.by_job_part.sums(self.size)
