"""The prior on steps through time, and how its variances are learnt.

Each game tells each of its chains something, the less the more unsure the others in it are. Given
those Gaussian messages a chain's evidence is exact, and costs one tridiagonal elimination.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from pref_widgets.random_utility.dynamics.chains import Knots, Motion, Tridiagonal
from pref_widgets.random_utility.dynamics.design import TimedDesign
from pref_widgets.random_utility.likelihoods import Curvature, Gram, PairLikelihood, random_signs

_NEWCOMER_VARIANCE = 0.25
_USUAL_INFORMATION = 0.17  # In one game.
_NUDGE, _SHORT_STEP, _LONGEST_STEP, _MOST_STEPS = 0.02, 0.3, 2.0, 4
_LONGEST_STRIDE = 1.7
_MATTERS = 5  # A variance matters this much less to a fit than the solver's `learn` assumes.


class Unknown(NamedTuple):
    """A parameter of a `Motion`, with a weak normal prior that settles what the data leave open."""

    guess: float
    doubt: float
    least: float
    most: float


_LOG_START = Unknown(0.0, 1.5, -7.0, 5.0)
_LOG_DRIFT = Unknown(-1.0, 3.0, -12.0, 10.0)
# At 1, reversion holds the spread where it started. More would narrow an absent entity's interval.
_REVERSION = Unknown(0.5, 1.0, 0.0, 1.0)
_LOG_HOME_DRIFT = Unknown(-4.0, 3.0, -12.0, 3.0)


@dataclass(frozen=True)
class MotionFit:
    """A `Motion` on the way to being learnt. A `drift` or a `reversion` that is given stays."""

    unknowns: tuple[Unknown, ...]
    values: np.ndarray
    start: float | None = None
    drift: float | None = None
    reversion: float | None = None
    last_move: Any = 0.0
    stride: float = 1.0
    gain: float = np.inf  # The log evidence for a learnt drift of strengths, against none.

    @classmethod
    def of_strengths(cls, drift: float | None, reversion: float | None) -> Self:
        unknowns = (_LOG_START, _LOG_DRIFT, _REVERSION)
        wanted = [True, drift is None, reversion is None]
        learnt = tuple(one for one, is_wanted in zip(unknowns, wanted, strict=True) if is_wanted)
        return cls(learnt, np.array([one.guess for one in learnt]), None, drift, reversion)

    @classmethod
    def of_home_effect(cls) -> Self:
        """Its start is wide, since the terms' coefficients can move it as a whole."""
        return cls((_LOG_HOME_DRIFT,), np.array([_LOG_HOME_DRIFT.guess]), 1.0, None, 0.0)

    @property
    def motion(self) -> Motion:
        return self._motion(self.values)

    def _motion(self, values: np.ndarray) -> Motion:
        learnt = iter(values.tolist())
        start = np.exp(next(learnt)) if self.start is None else self.start
        drift = np.exp(next(learnt)) if self.drift is None else self.drift
        rate = next(learnt) * drift / (2 * start) if self.reversion is None else self.reversion
        return Motion(start, drift, rate)

    def improved(self, knots: Knots, messages: Tridiagonal, pulls: np.ndarray) -> Self:
        """Towards the most evidence, if the data's log density is pulls' x - x' messages x / 2."""
        guesses, doubts, least, most = np.transpose(self.unknowns)
        # No game tells how the chains' mean moves, which matters when they are few.
        seen = np.sqrt(1 - 1 / count) if (count := knots.chains[-1] + 1) > 1 else 1.0

        def surprise(motion: Motion) -> float:
            lasting, precisions = motion.between(knots)
            pivots, below = messages.with_steps(lasting, precisions).factors()
            explained = pulls @ lapack.dpttrs(pivots, below, pulls)[0]
            return (seen * np.log(pivots / precisions).sum() - explained) / 2

        def loss(values: np.ndarray) -> float:
            return surprise(self._motion(values)) + np.sum(((values - guesses) / doubts) ** 2) / 2

        move = _descended(loss, self.values, least, most) - self.values
        # A secant's step: rivals who meet only each other answer the same news and so overshoot
        # together, while those with few games each fall short.
        left = np.sum(move * self.last_move) / max(np.sum(np.square(self.last_move)), 1e-12)
        stride = min(self.stride / max(1 - left, 0.5), _LONGEST_STRIDE)
        values, gain = np.clip(self.values + stride * move, least, most), np.inf
        if self.start is None and self.drift is None:
            gain = surprise(self._motion(values)._replace(drift=0, reversion=0)) - surprise(
                self._motion(values)
            )
        return replace(self, values=values, last_move=move, stride=stride, gain=gain)

    def held_still(self) -> Self:
        return replace(self.of_strengths(0.0, 0.0), values=self.values[:1])


