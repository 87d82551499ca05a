"""Pairs of features as grids of cells, and what their rows and columns alone leave unexplained.

Arrays here end in a grid's two sides, and start with folds by pairs by events or responses.
"""

from collections.abc import Sequence

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.selection.target import TargetRows
from pref_widgets.pps.selection.terms import N_CELLS, FeatureTerms

_HALVINGS = 4
# Below this many rows, the last halving would leave cells of a row or two.
_ROWS_FOR_FINEST = 1_500
_MARGIN = 0.5  # as for one feature
_TINY = 1e-9


class Grids:
    def __init__(
        self, terms: FeatureTerms, target: TargetRows, pairs: Sequence[tuple[int, int]]
    ) -> None:
        coarsening = int(target.n_rows < _ROWS_FOR_FINEST)
        self._target, self._ordered = target, terms.ordered[np.array(pairs)]
        self._n_levels = _HALVINGS - coarsening
        self._side = side = (N_CELLS - 1 >> coarsening) + 1
        sides = {
            at: terms.cells(at) >> coarsening
            if terms.ordered[at]
            else terms.cells(at).clip(max=side - 1)
            for at in {at for pair in pairs for at in pair}
        }
        # Pairs by rows.
        self.cell = np.array([sides[first] * side + sides[second] for first, second in pairs])

    def sums(self, weights: Array | None = None, bins: Array | int = 0, n_bins: int = 1) -> Array:
        """Parts by pairs by `bins` by cells: the rows' number, or the sum of their `weights`."""
        n_parts, n_cells = len(self._target.parts), self._side**2
        offsets, size = (self._target.part * n_bins + bins) * n_cells, n_parts * n_bins * n_cells
        sums = np.array(
            [np.bincount(cell + offsets, weights, size) for cell in self.cell], np.float32
        )
        return sums.reshape(len(sums), n_parts, n_bins, self._side, self._side).swapaxes(0, 1)

    def interaction(self, residuals: Array, squares: Array, sizes: Array) -> Array:
        """Each cell's mean residual, learnt from coarse blocks to fine like one feature's forecast.

        The arguments are each cell's sums: of residuals, of their squares, and of rows.
        """
        effects, n_rows = np.zeros_like(residuals), _total(sizes)
        noise = _total(squares)
        for level in range(1, self._n_levels + 1):
            down, across = (self._same_block(side, level) for side in self._ordered.T)
            sums, block_sizes = down @ residuals @ across, np.maximum(down @ sizes @ across, 1)
            n_blocks = _total(sizes / block_sizes)
            n_lines = _n_lines(sizes.sum(axis=-1), down) + _n_lines(sizes.sum(axis=-2), across)
            freedom = np.maximum(n_blocks - n_lines + 1, 1)
            by_chance = _total(squares / block_sizes) / n_blocks * noise / (_total(squares) + _TINY)
            between = _total(residuals * sums / block_sizes)
            signal = between - by_chance * (freedom + _MARGIN * np.sqrt(2 * freedom))
            within = np.maximum(noise - between, 0) + noise / n_rows
            prior_rows = np.where(signal > _TINY, within / np.maximum(signal, _TINY), np.inf)
            step = sums / (block_sizes + prior_rows)
            noise = np.maximum(noise - _total(step * (2 * residuals - sizes * step)), 0)
            effects += step
            residuals = residuals - sizes * step
        return effects

    def _same_block(self, ordered: Array, level: int) -> Array:
        """Whether two cells along one side share a block. Labels are never halved."""
        block = np.arange(self._side) >> (self._n_levels - level) * ordered[:, None, None]
        return (block[..., None] == block[..., None, :]).astype(np.float32)


def _total(of_cells: Array) -> Array:
    """For each fold and pair."""
    return of_cells.sum(axis=(2, 3, 4), keepdims=True)


def _n_lines(sizes: Array, same_block: Array) -> Array:
    """How many blocks along one side hold rows."""
    sizes = sizes[..., None]
    return _total(sizes / np.maximum(same_block @ sizes, 1))
