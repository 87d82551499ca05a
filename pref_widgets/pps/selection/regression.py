"""Least squares of the responses on a growing set of terms, in every fold at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.selection.target import TargetRows

# Each term's prior weighs this share of the rows, or one row: enough to outweigh rounding errors.
_RIDGE = 2e-4
_MOST_BENT = 3
_KNOTS = np.array([0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98])
_STIFFNESS = 5.0


@dataclass(eq=False)
class Regression:
    """It holds one *fit* for each fold's training rows, and a last one for all rows.

    In each, `whitening` turns the terms into ones that are orthonormal on those rows, as in a
    Cholesky factorisation. Earlier coefficients then stay as they are when terms are added.
    """

    target: TargetRows
    terms: Array  # by rows
    whitening: Array  # fits by terms by terms
    coefficients: Array  # fits by whitened terms by responses
    squares: Array  # fits by responses: the sums that are left
    sizes: Array  # of each fit

    @classmethod
    def of_constant(cls, target: TargetRows) -> "Regression":
        squares = np.array([(target.responses[:, rows] ** 2).sum(axis=1) for rows in target.parts])
        squares, sizes = _by_fit(target, squares), _by_fit(target, target.part_sizes)
        n_fits, n_responses = squares.shape
        empty = np.empty((n_fits, 0, 0)), np.empty((n_fits, 0, n_responses))
        nothing = cls(target, target.responses[:0], *empty, squares, sizes)
        return nothing.extended(np.ones((1, target.n_rows), np.float32))

    def extended(self, added: Array) -> "Regression":
        target, n_old, n_new = self.target, self.whitening.shape[1], len(added)
        terms = np.concatenate([self.terms, added, target.responses])
        products = np.array([terms[:, rows] @ added[:, rows].T for rows in target.parts])
        with_old, own, with_responses = np.split(
            _by_fit(target, products), [n_old, n_old + n_new], 1
        )
        overlap = (self.whitening @ with_old).swapaxes(1, 2)
        ridge = max(1, _RIDGE * target.n_rows) if n_old else 0
        own = own - overlap @ overlap.swapaxes(1, 2) + ridge * np.eye(n_new)
        root = np.linalg.inv(np.linalg.cholesky(own))
        whitening = np.zeros((len(root), n_old + n_new, n_old + n_new))
        whitening[:, :n_old, :n_old] = self.whitening
        whitening[:, n_old:, :n_old] = -root @ overlap @ self.whitening
        whitening[:, n_old:, n_old:] = root
        new = root @ (with_responses.swapaxes(1, 2) - overlap @ self.coefficients)
        return Regression(
            target,
            terms[: n_old + n_new],
            whitening,
            np.concatenate([self.coefficients, new], axis=1),
            np.maximum(self.squares - (new**2).sum(axis=1), 0),
            self.sizes,
        )

    @cached_property
    def variances(self) -> Array:
        """Fits by responses: of one row's noise."""
        return self.squares / np.maximum(self.sizes - self.whitening.shape[1], 1)[:, None] + 1e-9

    def newest(self, n_terms: int) -> tuple[Array, Array]:
        """The last terms as whitened on all rows, and their coefficients."""
        rows = slice(self.whitening.shape[1] - n_terms, None)
        return self.whitening[-1, rows].astype(np.float32) @ self.terms, self.coefficients[-1, rows]

    @cached_property
    def predictions(self) -> Array:
        """Responses by rows, from the fold that tests each. Coefficients shrink by their noise."""
        trust = 1 - self.variances[:, None] / np.maximum(self.coefficients**2, 1e-30)
        trust[:, 0] = 1
        weights = (self.coefficients * trust.clip(min=0)).swapaxes(1, 2) @ self.whitening
        folds = zip(self.target.fold_of_part, self.target.parts, strict=True)
        return np.hstack(
            [weights[at].astype(np.float32) @ self.terms[:, rows] for at, rows in folds]
        )

    @cached_property
    def squared_error(self) -> float:
        """Of the responses, in the rows that are tested."""
        tested = slice(self.target.parts[self.target.n_folds - 1].stop)
        errors = self.predictions[:, tested] - self.target.responses[:, tested]
        return float(np.vdot(errors, errors))

    @cached_property
    def loss(self) -> float:
        """The default score's held-out loss, with each event a curve of the predictions."""
        target, tests = self.target, slice(self.target.n_folds)
        curves, stiffness = self._curves()
        both, n_curves = np.concatenate([curves, target.events]), len(curves)
        products = np.array([both[:, rows] @ curves[:, rows].T for rows in target.parts], float)
        known, losses = target.by_fold(products), []
        # Bends rest on a few rows where a class is rare or the table small, and can then do harm.
        for used in (slice(n_curves), slice(1 + len(self.predictions))):
            weights = np.linalg.solve(
                known[:, used, used] + np.diag(stiffness[used]),
                known[:, n_curves:, used].swapaxes(1, 2),
            )
            gram, overlap = products[tests, used, used], products[tests, n_curves:, used]
            saved = (weights * (2 * overlap.swapaxes(1, 2) - gram @ weights)).sum(axis=(1, 2))
            losses.append(float(((target.event_squares - saved) / target.part_sizes[tests]).mean()))
        return max(min(losses), 0)

    def _curves(self) -> tuple[Array, Array]:
        """A constant, the predictions, and bends in the leading ones; and each prior's weight."""
        lines = self.predictions - self.predictions.mean(axis=1, keepdims=True)
        lines /= np.sqrt(np.einsum("ij,ij->i", lines, lines) / lines.shape[1])[:, None] + 1e-12
        bent = lines[: 1 if self.target.ordered else _MOST_BENT]
        knots = np.sort(bent)[:, (_KNOTS * bent.shape[1]).astype(np.intp)]
        # Each bend points away from the middle, so that it moves only its own side.
        sides = np.where(_KNOTS < 0.5, -1, 1).astype(np.float32)[:, None]
        bends = np.maximum((bent[:, None] - knots[..., None]) * sides, 0).reshape(knots.size, -1)
        curves = np.concatenate([np.ones_like(lines[:1]), lines, bends])
        return curves, np.repeat([0, 1, _STIFFNESS], [1, len(lines), len(bends)])


def _by_fit(target: TargetRows, of_parts: Array) -> Array:
    of_parts = of_parts.astype(float)
    return np.concatenate([target.by_fold(of_parts), of_parts.sum(axis=0, keepdims=True)])