def _descended(
    loss: Callable[[np.ndarray], float], point: np.ndarray, least: np.ndarray, most: np.ndarray
) -> np.ndarray:
    """A few Newton steps within bounds, by differences: a third of the calls that L-BFGS makes."""
    value, nudges = loss(point), _NUDGE * np.eye(len(point))
    for _ in range(_MOST_STEPS):
        up, down = np.array([(loss(point + nudge), loss(point - nudge)) for nudge in nudges]).T
        slopes, bends = (up - down) / (2 * _NUDGE), np.diag(up + down - 2 * value)
        for a, b in combinations(range(len(point)), 2):
            bends[a, b] = bends[b, a] = loss(point + nudges[a] + nudges[b]) - up[a] - up[b] + value
        free = np.where(slopes > 0, point > least, point < most)
        sizes, directions = np.linalg.eigh(bends[free][:, free] / _NUDGE**2)
        step = np.zeros(len(point))
        step[free] = -directions @ (slopes[free] @ directions / np.abs(sizes).clip(0.05))
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        for share in (1, 0.3, 0.1):
            trial = np.clip(point + share * step, least, most)
            if (lower := loss(trial)) < value:
                point, value = trial, lower
                break
        if share * np.abs(step).max() < _SHORT_STEP:
            break
    return point


class JointMoves(NamedTuple):
    """What a solver that takes one chain at a time would be slow to find."""

    columns: np.ndarray
    information: np.ndarray  # In the games, roughly.


@dataclass(frozen=True)
class ChainBlock:
    """The precision of the steps, as an `EntityBlock`. `posterior` adds what the games tell."""

    lasting: np.ndarray
    precisions: np.ndarray
    posterior: Tridiagonal
    joint: JointMoves
    cheap_to_form = False  # With its preconditioner, a few products are cheaper at any size.

    @cached_property
    def matrix(self) -> Tridiagonal:
        nothing = np.zeros(len(self.lasting))
        return Tridiagonal(nothing, nothing).with_steps(self.lasting, self.precisions)

    def sparse(self) -> Any:
        diagonal, beside = self.matrix
        return sparse.diags_array([beside[:-1], diagonal, beside[:-1]], offsets=[-1, 0, 1]).tocsr()

    def dense(self) -> np.ndarray:
        return self.sparse().toarray()

    def diagonal(self) -> np.ndarray:
        return self.matrix.diagonal

    def dot(self, columns: np.ndarray) -> np.ndarray:
        steps = columns.copy()
        steps[1:] -= self.lasting[1:, None] * columns[:-1]
        return self._from_steps(self.precisions[:, None] * steps)

    def noise(self, generator: np.random.Generator) -> np.ndarray:
        pulls = np.sqrt(self.precisions) * random_signs(generator, len(self.lasting))
        return self._from_steps(pulls[:, None])[:, 0]

    def precondition(self, columns: np.ndarray) -> np.ndarray:
        moves = self.joint.columns
        together = moves @ (self._joint_covariance @ (moves.T @ columns))
        return lapack.dpttrs(*self._factors, columns)[0] + together

    def _from_steps(self, pulls: np.ndarray) -> np.ndarray:
        pulls[:-1] -= self.lasting[1:, None] * pulls[1:]
        return pulls

    @cached_property
    def _joint_covariance(self) -> np.ndarray:
        moves, information = self.joint
        return np.linalg.pinv(information + moves.T @ self.dot(moves), hermitian=True)

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        return self.posterior.factors()


