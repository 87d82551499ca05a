"""Many starts at once for latent classes, whose likelihood has many optima.

Every start takes EM steps in the same few array operations, in single precision and on a sample of
the panels if they are many. The worse half is dropped again and again.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from pref_widgets.random_utility.likelihoods import Design, Panels, single_picks

_STARTS = 32
_START_SPREADS = [0.5, 1.0]
_ROWS_FOR_USUAL_EFFORT, _MOST_EFFORT = 16_000, 4
_STEPS_PER_ROUND = 6
_MOST_CELLS = 60_000  # Alternatives in all the sample's picks.
_FEWEST_PANELS = 200
_MOMENTUM = 0.6
_BLOCK_CELLS = 1 << 17


class _Climber:
    """Picks on whitened terms, in which the average person's pooled curvature is the identity."""

    def __init__(
        self, design: Design, best_worst: bool, pooled: np.ndarray, curvature: np.ndarray
    ) -> None:
        panels, picks = Panels.of(design), single_picks(design.truth, best_worst)
        sizes, axes = np.linalg.eigh(curvature)
        kept = sizes > 1e-9 * sizes.max()
        self.unwhiten = axes[:, kept] / np.sqrt(sizes[kept])
        self.weights = (panels.weights / panels.weights.mean()).astype(np.float32)

        segments, n = picks.segments, design.n_strengths
        to_whitened = np.column_stack([self.unwhiten, pooled])
        rows = design.features.T @ to_whitened[n:] + (to_whitened[design.truth.codes] if n else 0)
        rival = segments.positions() > 0
        pick = segments.owner[rival]
        leads = rows[picks.rows[rival]] - rows[picks.rows[segments.starts]][pick]
        self.leads = (leads * picks.sign[pick, None]).astype(np.float32)
        self.rivals = _adder(pick, np.ones(len(pick)), segments.count)
        self.pick_of_rival = pick
        counts = picks.share * panels.counts[picks.decision]
        self.picks = _adder(panels.of_decision[picks.decision], counts, len(panels.weights))

    def expectation(self, classes: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, ...]:
        """For starts x classes x terms: each start's loss, its next shares, and the gradient."""
        step = max(1, _BLOCK_CELLS * 8 // (len(self.leads) * shares.shape[1]))
        parts = (
            self._expectation(classes[n : n + step], shares[n : n + step])
            for n in range(0, len(classes), step)
        )
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _expectation(self, classes: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, ...]:
        columns = np.ones((self.leads.shape[1], shares.size), np.float32)
        columns[:-1] = classes.reshape(shares.size, -1).T
        odds = self.leads @ columns
        np.exp(odds.clip(-50, 50, out=odds), out=odds)
        totals = self.rivals @ odds
        totals += 1
        joint = (
            np.log(shares.T)[..., None] - (self.picks @ np.log(totals)).reshape(-1, *shares.shape).T
        )
        largest = joint.max(axis=0)
        posteriors = np.exp(np.maximum(joint - largest, -30))
        mass = posteriors.sum(axis=0)
        posteriors *= self.weights / mass
        pull = self.picks.T @ posteriors.T.reshape(len(self.weights), -1).astype(np.float32)
        pull /= totals
        odds *= pull.take(self.pick_of_rival, axis=0)
        gradient = (odds.T @ self.leads)[:, :-1].reshape(classes.shape) / len(self.weights)
        return -(largest + np.log(mass)) @ self.weights, posteriors.mean(axis=2).T, gradient

    def climb(self, classes: np.ndarray, shares: np.ndarray, steps: int) -> tuple[np.ndarray, ...]:
        """EM with one step of fixed curvature for each M step. Returns the starts, best first."""
        velocity, rate = np.zeros(classes.shape), np.ones(len(classes))
        last = np.full(len(classes), np.inf)
        for _ in range(steps):
            losses, shares, gradient = self.expectation(classes, shares)
            overshot = losses > last + 0.01
            velocity[overshot], rate[overshot], last = 0, rate[overshot] / 2, losses
            velocity = _MOMENTUM * velocity - rate[:, None, None] * gradient / shares[..., None]
            classes = classes + velocity
        order = np.argsort(losses)
        return classes[order], shares[order], losses[order]

    def tournament(
        self, classes: np.ndarray, shares: np.ndarray, winners: int
    ) -> tuple[np.ndarray, ...]:
        while True:
            steps = _STEPS_PER_ROUND * (3 if len(classes) <= winners else 1)
            classes, shares, losses = self.climb(classes, shares, steps)
            if len(classes) <= winners:
                return classes, shares, losses
            half = max(winners, len(classes) // 2)
            classes, shares = classes[:half], shares[:half]


def _adder(into: np.ndarray, weights: np.ndarray, count: int) -> sparse.csr_array:
    cells = weights.astype(np.float32), (into, np.arange(len(into)))
    return sparse.csr_array(cells, (count, len(into)))


def likely_classes(
    design: Design,
    best_worst: bool,
    pooled: np.ndarray,
    curvature: np.ndarray,
    n_classes: int,
    seed: int,
    report: Callable[[float], object],
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The parameters and shares of the classes near each of a few good optima.

    `curvature` is the average person's, at the `pooled` parameters.
    """
    generator = np.random.default_rng(seed)
    climber = _Climber(_some_panels(design, generator), best_worst, pooled, curvature)
    # A small study has more optima, and can afford more starts and more finalists.
    effort = np.clip(_ROWS_FOR_USUAL_EFFORT // len(climber.leads), 1, _MOST_EFFORT)
    starts = effort * (_STARTS if n_classes > 2 else _STARTS // 2)
    classes = generator.normal(size=(starts, n_classes, climber.unwhiten.shape[1]))
    classes *= np.resize(_START_SPREADS, starts)[:, None, None]
    found = climber.tournament(classes, np.full((starts, n_classes), 1 / n_classes), 2 * effort)
    for number in range(n_classes if n_classes > 2 else 0):
        report((number + 1) / (n_classes + 1))
        moved = climber.tournament(*_regrouped(found[0][0], found[1][0], generator), 2 * effort)
        gain = found[2][0] - moved[2][0]
        order = np.argsort(np.append(found[2], moved[2]))
        found = tuple(np.concatenate(both)[order] for both in zip(found, moved, strict=True))
        if gain < 0.5:
            break
    classes, shares, losses = found
    distinct = (np.diff(losses, prepend=-np.inf) > 0.1) & (losses < losses[0] + 5 * effort)
    chosen = np.flatnonzero(distinct)[: 3 * effort]
    return [(pooled + classes[n] @ climber.unwhiten.T, shares[n]) for n in chosen]


def _regrouped(
    classes: np.ndarray, shares: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Starts in which one class is given up, and another is split in two in its place."""
    moves = generator.permutation(np.argwhere(~np.eye(len(shares), dtype=bool)))[:_STARTS]
    starts, (dropped, split) = np.arange(len(moves)), moves.T
    classes, shares = np.tile(classes, (len(moves), 1, 1)), np.tile(shares, (len(moves), 1))
    apart = 0.5 * generator.normal(size=classes[:, 0].shape)
    classes[starts, dropped] = classes[starts, split] + apart
    classes[starts, split] -= apart
    shares[starts, dropped] = shares[starts, split] = shares[starts, split] / 2
    return classes, shares / shares.sum(axis=1, keepdims=True)


def _some_panels(design: Design, generator: np.random.Generator) -> Design:
    panel = Panels.of(design).of_decision
    cells = int(design.truth.segments.sizes @ design.truth.segments.max(design.truth.levels))
    count = panel.max() + 1
    wanted = max(_FEWEST_PANELS, count * _MOST_CELLS // cells)
    if wanted >= count:
        return design
    return design.take(np.flatnonzero(generator.permutation(count)[panel] < wanted))
