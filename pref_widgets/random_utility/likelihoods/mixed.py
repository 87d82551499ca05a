"""Mixed logit, by simulation.

A panel (a group, or else a decision) has the likelihood mean_r prod_t P(pick t | coefficients_r).
A random coefficient is b + s * z_r, or sign * exp(b + s * z_r) if it is log-normal.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from inspect import signature
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from pref_widgets._ragged import Segments, chunks, equal_groups
from pref_widgets.random_utility.likelihoods.base import (
    Design,
    Evaluation,
    Likelihood,
    UnitScores,
    entity_scores,
)
from pref_widgets.random_utility.likelihoods.picks import Picks, single_picks

MAX_PANEL_CELLS = 100_000_000
_BLOCK_CELLS = 1 << 16
_MOST_DRAWS_IN_ALL = 600 * 1024  # Beyond this, panels take turns with the sets of draws.
_LARGEST_GAP = 600


class _ExactSeed(np.random.SeedSequence):
    """Sobol scrambles with a child of the generator that it gets. This seed is its own child."""

    def spawn(self, n_children: int) -> list[Self]:
        return [self] * n_children


def normal_draws(n_sets: int, dimensions: int, draws: int, seed: int) -> np.ndarray:
    """Sets x dimensions x draws, from scrambled Sobol points."""
    from scipy.stats import qmc

    run = 1 << (draws - 1).bit_length()  # Sobol points are even in runs of a power of 2.
    keyword = "rng" if "rng" in signature(qmc.Sobol).parameters else "seed"  # Before SciPy 1.15.
    sobol = qmc.Sobol(dimensions, **{keyword: np.random.default_rng(_ExactSeed(seed))})
    points = sobol.random_base2((n_sets * run - 1).bit_length())
    points = points.reshape(-1, run, dimensions)[:n_sets, :draws].transpose(0, 2, 1)
    return ndtri(np.ascontiguousarray(points).clip(1e-10, 1 - 1e-10))


@dataclass(frozen=True)
class Mixing:
    terms: np.ndarray  # Which coefficients are random.
    signs: np.ndarray  # 0 for a normal one; for a log-normal one, its sign.
    draws: int
    seed: int

    def coefficients(self, means: np.ndarray, spreads: np.ndarray, z: np.ndarray) -> np.ndarray:
        """The random coefficients at the draws `z`, whose last axes are dimensions x draws."""
        values = means[self.terms, None] + spreads[:, None] * z
        for term in np.flatnonzero(self.signs):
            values[..., term, :] = self.signs[term] * np.exp(values[..., term, :].clip(max=50))
        return values


class _PanelBlock(NamedTuple):
    """Panels of one shape: panels x rivals x picks, padded where a pick has fewer rivals."""

    panels: np.ndarray
    rivals: np.ndarray  # Rows; a padded place repeats the picked row.
    picked: np.ndarray
    padding: np.ndarray  # -inf where padded, else 0.
    gaps: np.ndarray  # Panels x (rivals * picks) x random terms: the rival's lead in each.
    counts: np.ndarray  # Panels x 1 x picks: how often each pick was made.


def _blocks(
    picks: Picks, panel: np.ndarray, counts: np.ndarray, random: np.ndarray, draws: int
) -> Iterator[_PanelBlock]:
    """`panel` and `counts` are per pick; `random` is the random terms x the design's rows."""
    sizes, starts = picks.segments.sizes, picks.segments.starts
    order = np.argsort(panel, kind="stable")
    panels = Segments(1, len(order)).split_by(panel[order])
    widest = panels.max(sizes[order])
    for same_shape in equal_groups(panels.sizes * (widest.max() + 1) + widest):
        length, places = panels.sizes[same_shape[0]], np.arange(1, widest[same_shape[0]])[:, None]
        cells = int(length * len(places) * draws)
        if cells > MAX_PANEL_CELLS:
            raise ValueError(
                f"A group has {length:,} choices, which with {draws:,} draws pass the limit of "
                f"{MAX_PANEL_CELLS:,} cells. Groups should be single decision makers."
            )
        for part in chunks(len(same_shape), max(1, _BLOCK_CELLS // cells)):
            members = order[panels.starts[same_shape[part], None, None] + np.arange(length)]
            real = places < sizes[members]
            rivals, picked = (
                picks.rows[starts[members] + places * real],
                picks.rows[starts[members]],
            )
            gaps = (random.T[rivals] - random.T[picked]).reshape(len(members), -1, len(random))
            padding = np.where(real, 0, -np.inf)
            yield _PanelBlock(
                panel[members[:, 0, 0]], rivals, picked, padding, gaps, counts[members]
            )


class MixedLikelihood(Likelihood):
    convex = False
    has_rival_optima = True  # With finite draws, one for each sign of each spread.

    def __init__(self, design: Design, mixing: Mixing) -> None:
        super().__init__(design)
        self.mixing, self.n_extra = mixing, len(mixing.terms)
        self.codes, self.features = design.truth.codes, design.features
        picks = single_picks(design.truth)
        panel, counts = picks.decision, picks.share
        self.panel_of_row = design.truth.segments.owner
        n_sets = 1  # One decision's integral is smooth, and shared draws keep row order out of it.
        if design.groups is not None:
            groups = np.unique(design.groups, return_inverse=True)[1]
            panel, counts = groups[panel], counts * design.weights[picks.decision]
            self.by_group, self.weights = True, np.ones(groups.max() + 1)
            self.panel_of_row = groups[self.panel_of_row]
            n_sets = min(len(self.weights), max(1, _MOST_DRAWS_IN_ALL // mixing.draws))
        self.z = normal_draws(n_sets, self.n_extra, mixing.draws, mixing.seed)
        self.uniform_losses = np.bincount(
            panel, counts * np.log(picks.segments.sizes), len(self.weights)
        )
        self.blocks = list(
            _blocks(picks, panel, counts, design.features[mixing.terms], mixing.draws)
        )

    def null_loss(self) -> float:
        return float(self.weights @ self.uniform_losses)

    def evaluate(self, params: np.ndarray) -> Evaluation:
        losses, scores = self._simulate(params)
        return Evaluation(
            self.weights @ losses,
            scores.total(self.weights),
            lambda: scores.outer_product(self.weights),
        )

    def scores(self, params: np.ndarray) -> UnitScores:
        return self._simulate(params)[1]

    def _simulate(self, params: np.ndarray) -> tuple[np.ndarray, UnitScores]:
        strengths, means, spreads = self.split(params)
        terms, n_panels = self.mixing.terms, len(self.weights)
        fixed = means.copy()
        fixed[terms] = 0
        utilities = fixed @ self.features + (strengths[self.codes] if len(strengths) else 0)
        values = self.mixing.coefficients(means, spreads, self.z)
        losses, by_utility = np.zeros(n_panels), np.zeros(len(utilities))
        by_mean, by_spread = np.zeros((2, n_panels, self.n_extra))
        for block in self.blocks:
            sets = block.panels % len(self.z) if len(self.z) > 1 else slice(None)
            losses[block.panels], by_rival, by_value = _simulate_block(
                block, utilities, values[sets]
            )
            np.add.at(by_utility, block.rivals.ravel(), by_rival.ravel())
            np.add.at(by_utility, block.picked.ravel(), -by_rival.sum(axis=1).ravel())
            for term in np.flatnonzero(self.mixing.signs):
                by_value[:, term] *= values[sets, term]
            by_mean[block.panels] = by_value.sum(axis=2)
            by_spread[block.panels] = np.vecdot(by_value, self.z[sets])
        rest = np.array(
            [np.bincount(self.panel_of_row, x * by_utility, n_panels) for x in self.features]
        ).T
        rest[:, terms] = by_mean
        entities = entity_scores(
            self.panel_of_row, self.codes, by_utility, (n_panels, len(strengths))
        )
        return losses, UnitScores(entities, np.hstack([rest, by_spread]))


def _simulate_block(
    block: _PanelBlock, utilities: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each panel's loss, and its derivatives by rivals' utilities and by coefficients' draws."""
    n_panels, draws = len(block.panels), values.shape[-1]
    flat = block.gaps @ values
    odds = flat.reshape(*block.rivals.shape, draws)
    odds += (utilities[block.rivals] - utilities[block.picked] + block.padding)[..., None]
    np.exp(np.minimum(odds, _LARGEST_GAP, out=odds), out=odds)
    totals = odds.sum(axis=1)
    totals += 1
    surprise = (block.counts @ np.log(totals))[:, 0]
    least = surprise.min(axis=1, keepdims=True)
    posterior = np.exp(least - surprise)
    mass = posterior.sum(axis=1, keepdims=True)
    posterior /= mass
    # From here on, `odds` holds each rival's chance, times its draw's posterior weight.
    odds *= np.divide(posterior[:, None], totals, out=totals)[:, None]
    counts = np.broadcast_to(block.counts, block.rivals.shape).reshape(n_panels, -1, 1)
    by_value = (block.gaps * counts).transpose(0, 2, 1) @ flat
    by_rival = (flat @ np.ones(draws)).reshape(block.rivals.shape) * block.counts
    return (least - np.log(mass / draws))[:, 0], by_rival, by_value