@dataclass(frozen=True)
class DriftPrior:
    """A `solver.Prior` on the vector of a `TimedDesign`."""

    design: TimedDesign
    likelihood: PairLikelihood
    strengths: MotionFit
    home: MotionFit
    messages: Tridiagonal
    joint: JointMoves

    @classmethod
    def at_first(
        cls, design: TimedDesign, likelihood: PairLikelihood, strengths: MotionFit
    ) -> Self:
        messages = design.observed(
            _USUAL_INFORMATION * design.segments.spread(likelihood.weights)[design.rows]
        )
        moves = design.joint_moves()
        seen = likelihood.incidence @ moves
        weights = _USUAL_INFORMATION * likelihood.weights[likelihood.decision]
        joint = JointMoves(moves, seen.T * weights @ seen)
        return cls(design, likelihood, strengths, MotionFit.of_home_effect(), messages, joint)

    @cached_property
    def block(self) -> ChainBlock:
        design = self.design
        parts = [self.strengths.motion.between(design.knots)]
        if design.home_knots:
            parts.append(self.home.motion._replace(start=0.0).between(design.home_knots))
        count = design.n_newcomer_terms
        parts.append((np.zeros(count), np.full(count, 1 / _NEWCOMER_VARIANCE)))
        lasting, precisions = np.hstack(parts)
        posterior = self.messages.with_steps(lasting, precisions)
        return ChainBlock(lasting, precisions, posterior, self.joint)

    @cached_property
    def covariance(self) -> Tridiagonal:
        """Of each chain, allowing for the doubt in the others."""
        return self.block.posterior.inverse()

    def updated(self, params: np.ndarray, curvature: Curvature) -> Self:
        design = self.design
        evaluation = self.likelihood.evaluate(params)
        information = self.information(evaluation.curvature())
        messages = design.observed(design.discounted(information, self.covariance))
        pulls = messages.dot(params[: design.size]) - evaluation.gradient[: design.size]

        def improved(fit: MotionFit, knots: Knots, start: int) -> MotionFit:
            part = slice(start, start + len(knots))
            return fit.improved(knots, Tridiagonal(*(band[part] for band in messages)), pulls[part])

        strengths, home = improved(self.strengths, design.knots, 0), self.home
        if design.home_knots:
            home = improved(home, design.home_knots, len(design.knots))
        return replace(self, strengths=strengths, home=home, messages=messages)

    def gap_variances(self) -> np.ndarray:
        """The doubt in each game's gap."""
        design, (_, right, share) = self.design, self.design.places
        steps = np.pad(design.knots.steps, (0, design.size - len(design.knots)))[right]
        bends = self.strengths.motion.drift * steps * share * (1 - share)
        variances = (self.covariance.variances_at(design.places) + bends) * design.scales**2
        rows = np.bincount(design.rows, variances, design.segments.n_rows)
        return rows[self.likelihood.first] + rows[self.likelihood.second]

    def information(self, curvature: Curvature) -> np.ndarray:
        """The likelihood's curvature in the utility of each appearance's row."""
        games, n_rows = curvature.entities, self.design.segments.n_rows
        assert isinstance(games, Gram)
        first, second = (
            np.bincount(rows, games.weights, n_rows)
            for rows in (self.likelihood.first, self.likelihood.second)
        )
        return (first + second)[self.design.rows]

    def distance(self, other: Self) -> float:
        moves = self.strengths.values - other.strengths.values
        home_moves = (self.home.values - other.home.values) / 4
        return float(np.abs(np.append(moves, home_moves)).max()) / _MATTERS
